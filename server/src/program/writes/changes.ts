import { isOfType } from '../../catalog';
import { EF_CORE } from '../../catalog/dotnet/data';
import { contains, type Site } from '../../text/source';
import type { FunctionDecl } from '../form';
import type { Run } from '../interpreter/run';
import type { Frame } from '../interpreter/scope';
import { definite } from '../marks';
import { readField } from '../objects/fields';
import type { CallSite, Library, LibraryCall, Value } from '../values';
import { type Node, nodesIn } from '../walk';
import { calledName } from '../written';
import { instanceRow, type Row } from './rows';

/** Changes to an EF Core context that one method makes and another saves, as a repository and its unit of work do. */

export const CHANGES = /^(Add|Remove|Update|Attach|Entry|ExecuteDelete|ExecuteSql)/;

/** A call, with the functions that were running, outermost first. */
interface Way {
  frames: Frame[];
  site: Site;
}

/** Each has the object that it adds, if it is an `Add`. */
const unsaved = (run: Run): Map<Way, Value | undefined> => run.table(unsaved);

export function noteChange(
  receiver: Library,
  name: string,
  [given]: Value[],
  { scope: { run }, site }: CallSite,
): void {
  if (run.steps && CHANGES.test(name) && isOfType(receiver.routes, EF_CORE))
    unsaved(run).set({ frames: [...run.frames], site }, /^Add(Async)?$/.test(name) ? given : undefined);
}

export function rowAdded(value: Value, save: LibraryCall): Row | undefined {
  const added = definite(value);
  if (added.kind !== 'instance') return undefined;
  // Reading a field runs the constructor.
  for (const { name } of added.type.fields.slice(0, 1)) readField(save.scope.run, added, name);
  return instanceRow(added, save);
}

/** The calls by which a way may go on from its function at a depth. */
function callsOn({ frames, site }: Way, depth: number): Site[] {
  const next = frames[depth + 1]?.fn.name;
  return next === undefined
    ? [site]
    : nodesIn(frames[depth]?.fn.body ?? []).filter((node) => calledName(node) === next);
}

/** Whether a function may pass by a call and still come to one of `saves`, or return. */
function maySkip(fn: FunctionDecl, call: Site, saves: Site[]): boolean {
  const armsOf = (node: Node): Node[][] =>
    node.kind === 'if' ? [node.then, node.otherwise] : node.kind === 'switch' ? node.cases.map(({ body }) => body) : [];
  const holds = (arm: Node[], site: Site): boolean => arm.some((stmt) => contains(stmt, site));
  return nodesIn(fn.body ?? []).some(
    (node) =>
      armsOf(node).some((arm) => holds(arm, call) && !saves.some((save) => holds(arm, save))) ||
      (saves.length === 0 && node.kind === 'exit' && node.how === 'return' && node.end <= call.start),
  );
}

function alwaysComesBefore(change: Way, save: Way): boolean {
  const shared = change.frames.findLastIndex((frame, depth) => save.frames[depth] === frame);
  return change.frames.every(({ fn }, depth) => {
    if (depth < shared) return true;
    const [calls, saves] = [callsOn(change, depth), depth === shared ? callsOn(save, depth) : []];
    return calls.length > 0 && !calls.some((call) => maySkip(fn, call, saves));
  });
}

/** One for each change since the last save, outside the function that saves; nothing where that is not surely an insert. */
export function changesElsewhere(call: LibraryCall): (Row | undefined)[] {
  const { run } = call.scope;
  const save: Way = { frames: [...run.frames], site: call.site };
  const changes = [...unsaved(run)].filter(
    ([{ frames }]) => frames[0] === save.frames[0] && frames.at(-1) !== save.frames.at(-1),
  );
  unsaved(run).clear();
  return changes.map(([way, added]) =>
    added && alwaysComesBefore(way, save) ? run.quietly(() => rowAdded(added, call)) : undefined,
  );
}
