import type { CallExpr, FunctionDecl } from '../../program/form';
import type { Run } from '../../program/interpreter/run';
import { findInherited } from '../../program/objects/types';
import { effectsIn, type Step } from '../../program/steps';
import { functionsOf, nodesIn } from '../../program/walk';
import { calledName, classOf, receiverOf, unitOf } from '../../program/written';
import type { Site } from '../../text/source';

/** Spring starts a suspending listener on the poll thread, unconfined, so it leaves that thread only if it suspends. */

const PLAIN = /^(print(ln)?|trace|debug|info|warn|error|key|value|topic|partition|offset|toString|acknowledge)$/;

/** The project's functions that a call may mean. */
function calleesOf(run: Run, call: CallExpr): FunctionDecl[] {
  const named = (all: FunctionDecl[]): FunctionDecl[] => all.filter(({ name }) => name === calledName(call));
  if (call.callee.kind === 'name') return named(functionsOf(unitOf(run, call)));
  const type = classOf(run, receiverOf(call));
  const own = type && findInherited(run, type, ({ methods }) => (named(methods).length > 0 ? methods : undefined));
  return named(own ?? []);
}

/** Whether every call that it makes is seen to be one that cannot suspend. `steps` are its own. */
export function neverSuspends(run: Run, listener: FunctionDecl, steps: Step[]): boolean {
  const blocking = new Set<Site>(
    effectsIn(steps).flatMap(({ effect: { call } }) =>
      call.receiver.routes.some(({ type }) => /^(javax?|jakarta|org\.springframework\.jdbc)\./.test(type)) &&
      !call.name.startsWith('await')
        ? call.site
        : [],
    ),
  );
  const reached = new Set([listener]);
  for (const { body } of reached) {
    if (!body) return false;
    for (const node of nodesIn(body)) {
      if (node.kind !== 'call' || blocking.has(node)) continue;
      const callees = calleesOf(run, node);
      if (callees.length === 0 && !PLAIN.test(calledName(node))) return false;
      for (const fn of callees) if (fn.suspending) reached.add(fn);
    }
  }
  return true;
}
