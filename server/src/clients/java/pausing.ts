import type { CallExpr, Expr, Stmt, StmtOf } from '../../program/form';
import { scopeAt } from '../../program/interpreter/modules';
import { writtenCall } from '../../program/values';
import { functionAround, functionsOf, nameOf, type Node, nodesAround, nodesIn } from '../../program/walk';
import { calledName, holderOf, receiverOf, unitOf, variableAt } from '../../program/written';
import { insert, replace } from '../../text/edit';
import { contains, type Site, textOf } from '../../text/source';
import type { Remedy } from '../consumer';
import type { Pausing } from '../facts/flow-facts';
import { blockAround, isPartOfStopping, statementOf, usesNamed } from '../pausing';
import type { Loop } from './loop';

/** A poll loop's pauses. */

type If = StmtOf<'if'>;

const loopOf = ({ run, call }: Loop): StmtOf<'loop'> | undefined =>
  nodesAround(unitOf(run, call), call).findLast((node): node is StmtOf<'loop'> => node.kind === 'loop');

const holds = (block: readonly Stmt[], site: Site): boolean => block.some((statement) => contains(statement, site));

const skipsRest = (block: readonly Stmt[]): boolean =>
  block.some((statement) => statement.kind === 'exit' && statement.how === 'continue');

/** Whether a call pauses all that the consumer has. */
export function pausesAll({ run }: Pick<Loop, 'run'>, { args: [partitions] }: CallExpr): boolean {
  const given = variableAt(run, partitions)?.init ?? partitions;
  return given !== undefined && calledName(given) === 'assignment';
}

/** Whether a site is reached only with records, by `if (records.isEmpty()) continue` or its opposite. */
function needsRecords(loop: Loop, site: Site): boolean {
  const records = holderOf(loop.run, loop.call)?.name;
  const body = loopOf(loop)?.body ?? [];
  return nodesIn(body, false).some((node) => {
    if (node.kind !== 'if' || !records) return false;
    const test = textOf(node.test).replace(/\s/g, '');
    const isEmpty = [`${records}.isEmpty()`, `${records}.count()==0`].includes(test);
    const hasSome = [`!${records}.isEmpty()`, `${records}.count()>0`].includes(test);
    const follows = skipsRest(node.then) && site.start >= node.end && holds(body, site);
    return (hasSome && holds(node.then, site)) || (isEmpty && (holds(node.otherwise, site) || follows));
  });
}

/** The flags that are set beside a pause, and the consumer's own. */
const flagsOf = ({ run }: Loop, pause: Site): string[] => [
  'paused',
  ...nodesIn(blockAround(run, pause)).flatMap((node) => {
    const target = node.kind === 'assign' ? node.target : calledName(node) === 'set' ? receiverOf(node) : undefined;
    const value = node.kind === 'assign' ? node.value : node.kind === 'call' ? node.args[0] : undefined;
    const isFlag = value?.kind === 'literal' && typeof value.value === 'boolean';
    return (isFlag ? target && nameOf(target) : undefined) ?? [];
  }),
];

function skipsPoll(loop: Loop, pause: Site): Site | undefined {
  const { run, call } = loop;
  const flags = flagsOf(loop, pause);
  const asksIfPaused = (test: Expr | undefined): boolean =>
    nodesIn([test]).some((node) => 'name' in node && flags.includes(node.name));
  const pollers = functionsOf(unitOf(run, call)).filter((fn) => fn.name && textOf(fn).includes('.poll('));
  const polls = (node: Node): boolean => ['poll', ...pollers.map(({ name }) => name)].includes(calledName(node));
  const isIdle = (block: Stmt[]): boolean => !nodesIn(block).some(polls);
  const isOnlyPoll = nodesIn(loopOf(loop)?.body ?? []).filter(polls).length === 1;
  const skips = (node: If, arm: Stmt[], other: Stmt[]): boolean =>
    ((holds(other, call) && isOnlyPoll) || (node.end <= call.start && skipsRest(arm))) &&
    (holds(arm, pause) || asksIfPaused(node.test)) &&
    isIdle(arm) &&
    !arm.some((statement) => statement.kind === 'exit' && statement.how !== 'continue');
  return nodesIn(loopOf(loop)?.body ?? [], false).find((node) =>
    node.kind === 'if'
      ? skips(node, node.then, node.otherwise) || skips(node, node.otherwise, node.then)
      : node.kind === 'loop' && asksIfPaused(node.test) && isIdle(node.body),
  );
}

