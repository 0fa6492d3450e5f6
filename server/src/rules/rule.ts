import type { Assessment } from '../analysis/assessment';
import type { Hop } from '../analysis/cost';
import type { Consumer } from '../clients/consumer';
import type { Fix, FixContext } from '../fixes/fix';
import type { Site } from '../text/source';

export type Severity = 'error' | 'warning' | 'information';

export interface Related {
  site: Site;
  message: string;
}

export interface RulePage {
  name: string;
  summary: string;
  /** Markdown. Its first example fires the rule, and its second does not. */
  page: string;
}

export interface Rule extends RulePage {
  check(assessment: Assessment): Problem[];
}

export interface Problem {
  severity: Severity;
  message: string;
  site: Site;
  /** The calls from the consumer to it. An ignore comment on one of them silences it. */
  trail: Related[];
  settings?: Related[];
  alsoAt?: Site[];
  /** Tells apart problems at one site that need different fixes, as under two profiles. */
  variant?: string;
  /** The largest batch that its deployment allows. Of problems that are one finding, the least speaks for all. */
  allows?: number;
  /** Names a cause that has no place in the project. Its problems are one finding, at the first of their sites. */
  cause?: string;
  /** One cause gives one finding: these rules' problems with this consumer, at a site or anywhere, follow from this one. */
  explains?: { rule: string; site?: Site }[];
  fixes(context: FixContext): Fix[];
}

const groupOf = ({ group }: Consumer): string => (group.value === undefined ? 'its group' : `group "${group.value}"`);

export const eviction = (consumer: Consumer): string =>
  `the consumer ${consumer.batch ? 'leaves' : 'is dropped from'} ${groupOf(consumer)} and ${consumer.overrun}`;

/** The first hop is the framework's call of the handler, unless the consumer's own code polls. */
export const trailFrom = (consumer: Consumer, hops: readonly Hop[]): Related[] => [
  {
    site: consumer.site,
    message: consumer.group.value === undefined ? 'The consumer' : `The consumer of ${groupOf(consumer)}`,
  },
  ...hops
    .filter(({ site, name }) => name !== '' && site !== consumer.site)
    .map(({ site, name }) => ({ site: shortened(site), message: `calls ${name}` })),
];

/** A call that spans lines is marked on the line of its name. */
export function shortened(site: Site & { callee?: Site & { nameSite?: Site } }): Site {
  const { source, end } = site;
  const name = site.callee?.nameSite ?? site;
  const line = source.lineAt(name.start);
  return { source, start: site.start < line.start ? name.start : site.start, end: Math.min(end, line.end) };
}
