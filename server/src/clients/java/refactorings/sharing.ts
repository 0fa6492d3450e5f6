import type { FunctionDecl, Variable } from '../../../program/form';
import { functionsOf, nameOf, type Node, nodesIn, typesOf } from '../../../program/walk';
import { simpleName } from '../../../text/names';
import { contains, type Site } from '../../../text/source';
import { isReassignedLocal, otherUses, type Shape, variableOf } from './shape';

/** Whether code could run on several threads at once, as far as its own file shows. */

const ONE_THREAD_ONLY =
  /^(\[\]|(Array|Linked)?List|(Hash|LinkedHash|Tree|Enum)?(Map|Set)|Collection|(Array)?Deque|(Priority)?Queue|StringBuilder|\w*(Writer|OutputStream|Statement|DateFormat)|Connection|(Sql)?Session|EntityManager|Jedis|MessageDigest|BulkRequest)$/;

function suitsOneThread({ type, init }: Variable): boolean {
  const made = init?.kind === 'new' ? nameOf(init.callee) : undefined;
  return ONE_THREAD_ONLY.test(made ?? simpleName(type?.name ?? ''));
}

/** The code of a handler, then of the file's functions that it leads to. */
function reachedFrom({ unit }: Shape, handler: Node): { site: Site; nodes: Node[] }[] {
  const parts = [{ site: handler as Site, nodes: nodesIn(handler.kind === 'each' ? handler.body : [handler]) }];
  const seen = new Set<FunctionDecl>();
  for (const { nodes } of parts) {
    const names = nodes.map((node) =>
      node.kind === 'call' ? nameOf(node.callee) : node.kind === 'reference' && node.name,
    );
    for (const fn of functionsOf(unit).filter((each) => !seen.has(each) && names.includes(each.name))) {
      seen.add(fn);
      parts.push({ site: fn, nodes: nodesIn(fn.body ?? []) });
    }
  }
  return parts;
}

export function canRunOnWorkers(shape: Shape, handler: Node): boolean {
  const { unit } = shape;
  const locals = functionsOf(unit).flatMap((fn) =>
    [...fn.params, ...nodesIn(fn.body ?? [], false).flatMap((node) => ('variable' in node ? node.variable : []))].map(
      (variable) => ({ variable, fn }),
    ),
  );
  const fields = typesOf(unit).flatMap((type) => type.fields);
  return reachedFrom(shape, handler).every(({ site, nodes }) => {
    const localFor = (node: Node): Variable | undefined =>
      locals.findLast(
        ({ variable, fn }) =>
          node.kind === 'name' && variable.name === node.name && variable.start < node.start && contains(fn, node),
      )?.variable;
    const isOwn = (node: Node): boolean => {
      const local = localFor(node);
      if (local) return contains(site, local);
      return (node.kind === 'member' || node.kind === 'index') && isOwn(node.object);
    };
    const isShared = (node: Node): boolean => {
      const name = variableOf(node);
      if (name === undefined || isOwn(node)) return false;
      const local = localFor(node);
      const variable = local ?? fields.find((field) => field.name === name);
      return (!!variable && suitsOneThread(variable)) || (!!local && isReassignedLocal(shape, name));
    };
    return (
      otherUses(shape, nodes).length === 0 &&
      !nodes.some((node) => (node.kind === 'assign' ? !isOwn(node.target) : isShared(node)))
    );
  });
}
