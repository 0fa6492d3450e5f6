import type { SpringConfig } from '../../config/spring';
import { type Site, Source } from '../../text/source';
import { ignoreRulesOf } from '../../workspace/ignore-file';
import type { Module } from '../../workspace/modules';
import { baseName, foldersUpTo } from '../../workspace/paths';
import { JVM_EXTENSIONS } from '../../workspace/stacks';
import type { Workspace } from '../../workspace/workspace';

/** Signs that an application runs on a main config file which the repository does not hold. */

const ENDINGS = ['properties', 'yml', 'yaml'];
const EXAMPLE = /\/application[^/]*[._-](example|sample|template|dist)\b[^/]*$/;
const OF_PROFILE = /\/application-[^/]+\.(properties|ya?ml)$/;
const ADDRESS = /bootstrap[-_.]?servers|\bbrokers$/i;
const REQUIRED_ADDRESS = /\$\{([\w.-]*bootstrap-servers)\}/g;

const startOf = (path: string): Site => ({ source: new Source(path, ''), start: 0, end: 0 });

/** The ignore file that keeps one of these files out of the repository. */
function ignoring(workspace: Workspace, folder: string, stems: readonly string[]): string | undefined {
  return foldersUpTo(workspace.root, folder)
    .map((above) => ({ above, path: `${above}/.gitignore` }))
    .find(({ above, path }) => {
      const text = workspace.source(path)?.text;
      if (!text || !/application|resources|\*\.(properties|ya?ml)/.test(text)) return false;
      const rules = ignoreRulesOf(text);
      return stems.some((stem) => ENDINGS.some((end) => rules(`${folder}/${stem}.${end}`.slice(above.length + 1))));
    })?.path;
}

/** Code that cannot start without an address that no file gives. */
function needingAddress(workspace: Workspace, host: Module, config: SpringConfig): string | undefined {
  const scope = { extensions: JVM_EXTENSIONS, modules: [host] };
  return workspace
    .mentioning('bootstrap-servers}', scope)
    .find((path) =>
      [...(workspace.source(path)?.text ?? '').matchAll(REQUIRED_ADDRESS)].some(([, key = '']) => !config.get(key)),
    );
}

/** A library's empty file says nothing of the application that it will run in. */
const starts = (workspace: Workspace, host: Module): boolean =>
  workspace.mentioning('@SpringBootApplication', { extensions: JVM_EXTENSIONS, modules: [host] }).length > 0;

export function missingConfigOf(workspace: Workspace, host: Module, config: SpringConfig): Site | undefined {
  const folder = `${host.folder}/src/main/resources`;
  const { documents, active } = config;
  const main = documents.filter(({ source }) => /^application\.\w+$/.test(baseName(source.path)));
  const entries = documents.flatMap((document) => document.entries);
  const hasAddress = entries.some(({ key }) => ADDRESS.test(key));
  if (main.length > 0 && hasAddress) return undefined;
  const own = (pattern: RegExp): string | undefined =>
    workspace.matching(pattern).find((path) => workspace.modules.of(path, host.ecosystem) === host);
  const stems = ['application', ...(hasAddress ? [] : active.map((profile) => `application-${profile}`))];
  const sign =
    ignoring(workspace, folder, stems) ??
    (hasAddress ? undefined : (own(EXAMPLE) ?? needingAddress(workspace, host, config))) ??
    (entries.length > 0 || !starts(workspace, host) ? undefined : (main[0]?.source.path ?? own(OF_PROFILE)));
  return sign === undefined ? undefined : startOf(sign);
}
