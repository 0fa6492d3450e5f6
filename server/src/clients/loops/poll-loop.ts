import { asksToStop } from '../../catalog/work';
import { leavesOf } from '../../program/exits';
import type { Expr } from '../../program/form';
import { scopeAt } from '../../program/interpreter/modules';
import type { Run } from '../../program/interpreter/run';
import type { Step } from '../../program/steps';
import type { Library, LibraryCall } from '../../program/values';
import { nodesAround, nodesIn } from '../../program/walk';
import { unitOf } from '../../program/written';
import { groupBy } from '../../text/group';
import { type Site, textOf } from '../../text/source';
import type { Consumer } from '../consumer';
import { forEachRecord, withLatency } from '../cycle';
import { cycleOf, type Polling, tracePolls } from './tracing';

/** A loop that the project's own code runs. What polls is the catalog's to say, by an entry of the kind `poll`. */
export interface PollLoop {
  run: Run;
  /** The call that polls, or the consumer where a loop iterates over it. */
  call: Expr;
  site: Site;
  polling: Polling;
  poll: LibraryCall;
  client: Library;
  /** A poll gives one record. */
  single: boolean;
  cycle: Step[];
}

function cycleAt(polling: Polling, site: Site): Step[] {
  const { within, effect } = polling.poll;
  const cycle = cycleOf(polling);
  const declared = within.find((step) => step.kind === 'declared');
  return withLatency(effect.entry.gives === 'record' ? forEachRecord(cycle) : cycle, declared?.latency, site);
}

/** One loop for each client that is polled at an expression. Several that poll one client are its arms. `giver` is the expression that gives its records, if not the poll itself. */
export function loopsAt(run: Run, call: Expr, giver = call): PollLoop[] {
  const site = call.kind === 'call' && call.callee.kind === 'member' ? call.callee.nameSite : call;
  return [...groupBy(tracePolls(run, call, giver), ({ poll }) => poll.effect.call.receiver)].flatMap(
    ([client, pollings]) => {
      const arms = pollings.map((each) => ({ steps: cycleAt(each, site), unseen: false }));
      const [[polling], [first]] = [pollings, arms];
      if (!polling || !first) return [];
      const { call: poll, entry } = polling.poll.effect;
      const cycle: Step[] = arms.length > 1 ? [{ kind: 'branch', arms, handlers: true }] : first.steps;
      return { run, call, site, polling, poll, client, single: entry.gives === 'record', cycle };
    },
  );
}

/** What holds of a consumer for being a poll loop, whatever its client. */
export const basicsOf = ({
  run,
  call,
  site,
  polling: { fn },
  cycle,
}: PollLoop): Pick<Consumer, 'site' | 'handler' | 'language' | 'run' | 'cycle' | 'ownsLoop' | 'failure'> => ({
  site,
  handler: fn.name ? fn : call,
  language: scopeAt(run, call).language,
  run,
  cycle,
  ownsLoop: true,
  failure: 'the exception reaches the poll loop, which must handle it',
});

export const callsOn = (client: Library, method: string): LibraryCall[] =>
  client.uses.filter(({ name }) => name === method);

/** Whether it polls until it is stopped, unlike a tool that reads so many records or up to an end. */
export function runsOn({ run, call, polling }: PollLoop): boolean {
  const site = polling.poll.within.findLast((step) => step.kind === 'loop')?.site;
  const loop = site && nodesAround(unitOf(run, site), site).find((node) => node === site);
  if (loop?.kind !== 'loop' && !(loop?.kind === 'each' && loop.iterable === call)) return false;
  const counts =
    loop.kind === 'loop' &&
    nodesIn([loop.test]).some((node) => node.kind === 'operator' && /^[<>]/.test(node.operator));
  return !counts && leavesOf(loop.body).every(({ guards }) => guards.some((test) => asksToStop(textOf(test))));
}
