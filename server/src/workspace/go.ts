import type { Source } from '../text/source';
import type { Build, BuildFiles, BuildTool, Library } from './build';
import { folderOf } from './paths';

const REQUIREMENT = /^(?:require)?[ \t]*([\w.-]+\.\w+\/\S+)[ \t]+v(?![^\r\n]*=>)(\d+(?:\.\d+)*)/gm;

export const modulePathOf = (manifest: Source | undefined): string =>
  /^module[ \t]+"?([^\s"]+)/m.exec(manifest?.text ?? '')?.[1] ?? '';

/** A library is named by its module's path, less its major version. */
export const goModules = (files: BuildFiles): BuildTool => ({
  build(folder): Build {
    const source = files.source(`${folder}/go.mod`);
    const libraries = new Map<string, Library>();
    if (!source) return { libraries, managed: new Map(), uses: [] };
    for (const { 0: whole, 1: path = '', 2: version, index } of source.text.matchAll(REQUIREMENT))
      libraries.set(path.replace(/\/v\d+$/, ''), {
        version,
        site: { source, start: index, end: index + whole.length },
      });
    // The modules of one go.work may import each other without saying so.
    const isShared = files.named('go.work').some((path) => `${folder}/`.startsWith(`${folderOf(path)}/`));
    const named = new Set(source.text.split(/\s+/));
    const uses = files.named('go.mod').filter((path) => isShared || named.has(modulePathOf(files.source(path))));
    const own = modulePathOf(source);
    return {
      libraries,
      managed: new Map(),
      uses: uses.filter((path) => modulePathOf(files.source(path)) !== own).map(folderOf),
    };
  },
});
