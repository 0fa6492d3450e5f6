// Work that the catalog does not know, which counts by what it is called.
import { isHandlerName, soundsLasting } from '../../catalog/failures';
import type { FunctionDecl } from '../../program/form';
import { callees } from '../../program/interpreter/callees';
import { perRun, type Run } from '../../program/interpreter/run';
import type { Step } from '../../program/steps';
import { writtenCall } from '../../program/values';
import { type Node, nodesIn, someIn } from '../../program/walk';
import { calledName, receiverOf } from '../../program/written';
import { perNode } from '../../text/once';
import { contains, type Site, textOf } from '../../text/source';
import { holding } from './places';
import { isReport } from './reports';
import { isSend } from './sends';
import { failuresBy, type Work, workIn } from './work';

const throws = (node: Node): boolean => node.kind === 'exit' && node.how === 'throw';

const absorbs = (node: Node): boolean =>
  node.kind === 'try' && node.catches.some(({ body }) => !someIn(body, throws, false));

/** Whether a call, or one that it leads to, is out of sight and is named as lasting work. */
function leadsToWork(run: Run, site: Site): boolean {
  const followed = callees(run).get(site);
  if (followed) return [...followed].some((fn) => holdsWork(run, fn));
  const call = writtenCall(site);
  if (call?.kind !== 'call' || isReport(call.callee)) return false;
  const [receiver, name] = [receiverOf(call), calledName(call)];
  return soundsLasting(receiver ? textOf(receiver) : '', name) || (call.args.length > 0 && isHandlerName(name));
}

const holdsWork: (run: Run, fn: FunctionDecl) => boolean = perRun(
  (run: Run, fn: FunctionDecl) => {
    const nodes = nodesIn(fn.body ?? []);
    const guarded = nodes.filter(absorbs);
    return nodes.some(
      (node) => node.kind === 'call' && !guarded.some((each) => contains(each, node)) && leadsToWork(run, node),
    );
  },
  () => false,
);

/** Whether it is known, or named, to be a write, a remote call, a send or the record's handler. */
export const matters = (run: Run, { dependency, site }: Work): boolean =>
  dependency !== undefined || leadsToWork(run, site);

const sends = holding(isSend);

const showsWork = (steps: Step[]): boolean => workIn(steps).length > 0 || sends(steps);

function unseenAt(run: Run, step: Step): Work | undefined {
  if (step.kind !== 'unresolved' && step.kind !== 'work' && step.kind !== 'call') return undefined;
  if (step.kind === 'work' && (step.waits ?? step.shows)) return undefined;
  // Where its steps show work, they also show what becomes of that work's failure.
  if (step.kind === 'call' && (!step.record || showsWork(step.body))) return undefined;
  const { name, site } = step;
  return leadsToWork(run, site) ? { name, site, library: '', lasting: true, ofRecords: false } : undefined;
}

/** Finds such work whose failure comes out of steps. */
export const unseenFailures = perNode((run: Run) => failuresBy((step) => unseenAt(run, step)));
