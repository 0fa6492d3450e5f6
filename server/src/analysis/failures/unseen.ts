// Work that the catalog does not know, which counts by what it is called.
import { isFunctionName, isHandlerName, soundsLasting } from '../../catalog/failures';
import type { Consumer } from '../../clients/consumer';
import type { FunctionDecl } from '../../program/form';
import { callees } from '../../program/interpreter/callees';
import { perRun, type Run } from '../../program/interpreter/run';
import type { Step, StepOf } from '../../program/steps';
import { writtenCall } from '../../program/values';
import { nameOf, type Node, nodesIn, someIn } from '../../program/walk';
import { calledName, receiverOf } from '../../program/written';
import { perNode } from '../../text/once';
import { contains, type Site, textOf } from '../../text/source';
import { statementOf } from './catches';
import { holding, isSpawn } from './places';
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
  const receiver = receiverOf(call);
  const name = call.callee.kind === 'index' ? (nameOf(call.callee.object) ?? '') : calledName(call);
  if (receiver && /consumer\.consume$/i.test(`${textOf(receiver)}.${name}`)) return false;
  return soundsLasting(receiver ? textOf(receiver) : '', name) || (call.args.length > 0 && isHandlerName(name));
}

function callToWork(run: Run, nodes: readonly Node[]): Node | undefined {
  const guarded = nodes.filter(absorbs);
  return nodes.find(
    (node) => node.kind === 'call' && !guarded.some((each) => contains(each, node)) && leadsToWork(run, node),
  );
}

const holdsWork: (run: Run, fn: FunctionDecl) => boolean = perRun(
  (run: Run, fn: FunctionDecl) => callToWork(run, nodesIn(fn.body ?? [])) !== undefined,
  () => false,
);

/** Whether it is known, or named, to be a write, a remote call, a send or the record's handler. */
export const matters = (run: Run, { dependency, site, isHandler }: Work): boolean =>
  dependency !== undefined || isHandler === true || leadsToWork(run, site);

const sends = holding(isSend);

const spawns = holding(isSpawn);

const showsWork = (steps: Step[]): boolean => workIn(steps).length > 0 || sends(steps);

/** `fn(record)`, where what `fn` holds is out of sight. */
function isGivenFunction(run: Run, step: StepOf<'unresolved' | 'work' | 'call'>): boolean {
  const callee = writtenCall(step.site)?.callee;
  return step.kind === 'work' && callee?.kind === 'name' && isFunctionName(callee.name) && !callees(run).has(step.site);
}

function unseenAt(run: Run, step: Step): Work | undefined {
  if (step.kind !== 'unresolved' && step.kind !== 'work' && step.kind !== 'call') return undefined;
  if (step.kind === 'work' && (step.waits ?? step.shows)) return undefined;
  // Where its steps show work, they also show what becomes of that work's failure.
  if (step.kind === 'call' && (!step.record || showsWork(step.body))) return undefined;
  const { name, site } = step;
  const isHandler = isGivenFunction(run, step);
  return isHandler || leadsToWork(run, site)
    ? { name, site, library: '', lasting: true, ofRecords: false, isHandler }
    : undefined;
}

/** Such work in a `try` whose steps show none, as where a mapper or reflection has hidden that it is given the record. */
export function writtenWork({ run, site: poll }: Consumer, { body, catches: [handler] }: StepOf<'try'>): Work[] {
  const statement = handler && !showsWork(body) && !spawns(body) ? statementOf(run, handler) : undefined;
  const site = statement && !contains(statement, poll) ? callToWork(run, nodesIn(statement.body, false)) : undefined;
  if (site?.kind !== 'call') return [];
  return [{ name: calledName(site) || textOf(site.callee), site, library: '', lasting: true, ofRecords: false }];
}

/** Finds such work whose failure comes out of steps. */
export const unseenFailures = perNode((run: Run) => failuresBy((step) => unseenAt(run, step)));
