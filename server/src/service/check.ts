import { assess, type Assessment } from '../analysis/assessment';
import type { Consumer, Project } from '../clients/consumer';
import type { Ignore } from '../config/directives';
import { takesComments } from '../config/ignores';
import { ignoreHere } from '../fixes/comments';
import { ignoresAt } from '../program/notes';
import { consumerRules } from '../rules';
import type { Problem } from '../rules/rule';
import { siteKey } from '../text/source';
import { describe } from './describe';
import { meteredOf } from './metered';
import { planOf } from './plan';
import { type ConsumerReport, type Finding, SEVERITY_RANK } from './report';
import { respelled } from '../fixes/spelling';

export interface Checked {
  consumer: Consumer;
  variants: readonly Consumer[];
  /** Under a profile where it differs, or else the usual one. */
  under(profile: string | undefined): Assessment;
  report: ConsumerReport;
  /** Those with `ignoredBy` comments are left out of the report. */
  findings: (Finding & { key: string; ignoredBy: Ignore[] })[];
}

/** The rest of `all` that run beside one of a consumer's variants. */
export const othersOf = (consumer: Consumer, variants: readonly Consumer[], all: readonly Consumer[]): Consumer[] =>
  all.filter(
    (other) => !variants.includes(other) && (other.profile === undefined || other.profile === consumer.profile),
  );

/** A rule's problem with a consumer under one of its profiles. */
export interface Found {
  rule: string;
  problem: Problem;
  consumer: Consumer;
}

/** Problems with one key are one finding. */
export const keyOf = (rule: string, { site, cause, variant = '' }: Problem): string =>
  `${rule} ${cause ?? siteKey(site)} ${variant}`;

/** What the rules find, less what another problem explains. */
function problemsOf(assessment: Assessment, { settings }: Project): Found[] {
  const { consumer } = assessment;
  const all = consumerRules
    .filter(({ name }) => settings.rules.get(name) !== 'off')
    .flatMap((rule) => rule.check(assessment).map((problem) => ({ rule: rule.name, problem, consumer })));
  const explained = all.flatMap(({ problem }) => problem.explains ?? []);
  return all.filter(
    ({ rule, problem }) =>
      !explained.some((each) => each.rule === rule && (!each.site || siteKey(each.site) === siteKey(problem.site))),
  );
}

/** One consumer's findings. What only some profiles have names them. */
export function findingsOf(
  problems: readonly Found[],
  { variants, report }: Pick<Checked, 'variants' | 'report'>,
  project: Project,
  everyConsumer: () => readonly Consumer[],
): Checked['findings'] {
  const found = new Map<string, Found & { profiles: string[]; ignoredBy: Ignore[] }>();
  for (const { rule, problem, consumer } of problems) {
    const places = [
      ...[problem.site, consumer.handler, ...problem.trail.map(({ site }) => site)],
      ...(problem.alsoAt ?? []).filter(({ source }) => takesComments(source.path)),
    ];
    const ignoredBy = ignoresAt(project.program, rule, places);
    const key = [keyOf(rule, problem), ...ignoredBy.map(({ site }) => siteKey(site))].join(' ');
    const known = found.get(key);
    const profiles = consumer.profile === undefined ? [] : [consumer.profile];
    if (!known) found.set(key, { rule, problem, consumer, profiles, ignoredBy });
    else if (known.profiles.length > 0) known.profiles.push(...profiles);
    else if (profiles.length > 0 && SEVERITY_RANK[problem.severity] > SEVERITY_RANK[known.problem.severity])
      found.set(key, { ...known, problem, consumer, profiles });
  }
  return [...found].map(([key, { rule, problem, consumer, profiles, ignoredBy }]) => {
    const level = project.settings.rules.get(rule);
    const scope =
      profiles.length > 0 ? `In profile${profiles.length > 1 ? 's' : ''} ${[...new Set(profiles)].join(', ')}: ` : '';
    return {
      key,
      ignoredBy,
      rule,
      severity: level && level !== 'off' ? level : problem.severity,
      message: scope + problem.message,
      site: problem.site,
      consumers: [report],
      profile: consumer === variants[0] ? undefined : consumer.profile,
      related: [...problem.trail, ...(problem.settings ?? [])],
      alsoAt: problem.alsoAt ?? [],
      fixes: () => {
        const others = othersOf(consumer, variants, everyConsumer());
        return [...respelled(project.program, problem.fixes({ others })), ...ignoreHere(consumer, problem.site, rule)];
      },
    } satisfies Checked['findings'][number];
  });
}

/** Runs the rules on a consumer under each of its profiles. */
export function check(
  variants: readonly Consumer[],
  project: Project,
  everyConsumer: () => readonly Consumer[],
): Checked[] {
  const assessments = variants.map((variant) => assess(variant, project.settings.safetyFactor));
  const [usual] = assessments;
  if (!usual) return [];
  const under = (profile: string | undefined): Assessment =>
    assessments.find(({ consumer }) => consumer.profile === profile) ?? usual;
  const report: ConsumerReport = {
    ...describe(usual),
    plan(profile) {
      const { consumer } = under(profile);
      const others = (): Consumer[] => othersOf(consumer, variants, everyConsumer());
      return { ...planOf(under(profile)), metered: () => meteredOf(consumer, others(), project.settings) };
    },
  };
  const problems = assessments.flatMap((assessment) => problemsOf(assessment, project));
  const findings = findingsOf(problems, { variants, report }, project, everyConsumer);
  return [{ consumer: usual.consumer, variants, under, report, findings }];
}
