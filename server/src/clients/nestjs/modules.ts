import { NEST_COMMON } from '../../catalog/nest';
import type { Expr, TypeDecl, Unit } from '../../program/form';
import { evaluate } from '../../program/interpreter/expressions';
import { scopeAt } from '../../program/interpreter/modules';
import { callValue } from '../../program/interpreter/calls';
import type { Run } from '../../program/interpreter/run';
import { ancestryOf, findAnnotation } from '../../program/objects/types';
import { force, type Known, unknown, type Value } from '../../program/values';
import { nodesIn } from '../../program/walk';
import { calledName, receiverOf } from '../../program/written';
import { folderOf, foldersUpTo } from '../../workspace/paths';
import { entryOf } from '../settings';

export interface Controllers {
  /** In the order of their modules, each followed by the classes that it inherits from. */
  types: Set<TypeDecl>;
  /** No module or list on the way was out of sight. */
  isWhole: boolean;
}

/** A repository of many applications may have one manifest. Each lies under its own `main.ts`. */
export function isOfAnotherApp({ program: { workspace }, application: { home } }: Run, { source }: Unit): boolean {
  const appOf = (path: string): string | undefined =>
    foldersUpTo(workspace.root, folderOf(path)).find((folder) => workspace.exists(`${folder}/main.ts`));
  const [own, other] = [home && appOf(home), appOf(source.path)];
  return own !== undefined && other !== undefined && own !== other;
}

/** `Store` in `Store.forRoot(…)`, a method that Nest's builder may have written. */
const configuredIn = (description: Expr): Expr[] =>
  nodesIn([description], false).flatMap((node) =>
    /^(register|for(Root|Feature))/.test(calledName(node)) ? (receiverOf(node) ?? []) : [],
  );

/** The modules that a value stands for: a class's description, a dynamic module's, or a forward reference's. */
function partsOf(run: Run, value: Known): Value[] | undefined {
  switch (value.kind) {
    case 'type': {
      const description = findAnnotation(run, value.type, `${NEST_COMMON}.Module`)?.elements.get('value');
      return description
        ? [description, ...configuredIn(description)].map((each) => evaluate(scopeAt(run, each), each))
        : [];
    }
    case 'map':
      return value.openedAt ? undefined : ['module', 'imports'].flatMap((key) => entryOf(value, key) ?? []);
    case 'library': {
      const { madeBy } = value;
      return madeBy?.name === 'forwardRef' ? [callValue(madeBy.args[0] ?? unknown(), [], madeBy)] : [];
    }
    case 'list':
      return value.items;
    case 'choice':
      return value.options;
    case 'pending':
      return [value.result];
    default:
      return value.kind === 'constant' ? [] : undefined;
  }
}

/** The controllers of a root module, and of all that it imports. */
export function controllersOf(run: Run, root: Value): Controllers {
  const found: Controllers = { types: new Set(), isWhole: true };
  const addControllers = (value: Known): void => {
    if (value.kind === 'type') for (const type of ancestryOf(run, value.type).types) found.types.add(type);
    else if (value.kind === 'unknown') found.isWhole = false;
    else if (value.kind === 'list' || value.kind === 'choice') partsOf(run, value)?.map(force).forEach(addControllers);
  };
  const seen = new Set<unknown>();
  const queue = [root];
  for (const value of queue) {
    const known = force(value);
    const key = known.kind === 'type' ? known.type : known.kind === 'map' ? known.site : known;
    if (seen.has(key)) continue;
    seen.add(key);
    const controllers = known.kind === 'map' && entryOf(known, 'controllers');
    if (controllers) addControllers(force(controllers));
    const parts = partsOf(run, known);
    found.isWhole &&= parts !== undefined;
    queue.push(...(parts ?? []));
  }
  return found;
}
