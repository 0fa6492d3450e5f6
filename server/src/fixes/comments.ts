import type { Assessment } from '../analysis/assessment';
import { allowanceMs } from '../budget/budget';
import type { Consumer } from '../clients/consumer';
import { readConfig } from '../config/entries';
import { takesComments } from '../config/ignores';
import { isStatement, nodesAround } from '../program/walk';
import { type Edit, insertLinesAbove } from '../text/edit';
import { contains, type Site } from '../text/source';
import { type Fix, fixOf } from './fix';

const REASON = 'say why this is safe';

function commentAbove(
  { run: { program } }: Pick<Consumer, 'run'>,
  site: Site,
  text: string,
  placeholder?: string,
): Edit[] | undefined {
  if (takesComments(site.source.path)) {
    const entries = readConfig(site.source).documents.flatMap((document) => document.entries);
    // A value may be continued over several lines.
    const around = entries.find((entry) => contains(entry.site, site))?.keySite;
    return [{ ...insertLinesAbove(around ?? site, [`# ${text}`]), placeholder }];
  }
  const unit = program.unitAt(site);
  const writer = program.languageOf(site.source.path)?.writer;
  if (!unit || !writer) return undefined;
  // The line may begin inside a string that spans lines; its statement does not.
  const line = site.source.lineAt(site.start);
  const inText = nodesAround(unit, { ...line, end: line.start }).some(
    (node) =>
      node.start < line.start && (node.kind === 'literal' || (node.kind === 'operator' && node.operator === 'concat')),
  );
  const anchor = (inText && nodesAround(unit, site).findLast(isStatement)) || site;
  return [{ ...insertLinesAbove(anchor, [writer.comment(text)]), placeholder }];
}

export const ignoreComment = (
  consumer: Pick<Consumer, 'run'>,
  site: Site,
  rule: string,
  reason?: string,
): Edit[] | undefined =>
  commentAbove(consumer, site, `pollwise-ignore ${rule}: ${reason ?? REASON}`, reason ? undefined : REASON);

export const ignoreHere = (consumer: Pick<Consumer, 'run'>, site: Site, rule: string): Fix[] =>
  fixOf(`Ignore ${rule} here, with a reason`, ignoreComment(consumer, site, rule));

export const latencyComment = (consumer: Consumer, time: string, placeholder?: string): Edit[] | undefined =>
  commentAbove(consumer, consumer.handler, `pollwise: p99=${time}`, placeholder);

/** Writes the largest P99 that fits, for the user to type the measured one over. */
export function declareLatency({ consumer, times }: Assessment): Fix[] {
  if (!times) return [];
  const { budget } = times.ceiling;
  const ms = Math.floor(allowanceMs({ ...budget, fixedMs: 0 }) / budget.safetyFactor);
  // Rounded down, so that it fits.
  const text = ms < 1000 ? `${ms}ms` : `${Math.floor(ms / 100) / 10}s`;
  return ms < 1 ? [] : fixOf("Declare the handler's measured P99", latencyComment(consumer, text, text));
}
