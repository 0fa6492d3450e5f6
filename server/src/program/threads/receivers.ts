import { contains, textOf } from '../../text/source';
import type { Expr, FunctionDecl, StmtOf } from '../form';
import { callSitesOf } from '../interpreter/call-sites';
import { callValue } from '../interpreter/calls';
import { evaluateAsWritten } from '../interpreter/expressions';
import { observe } from '../interpreter/reach';
import { perRun, type Run } from '../interpreter/run';
import type { Scope } from '../interpreter/scope';
import { definite } from '../marks';
import type { Step } from '../steps';
import { type CallSite, type Known, type Value, writtenCall } from '../values';
import { functionAround, nameOf, type Node, nodesAround } from '../walk';
import { calledName, unitOf } from '../written';

/** The workers at the other end of a channel, whose loops run on each record that is sent to it. */

/** A place that takes from a channel: a loop over it, or a call within a loop. */
export interface Taking {
  channel: Expr;
  by: StmtOf<'each'> | Expr;
}

export interface Receiver extends Taking {
  scope: Scope;
  /** What `channel` is there. */
  value: Known;
}

/** How many callers up from a consumer a worker is taken to be, which bounds the search for its arguments. */
const WORKER_LEVEL = 1;

const waysTo = perRun(
  (run, channel: Expr): Pick<Receiver, 'scope' | 'value'>[] =>
    // The function that starts the workers may be the one that polls.
    run.with({ frames: [], watch: undefined, focus: undefined, discarded: undefined }, () =>
      run.quietly(() =>
        observe(
          run,
          channel,
          (scope) => {
            const value = evaluateAsWritten(scope, channel);
            return { seen: [{ scope, value: definite(value) }], value };
          },
          WORKER_LEVEL,
        ),
      ),
    ),
  () => [],
);

/** Each way to the takings that are not part of the code in hand. */
export const receiversAt = (run: Run, takings: Taking[]): Receiver[] =>
  takings
    .filter(({ by }) => !run.frames.some(({ fn }) => fn === functionAround(unitOf(run, by), by)))
    .flatMap((taking) => waysTo(run, taking.channel).map((way) => ({ ...taking, ...way })));

const items = (run: Run): Map<object, Value> => run.table(items);

/** The item that a call takes, while its worker is being followed. */
export const itemTakenAt = ({ scope, site }: CallSite): Value | undefined => items(scope.run).get(site);

/** One pass of the loop that takes an item, as a function of that item. */
const passOf = perRun((run, by: Taking['by']): FunctionDecl | undefined => {
  const unit = unitOf(run, by);
  const fn = functionAround(unit, by);
  const loop = nodesAround(unit, by).findLast((node) => node.kind === 'loop' || node.kind === 'each');
  if ((loop?.kind !== 'loop' && loop?.kind !== 'each') || !contains(fn, loop)) return undefined;
  const { source, start, end } = loop;
  const test = loop.kind === 'loop' && loop.test && contains(loop.test, by) ? [loop.test] : [];
  return {
    ...fn,
    name: '',
    owner: undefined,
    receiver: undefined,
    kind: 'function',
    async: false,
    variadic: false,
    annotations: [],
    returns: undefined,
    params: [by.kind === 'each' ? by.variable : { source, start, end, name: '%item', annotations: [] }],
    body: [...test.map((value) => ({ source, start, end, kind: 'evaluate' as const, value })), ...loop.body],
  };
});

/** Whether a node counts out workers that share all they have. Those with a channel each keep their records in order. */
function countsWorkers(node: Node, start: Expr): boolean {
  const counts =
    node.kind === 'loop'
      ? node.test?.kind === 'operator' && /^<=?$/.test(node.test.operator) && !/< *1$/.test(textOf(node.test))
      : node.kind === 'each'
        ? /(count|num|size|concurrency|^n$)/i.test(nameOf(node.iterable) ?? '')
        : calledName(node) === 'Select' && /^Enumerable\s*\.Range\(/.test(textOf(node));
  const before = node.source.text.slice(node.start, start.start) + (textOf(start).split('\n')[0] ?? '');
  return counts && !/\bmake\(|\b[nN]ew\b|\b[nN]ew\w+\(|\.Create|\w\[|&\w+\{/.test(before);
}

function isStartedOften(run: Run, { by, channel }: Taking): boolean {
  const fn = functionAround(unitOf(run, by), by);
  const starts = fn.name ? callSitesOf(run, fn) : [channel];
  return starts.some((site) =>
    nodesAround(unitOf(run, site), site).some(
      (node) => !(fn.name === '' && contains(fn, node)) && countsWorkers(node, site),
    ),
  );
}

/** Runs the pass of a channel's worker on the item that is sent `at`, beside the sender. */
export function deliver(receivers: Receiver[], item: Value, at: CallSite): void {
  const { run } = at.scope;
  const [first] = receivers;
  if (!first) return;
  const { by, scope } = first;
  // A second read in the same function drains the channel at a stop. In another, it is not known which gets the item.
  const home = functionAround(unitOf(run, by), by);
  const fn = receivers.every((each) => contains(home, each.by)) && passOf(run, by);
  if (!fn || items(run).has(by)) return;
  const isPicked = textOf(writtenCall(at.site)?.callee ?? at.site)
    .split('<-')[0]
    ?.includes('[');
  const takers = !isPicked && isStartedOften(run, first) ? 'many' : 'one';
  items(run).set(by, item);
  const pass = run.with({ inTransaction: false, recordPass: undefined, discarded: undefined }, () =>
    run.collect(() => callValue({ kind: 'function', fn, outer: scope }, [item], at)),
  );
  items(run).delete(by);
  if (pass.length === 0) return;
  const body: Step[] = [{ kind: 'landing', how: 'break', body: [{ kind: 'landing', how: 'continue', body: pass }] }];
  run.emit({ kind: 'spawn', body, by: { scope: at.scope, site: at.site }, threaded: true, takers });
}
