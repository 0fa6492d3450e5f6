import { applicationOf } from '../clients/applications';
import { plainConfiguration, springConfigurations } from '../clients/config/file-configuration';
import { mayHoldSettings, readerOf, SETTINGS_FILES, type SettingsFile, settingsFileOf } from '../clients/config/files';
import type { Configuration } from '../clients/facts/setting-facts';
import { readConfig } from '../config/entries';
import { takesComments } from '../config/ignores';
import type { Ignore } from '../config/directives';
import { ignoreHere } from '../fixes/comments';
import { Run } from '../program/interpreter/run';
import { ignoresAt } from '../program/notes';
import { settingRules } from '../rules/settings';
import { groupBy } from '../text/group';
import type { Mistake, Source } from '../text/source';
import { sameItems, tracked, trackedValue } from '../workspace/memo';
import type { Module } from '../workspace/modules';
import type { Analysis } from './analysis';
import { type Checked, keyOf } from './check';
import { failureOf } from './failures';
import type { Finding, SkippedFile } from './report';

/** The findings of config files themselves. What depends on a consumer's code is found with that consumer. */

export interface ConfigResult {
  findings: Checked['findings'];
  mistakes: Finding[];
  ignores?: Ignore[];
  failures?: SkippedFile[];
  /** What kept part of it from being read. */
  broken?: Mistake[];
}

/** Every config file is scanned, and one such as a huge lock file is no loss if it cannot be read. */
export const isWorthMentioning = ({ path }: SkippedFile): boolean =>
  !takesComments(path) || /(application|bootstrap|consumer|kafka|pollwise|gradle)[^/]*$/i.test(path);

const interestOf = (text: string): string[] => (mayHoldSettings(text) ? ['parse'] : []);

/** By its name and its text, as its entries may be lost. Another file that does not parse may be a template. */
const isForSpringConsumer = ({ path, text }: Source): boolean =>
  /\/application[\w-]*\.\w+$/.test(path) && text.includes('consumer') && !text.includes('{{');

function findingsIn(
  analysis: Analysis,
  run: Run,
  all: readonly Configuration[],
  users: readonly Checked[],
): Checked['findings'] {
  const { rules } = analysis.settings();
  return settingRules.flatMap((rule) => {
    const [name, level] = [rule.name, rules.get(rule.name)];
    if (level === 'off') return [];
    return all
      .flatMap((configuration) => rule.checkSettings(configuration))

      .map((problem) => ({
        key: keyOf(name, problem),
        ignoredBy: ignoresAt(
          run.program,
          name,
          [problem, ...problem.trail].map(({ site }) => site),
        ),
        rule: name,
        severity: level ?? problem.severity,
        message: problem.message,
        site: problem.site,
        consumers: users.map(({ report }) => report),
        related: [...problem.trail, ...(problem.settings ?? [])],
        alsoAt: [],
        fixes: () => [...problem.fixes({ others: [] }), ...ignoreHere({ run }, problem.site, name)],
      }));
  });
}

export function configFiles(analysis: Analysis): () => ConfigResult[] {
  const { workspace, program } = analysis;
  const byModule = trackedValue(() =>
    groupBy(
      analysis.checked().flatMap((each) => each.consumer.run.application.modules.map((module) => ({ module, each }))),
      ({ module }) => module,
    ),
  );
  const usersOf = tracked((module: Module) => (byModule().get(module) ?? []).map(({ each }) => each), sameItems);
  const readPaths = trackedValue(
    () =>
      new Set(
        analysis
          .consumers()
          .flatMap((each) => each.configuration().sources ?? [])
          .map(({ path }) => path),
      ),
  );
  const isRead = tracked((path: string) => readPaths().has(path));

  function check(file: SettingsFile): Checked['findings'] {
    const { path } = file.source;
    const [project, host] = [analysis.project(), readerOf(workspace, path)];
    const run = new Run(applicationOf(workspace.modules.closure(host), project));
    if (file.kind === 'plain')
      return isRead(path) ? [] : findingsIn(analysis, run, [plainConfiguration(run, file)], []);
    const users = usersOf(workspace.modules.of(path, 'jvm'));
    const wirings = users.flatMap(({ variants }) => variants.flatMap((each) => each.configuration().wiring ?? []));
    return findingsIn(analysis, run, springConfigurations(run, file, host, project.profiles, wirings), users);
  }

  const resultOf = tracked((path: string): ConfigResult => {
    const source = workspace.source(path);
    try {
      const file = source && settingsFileOf(source);
      const broken = source && isForSpringConsumer(source) ? readConfig(source).mistakes : [];
      if (!file) return { findings: [], mistakes: [], broken };
      const { mistakes, ignores } = program.configNotes(source);
      return { findings: check(file), mistakes: analysis.asFindings(mistakes), ignores, broken };
    } catch (error) {
      return { findings: [], mistakes: [], failures: [failureOf(path, error)] };
    }
  });
  return () => workspace.index(SETTINGS_FILES, interestOf)('parse').map(resultOf);
}
