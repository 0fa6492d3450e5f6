import type { Unit } from '../../program/form';
import type { Binding } from '../../program/language';
import type { Program } from '../../program/program';
import { isGenerated } from '../../workspace/workspace';
import { kotlinFileOf } from '../kotlin-files';

const isTypeName = (name: string): boolean => /^[A-Z]/.test(name);

/** Where the client library's own sources are in the workspace, it is still read as its users see it. */
const CLIENT_PACKAGES = /^org\.(apache\.kafka\.(clients|common)|springframework\.kafka)\b/;

/** A top-level type of the project's: from the nearest module that has it, or the only one in the workspace. */
function projectType(program: Program, from: Unit, namespace: string, name: string): Binding | undefined {
  const { workspace } = program;
  const named = workspace.named(`${name}.java`);
  if (CLIENT_PACKAGES.test(namespace)) return undefined;
  const inKotlin = kotlinFileOf(program, from, namespace, name);
  if (inKotlin !== undefined) return { kind: 'type', path: inKotlin, name };
  if (named.length === 0) return undefined;
  const declares = new RegExp(
    namespace
      ? `^\\s*package\\s+${namespace.replace(/[.$]/g, '\\$&')}\\s*;`
      : '^(?![^]*\\n\\s*package\\s|\\s*package\\s)',
    namespace ? 'm' : '',
  );
  const isIt = (path: string): boolean => declares.test(workspace.source(path)?.text ?? '');
  let path: string | undefined;
  for (const module of workspace.modules.closure(program.moduleOf(from.source.path))) {
    path ??= named.find((each) => each.startsWith(module.folder) && program.moduleOf(each) === module && isIt(each));
  }

  const [only, another] =
    path === undefined
      ? named.filter((each) => each.endsWith(`/${namespace.replaceAll('.', '/')}/${name}.java`))
      : [path];
  if (only === undefined || another !== undefined || isGenerated(workspace.source(only)?.text ?? '')) return undefined;
  return { kind: 'type', path: only, name };
}

function qualified(program: Program, from: Unit, name: string): Binding {
  const segments = name.split('.');
  const top = segments.findIndex(isTypeName);
  if (top < 0) return { kind: 'library', types: [name] };
  const outermost = projectType(program, from, segments.slice(0, top).join('.'), segments[top] ?? '') ?? {
    kind: 'library',
    types: [segments.slice(0, top + 1).join('.')],
  };
  return segments.slice(top + 1).reduce<Binding>((of, member) => ({ kind: 'member', of, name: member }), outermost);
}

/** A second top-level type in a file named after another. */
function sideType(program: Program, unit: Unit, name: string): Binding | undefined {
  const { path } = unit.source;
  const folder = path.slice(0, path.lastIndexOf('/') + 1);
  const scope = { extensions: ['.java'], modules: [program.moduleOf(path)] };
  const home = program.workspace
    .index(
      scope,
      sideTypesIn,
    )(name)
    .find((each) => each.startsWith(folder) && !each.includes('/', folder.length));
  return home === undefined ? undefined : { kind: 'type', path: home, name };
}

const sideTypesIn = (text: string): string[] =>
  Array.from(text.matchAll(/\n(?:final |abstract )?(?:class|interface|record|enum) (\w+)/g), (match) => match[1] ?? '');

const JAVA_LANG =
  /^(String|StringBuilder|Object|System|Thread|Math|Integer|Long|Double|Boolean|Runnable|Class|Runtime|Override|Throwable|\w*(Exception|Error)|[A-Z]\d?)$/;

export function resolveJavaName(program: Program, unit: Unit, name: string): Binding {
  if (name.includes('.')) return qualified(program, unit, name);
  const single = unit.imports.find((each) => each.local === name);
  if (single) return qualified(program, unit, `${single.from}.${single.name}`);
  const wildcards = unit.imports.filter((each) => each.local === undefined).map((each) => each.from);
  const [types, packages] = [true, false].map((wanted) =>
    wildcards.filter((from) => from.split('.').some(isTypeName) === wanted),
  );
  const isClassName = isTypeName(name) && /[a-z]|^(UUID|UR[IL])$/.test(name);
  const homes = [unit.namespace ?? '', ...(packages ?? [])];
  for (const namespace of isTypeName(name) ? homes : []) {
    const found = projectType(program, unit, namespace, name);
    if (found) return found;
  }
  const holders = (types ?? []).map((type) => qualified(program, unit, type));
  const declares = (holder: Binding): boolean => {
    const type = holder.kind === 'type' ? program.typeIn(holder.path, holder.name) : undefined;
    return [type?.fields, type?.methods, type?.types].some((members) =>
      members?.some((member) => member.name === name),
    );
  };
  const holder = holders.find(declares);
  if (holder) return { kind: 'member', of: holder, name };
  const libraries = holders.flatMap((each) => (each.kind === 'library' ? each.types : []));
  if (!isClassName && libraries.length > 0) return { kind: 'member', of: { kind: 'library', types: libraries }, name };
  if (!isTypeName(name)) return { kind: 'unknown' };
  const side = JAVA_LANG.test(name) ? undefined : sideType(program, unit, name);
  return (
    side ?? { kind: 'library', types: ['java.lang', ...homes.toReversed()].map((namespace) => `${namespace}.${name}`) }
  );
}