/** The `if` without an `else` that each pass of the loop comes to, and whose block holds the pause. */
function guardOf(loop: Loop, pause: CallExpr): If | undefined {
  const statement = statementOf(loop.run, pause);
  const body = loopOf(loop)?.body ?? [];
  const guard = body.find((each): each is If => each.kind === 'if' && !!statement && each.then.includes(statement));
  const isPlain = guard?.otherwise.length === 0 && textOf(guard).endsWith('}') && pausesAll(loop, pause);
  return isPlain && !needsRecords(loop, guard) ? guard : undefined;
}

function elseResume({ run }: Loop, guard: If, pause: CallExpr): string {
  const consumer = textOf(receiverOf(pause) ?? pause);
  const margin = guard.source.indentAt(guard.start);
  const lines = scopeAt(run, guard).language.writer.indent(guard.source, [
    `\t${consumer}.resume(${consumer}.paused());`,
    '}',
  ]);
  return ` else {\n${lines.map((line) => margin + line).join('\n')}`;
}

function addResume(loop: Loop, pause: CallExpr): Remedy[] {
  const guard = guardOf(loop, pause);
  // Where the block changes what its test asks, the `else` would undo the pause at the next pass.
  const flags = flagsOf(loop, pause);
  if (!guard || nodesIn([guard.test]).some((node) => 'name' in node && flags.includes(node.name))) return [];
  const edits = [insert(guard.source, guard.end, elseResume(loop, guard, pause))];
  return [{ title: 'Resume once the condition has passed', keepsBehaviour: false, edits }];
}

/** `if (c) { pause; while (c) sleep; resume; }` needs no wait of its own: the poll is one. */
function keepPolling(loop: Loop, pause: CallExpr, wait: Site): Remedy[] {
  const guard = guardOf(loop, pause);
  const [paused, idle, resumed] = guard?.then.slice(-3) ?? [];
  if (!guard || !paused || idle?.kind !== 'loop' || !idle.test || resumed?.kind !== 'evaluate') return [];
  const fn = functionAround(unitOf(loop.run, guard), guard);
  const isCaught = nodesIn(fn.body ?? []).some(
    (node) =>
      node.kind === 'try' &&
      contains(node, guard) &&
      node.catches.some((each) => textOf(each).includes('InterruptedException')),
  );
  const onlySleeps = nodesIn(idle.body).every((node) =>
    /^(sleep|interrupt|currentThread|printStackTrace|of\w+|)$/.test(calledName(node)),
  );
  const isSame = textOf(idle.test) === textOf(guard.test) && calledName(resumed.value) === 'resume';
  if (!contains(paused, pause) || !contains(idle, wait) || !isSame || !onlySleeps || isCaught) return [];
  const edits = [
    replace({ ...idle, start: paused.end, end: resumed.end }, ''),
    insert(guard.source, guard.end, elseResume(loop, guard, pause)),
  ];
  return [{ title: 'Keep polling while paused, and resume from the loop', keepsBehaviour: false, edits }];
}

/** A file that makes a consumer of its own and polls it resumes that one. */
const hasOwnLoop = (text: string): boolean => text.includes('new KafkaConsumer') && text.includes('.poll(');

export function pausingOf(loop: Loop): Pausing {
  const { run, call, polling, client } = loop;
  const pass = polling.poll.within.findLast((step) => step.kind === 'loop')?.body;
  const mayResume = (text: string): boolean =>
    [call, client.madeBy?.site].some((site) => site?.source.text === text) ||
    (/[cC]onsumer/.test(text) && !hasOwnLoop(text));
  return {
    pass,
    pauseAt(site) {
      const pause = writtenCall(site);
      // A reader of a fixed range pauses each partition that it has finished.
      const readsRange = /(end|stop(ping)?)Offset/i.test(site.source.text);
      if (!pause || !pass || (readsRange && !pausesAll(loop, pause)) || isPartOfStopping(run, pause)) return undefined;
      return {
        total: pausesAll(loop, pause),
        resumes: () => usesNamed(run, pause, ['resume'], mayResume),
        needsRecords: (at) => needsRecords(loop, at),
        skipsPoll: () => skipsPoll(loop, pause),
        addResume: () => addResume(loop, pause),
        keepPolling: (wait) => keepPolling(loop, pause, wait),
      };
    },
  };
}
