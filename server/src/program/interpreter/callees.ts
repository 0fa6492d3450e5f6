import type { Site } from '../../text/source';
import type { FunctionDecl } from '../form';
import type { CallSite } from '../values';
import type { Run } from './run';

/** The functions that each traced call went to, even those that left no step. */
export const callees = (run: Run): Map<Site, Set<FunctionDecl>> => run.table(callees);

export function noteCallee(run: Run, call: Site, fn: FunctionDecl): void {
  const table = callees(run);
  table.set(call, (table.get(call) ?? new Set<FunctionDecl>()).add(fn));
}

/** The call of each extension method that is running, which has its type arguments. */
export const extensionCallers = (run: Run): Map<FunctionDecl, CallSite> => run.table(extensionCallers);
