import { posix } from 'node:path';
import { readConfig } from '../../config/entries';
import type { Unit } from '../../program/form';
import type { Binding } from '../../program/language';
import type { Program } from '../../program/program';
import { folderOf, foldersUpTo } from '../../workspace/paths';
import { SOURCES } from '../../workspace/stacks';
import type { Workspace } from '../../workspace/workspace';

/** Where Prisma's client is written when a schema names an output folder. */
const GENERATED_PRISMA = /generated\/(prisma|client)|prisma\/(generated|client)/;

export function resolveName(program: Program, unit: Unit, name: string): Binding {
  const imported = unit.imports.find((each) => each.local === name);
  if (!imported)
    return /^(globalThis|global|window)$/.test(name)
      ? { kind: 'library', types: ['global'] }
      : { kind: 'member', of: { kind: 'library', types: ['global'] }, name };
  const module = resolveModule(program, unit, imported.from);
  return imported.name === '*' || (module.kind === 'data' && imported.name === 'default')
    ? module
    : { kind: 'member', of: module, name: imported.name };
}

function fileAt(workspace: Workspace, path: string): string | undefined {
  // TypeScript has `./a.js` mean `./a.ts`.
  const stems = [path, path.replace(/\.[cm]?jsx?$/, ''), `${path}/index`];
  return [
    path,
    ...stems.flatMap((stem) => SOURCES.script.extensions.map((extension) => stem + extension)),
    `${path}.json`,
  ].find((each) => workspace.exists(each));
}

/** Where `paths` and `baseUrl` send a specifier, in the tsconfig files above a file. */
function aliased(workspace: Workspace, file: string, from: string): string[] {
  const places: string[] = [];
  for (
    let folder = posix.dirname(file);
    folder.length >= workspace.root.length && folder !== posix.dirname(folder);
    folder = posix.dirname(folder)
  ) {
    for (const name of ['tsconfig.json', 'tsconfig.base.json', 'jsconfig.json']) {
      const source = workspace.source(`${folder}/${name}`);
      const entries = source ? readConfig(source).documents.flatMap((document) => document.entries) : [];
      const baseUrl = entries.find(({ key }) => key === 'compilerOptions.baseUrl')?.value;
      const base = posix.join(folder, baseUrl ?? '.');
      for (const { key, value } of entries) {
        const [head, tail] = /^compilerOptions\.paths\.(.*)\[\d+\]$/.exec(key)?.[1]?.split('*') ?? [];
        if (head === undefined || (tail === undefined ? from !== head : !from.startsWith(head) || !from.endsWith(tail)))
          continue;
        places.push(posix.join(base, value.replace('*', from.slice(head.length, from.length - (tail?.length ?? 0)))));
      }
      if (baseUrl !== undefined && from.includes('/')) places.push(posix.join(base, from));
    }
  }
  return places;
}

/** Where a package's `imports`, or its aliases for `module-alias`, send a specifier. */
function mapped(workspace: Workspace, file: string, from: string): string[] {
  if (!/^[#@~]/.test(from)) return [];
  const [manifest] = foldersUpTo(workspace.root, folderOf(file)).flatMap(
    (folder) => workspace.source(`${folder}/package.json`) ?? [],
  );
  if (!manifest || !/"(imports|_moduleAliases)"/.test(manifest.text)) return [];
  return (readConfig(manifest).documents[0]?.entries ?? []).flatMap(({ key, value }) => {
    const head = /^(?:imports|_moduleAliases)\.([^*]+)/.exec(key)?.[1];
    const rest = head !== undefined && from.startsWith(head) ? from.slice(head.length) : undefined;
    if (rest === undefined) return [];
    return posix.join(folderOf(manifest.path), value.includes('*') ? value.replace('*', rest) : value + rest);
  });
}

/** The sources of a package in this workspace, which its manifest names only by their built form. */
function inWorkspacePackage(workspace: Workspace, from: string): string[] {
  const [, name = '', rest = ''] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(from) ?? [];
  const module = workspace.modules.byPackageName(name);
  if (!module) return [];
  const entry = rest || `/${workspace.modules.manifestOf(module).main ?? 'index'}`;
  const source = entry.replace(/^\/(\.\/)?(dist|build|lib|out)(\/src)?\//, '/');
  return [`/src${source}`, source, entry, ...(rest ? [`/src${source}/index`] : ['/src/index'])].map((path) =>
    posix.join(module.folder, path),
  );
}

export function resolveModule(program: Program, unit: Unit, from: string): Binding {
  const { workspace } = program;
  const { path: file } = unit.source;
  if (GENERATED_PRISMA.test(from)) return { kind: 'library', types: ['@prisma/client'] };
  const relative = from.startsWith('.');
  const places = relative
    ? [posix.join(posix.dirname(file), from)]
    : [...aliased(workspace, file, from), ...mapped(workspace, file, from), ...inWorkspacePackage(workspace, from)];
  const path = places.map((place) => fileAt(workspace, place.replace(/\/$/, ''))).find((each) => each);
  if (path === undefined)
    return relative ? { kind: 'unknown' } : { kind: 'library', types: [from.replace(/^node:/, '')] };
  const source = path.endsWith('.json') ? workspace.source(path) : undefined;
  if (source) return { kind: 'data', source };
  const imported = program.unit(path);
  return imported ? { kind: 'module', unit: imported } : { kind: 'unknown' };
}
