import { assess, type Assessment } from '../analysis/assessment';
import type { Consumer, Project } from '../clients/consumer';
import type { Ignore } from '../config/directives';
import { takesComments } from '../config/ignores';
import { environmentOf, variantsInWords } from '../config/variants';
import { ignoreHere } from '../fixes/comments';
import { ignoresAt } from '../program/notes';
import { consumerRules } from '../rules';
import type { Problem } from '../rules/rule';
import { groupBy } from '../text/group';
import { perNode, lazily } from '../text/once';
import { siteKey } from '../text/source';
import { deliveryOf } from './delivery';
import { describe } from './describe';
import type { Failures } from './failures';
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
  findings: (Finding & Pick<Problem, 'explains'> & { key: string; ignoredBy: Ignore[] })[];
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
function problemsOf(assessment: Assessment, { settings }: Project, failures: Failures): Found[] {
  const { consumer } = assessment;
  const all = consumerRules
    .filter(({ name }) => settings.rules.get(name) !== 'off')
    .flatMap((rule) =>
      failures
        .about(consumer, () => rule.check(assessment), rule.name)
        .map((problem) => ({ rule: rule.name, problem, consumer })),
    );
  const explained = all.flatMap(({ problem }) => problem.explains ?? []);
  return all.filter(
    ({ rule, problem }) =>
      !explained.some((each) => each.rule === rule && (!each.site || siteKey(each.site) === siteKey(problem.site))),
  );
}

/** A finding of the usual consumer that some of pollwise.yaml's environments do not have names those. */
function exceptions(variants: readonly Consumer[], holders: readonly Consumer[], { settings }: Project): string {
  const declared = variants.filter(
    ({ profile, environment = '' }) => environmentOf(profile) !== undefined && settings.environments.has(environment),
  );
  const namesOf = (holds: boolean): string[] =>
    declared.flatMap(({ profile }) =>
      profile !== undefined && holders.some((each) => each.profile === profile) === holds ? profile : [],
    );
  const [having, lacking] = [namesOf(true), namesOf(false)];
  if (lacking.length === 0) return '';
  if (having.length === 0) return `Outside ${variantsInWords(lacking)}: `;
  return `In ${variantsInWords(having)}, but not ${lacking.map(environmentOf).join(', ')}: `;
}

/** One consumer's findings. What only some profiles or environments have names them. */
export function findingsOf(
  problems: readonly Found[],
  { variants, report }: Pick<Checked, 'variants' | 'report'>,
  project: Project,
  everyConsumer: () => readonly Consumer[],
): Checked['findings'] {
  const found = new Map<string, Found & { profiles: string[]; ignoredBy: Ignore[] }>();
  const holders = groupBy(problems, ({ rule, problem }) => keyOf(rule, problem));
  for (const { rule, problem, consumer } of problems) {
    const places = [
      ...[problem.site, consumer.handler, ...problem.trail.map(({ site }) => site)],
      ...(problem.alsoAt ?? []).filter(({ source }) => takesComments(source.path)),
    ];
    const ignoredBy = ignoresAt(project.program, rule, places);
    const key = [keyOf(rule, problem), ...ignoredBy.map(({ site }) => siteKey(site))].join(' ');
    const known = found.get(key);
    const profiles = consumer.profile === undefined ? [] : [consumer.profile];
    if (known && (problem.allows ?? Infinity) < (known.problem.allows ?? Infinity)) known.problem = problem;
    if (!known) found.set(key, { rule, problem, consumer, profiles, ignoredBy });
    else if (known.profiles.length > 0) known.profiles.push(...profiles);
    else if (profiles.length > 0 && SEVERITY_RANK[problem.severity] > SEVERITY_RANK[known.problem.severity])
      found.set(key, { ...known, problem, consumer, profiles });
  }
  return [...found].map(([key, { rule, problem, consumer, profiles, ignoredBy }]) => {
    const level = project.settings.rules.get(rule);
    const sharing = (holders.get(keyOf(rule, problem)) ?? []).map((each) => each.consumer);
    const scope = profiles.length > 0 ? `In ${variantsInWords(profiles)}: ` : exceptions(variants, sharing, project);
    return {
      key,
      ignoredBy,
      explains: problem.explains,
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

/** The rules' results for the consumers of one file, each worked out once. */
export class Judge {
  readonly #assessments = new Map<Consumer, Assessment>();

  constructor(
    private readonly project: Project,
    private readonly failures: Failures,
  ) {}

  assessmentOf(consumer: Consumer): Assessment {
    const assessment = this.#assessments.get(consumer) ?? assess(consumer, this.project.settings.safetyFactor);
    this.#assessments.set(consumer, assessment);
    return assessment;
  }

  readonly problemsOf = perNode((consumer: Consumer) =>
    problemsOf(this.assessmentOf(consumer), this.project, this.failures),
  );

  /** Judges a copy that differs only in where it is deployed. */
  rehearse(copy: Consumer, original: Consumer): void {
    this.#assessments.set(copy, { ...this.assessmentOf(original), consumer: copy });
    this.problemsOf(copy);
  }
}

/** Runs the rules on a consumer under each of its profiles. */
export function check(
  variants: readonly Consumer[],
  project: Project,
  everyConsumer: () => readonly Consumer[],
  judge: Judge,
): Checked[] {
  const assessments = variants.map((variant) => judge.assessmentOf(variant));
  const [usual] = assessments;
  if (!usual) return [];
  const under = (profile: string | undefined): Assessment =>
    assessments.find(({ consumer }) => consumer.profile === profile) ?? usual;
  const report: ConsumerReport = {
    ...describe(usual),
    delivery: lazily(() =>
      deliveryOf(usual, (rule) =>
        project.settings.rules.get(rule.name) === 'off'
          ? rule.check(usual)
          : judge.problemsOf(usual.consumer).flatMap((found) => (found.rule === rule.name ? found.problem : [])),
      ),
    ),
    plan(profile) {
      const { consumer } = under(profile);
      const others = (): Consumer[] => othersOf(consumer, variants, everyConsumer());
      return { ...planOf(under(profile)), metered: () => meteredOf(consumer, others(), project.settings) };
    },
  };
  const problems = variants.flatMap(judge.problemsOf);
  const findings = findingsOf(problems, { variants, report }, project, everyConsumer);
  return [{ consumer: usual.consumer, variants, under, report, findings }];
}
