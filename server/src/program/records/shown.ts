import { contains } from '../../text/source';
import type { CallExpr } from '../form';
import { evaluate } from '../interpreter/expressions';
import { perRun, type Run } from '../interpreter/run';
import type { Scope } from '../interpreter/scope';
import { marksOf } from '../marks';
import type { Step } from '../steps';
import { type CallSite, type LibraryCall, writtenCall } from '../values';
import { nodesIn } from '../walk';
import { calledName } from '../written';

/** A task that only prints its record, as in a first draft. Prints leave no steps, so they are remembered apart. */

const PRINTS = /^(print(ln|f)?|log|info)$/i;

/** A function that is called on the spot has no name. */
const STARTS_TASK = /^(submit|execute|(run|supply)Async|start|Thread|startVirtualThread|setTimeout|setImmediate|)$/;

const printsOf = perRun<Run, Map<CallExpr, Scope>>(() => new Map());

export function notePrint(scope: Scope, call: CallExpr): void {
  const { run } = scope;
  if (run.steps && PRINTS.test(calledName(call))) printsOf(run, run).set(call, scope);
}

const showsRecord = ({ args }: CallExpr, scope: Scope): boolean =>
  nodesIn(args, false).some((node) => node.kind === 'name' && marksOf([evaluate(scope, node)]).record);

/** The step for a print of the record that is written inside the task that a call starts. */
export function shownBy(by: CallSite | LibraryCall): Step[] {
  const { run } = by.scope;
  const call = writtenCall(by.site);
  if (!call || !STARTS_TASK.test(calledName(call))) return [];
  const tasks = 'args' in by ? by.args.flatMap((arg) => (arg.kind === 'function' ? arg.fn : [])) : [];
  for (const [site, scope] of printsOf(run, run))
    if ([call, ...tasks].some((task) => contains(task, site)) && showsRecord(site, scope))
      return [{ kind: 'work', site, name: '', shows: true }];
  return [];
}
