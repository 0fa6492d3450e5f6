import { environment } from '../../program/builtins/intrinsics';
import { entriesOf, mapOf } from '../../program/builtins/maps';
import { dataOf } from '../../program/builtins/resources';
import { exportOf, moduleScope } from '../../program/interpreter/modules';
import { definite } from '../../program/marks';
import { memberOf } from '../../program/objects/members';
import {
  assume,
  type CallSite,
  defer,
  force,
  isNull,
  type Library,
  stringOf,
  unknown,
  type Value,
} from '../../program/values';
import { folderOf, foldersUpTo } from '../../workspace/paths';

/** The `config` package, with no `NODE_ENV` set: each file is laid over those before it. And convict. */

const LAYERS = ['default', 'development', 'local'];
const VARIABLES = 'custom-environment-variables';
const EXTENSIONS = ['json', 'yaml', 'yml', 'js', 'cjs', 'ts'];
const OTHER_FILES = 'another environment’s config file';

export const isConfigPackage = ({ routes, parent }: Library): boolean => !parent && routes[0]?.type === 'config';

function fileIn({ scope: { run } }: CallSite, folder: string, name: string): Value | undefined {
  const { program } = run;
  const path = EXTENSIONS.map((each) => `${folder}/config/${name}.${each}`).find((each) =>
    program.workspace.exists(each),
  );
  if (path === undefined) return undefined;
  const unit = /\.c?[jt]s$/.test(path) ? program.unit(path) : undefined;
  const source = program.workspace.source(path);
  return unit ? exportOf(moduleScope(run, unit), 'default') : source && dataOf(run, source);
}

/** The last layer that has a value wins, and objects are merged. */
function merged(layers: Value[], at: CallSite): Value {
  const given = layers.map(definite).filter((layer) => !isNull(layer));
  const last = given.at(-1);
  if (last?.kind !== 'map') return last ? assume(last, OTHER_FILES) : unknown();
  const maps = given.filter((layer) => layer.kind === 'map');
  const entries = [...new Set(maps.flatMap((map) => entriesOf(map).map(([key]) => key)))].map(
    (key): [string, Value] => [
      key,
      defer(() =>
        merged(
          maps.map((map) => memberOf(map, key, at)),
          at,
        ),
      ),
    ],
  );
  return { ...mapOf(at.scope.run, last.site, Object.fromEntries(entries)), openedAt: last.openedAt };
}

/** The same tree, with each variable's value in the place of its name. */
function variablesIn(names: Value, at: CallSite): Value {
  const known = force(names);
  const name = stringOf(known.kind === 'map' ? memberOf(known, '__name', at) : known);
  if (name !== undefined) return memberOf(environment(at), name, at);
  if (known.kind !== 'map') return isNull(known) ? known : unknown();
  const entries = entriesOf(known).map(([key, inner]): [string, Value] => [key, variablesIn(inner, at)]);
  return mapOf(at.scope.run, known.site, Object.fromEntries(entries));
}

/** What a schema of convict's gives: each leaf names a variable and has a default. */
function convicted(schema: Value, at: CallSite): Value {
  const known = force(schema);
  if (known.kind !== 'map') return assume(known, OTHER_FILES);
  if (known.entries.has('default'))
    return merged([memberOf(known, 'default', at), variablesIn(memberOf(known, 'env', at), at)], at);
  const entries = entriesOf(known).map(([key, inner]): [string, Value] => [key, defer(() => convicted(inner, at))]);
  return mapOf(at.scope.run, known.site, Object.fromEntries(entries));
}

const valueAt = (root: Value, path: string, at: CallSite): Value =>
  path.split('.').reduce((inner, key) => memberOf(inner, key, at), root);

/** Its `get` and `getProperties`. */
export function callOnConvict(self: Library, name: string, path: string | undefined, at: CallSite): Value | undefined {
  const schema = self.routes[0]?.type === 'convict' ? self.madeBy?.args[0] : undefined;
  if (schema?.kind !== 'map') return undefined;
  if (name === 'getProperties') return convicted(schema, at);
  return name === 'get' && path !== undefined ? valueAt(convicted(schema, at), path, at) : undefined;
}

/** The setting at a dotted path, in the nearest `config` folder that has defaults. */
export function settingAt(path: string, at: CallSite): Value | undefined {
  const { run, unit } = at.scope;
  const folder = foldersUpTo(run.program.workspace.root, folderOf(unit.source.path)).find((each) =>
    fileIn(at, each, 'default'),
  );
  if (folder === undefined) return undefined;
  const names = fileIn(at, folder, VARIABLES);
  const layers = [
    ...LAYERS.flatMap((name) => fileIn(at, folder, name) ?? []),
    ...(names ? [variablesIn(names, at)] : []),
  ];
  const value = force(valueAt(merged(layers, at), path, at));
  return isNull(value) ? unknown() : value;
}
