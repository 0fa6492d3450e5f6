import WORKER_POOL from '../../../../patterns/worker-pool/WorkerPool.java?raw';
import type { Expr, Stmt, StmtOf, Variable } from '../../../program/form';
import { declaredLibrary } from '../../../program/interpreter/run';
import { effectsIn } from '../../../program/steps';
import { constantOf } from '../../../program/values';
import { callsNamed, functionAround, nodesAround, nodesIn } from '../../../program/walk';
import { type Edit, replace } from '../../../text/edit';
import { simpleName } from '../../../text/names';
import { contains, type Site, textOf } from '../../../text/source';
import { atLeast } from '../../../workspace/versions';
import type { Remedy } from '../../consumer';
import { addProperty, entryOf } from '../../settings';
import { pollsIn } from '../polls';
import { batchOf, commitsBatch, handlerIn, statementsFor } from './batch';
import { calls, exitsFrom, handsOff, isReassignedLocal, otherUses, type Shape, standsAlone } from './shape';
import { canRunOnWorkers } from './sharing';
import { freeName, indented, linesAt, remove, rewrite, withClass, withComments } from './writing';

const AUTO_COMMIT = 'enable.auto.commit';
/** The first kafka-clients with `onPartitionsLost`. */
const SINCE = '2.4';
/** The pool commits and resumes between polls, so they must be short. */
const LONGEST_POLL_MS = 1000;
/** A catch of any other type may be for a checked exception of the handler's, and would no longer compile. */
const STILL_CAUGHT = /^(Throwable|(Runtime|Kafka|Wakeup|CommitFailed)?Exception)$/;

type Handler = StmtOf<'each'> | Expr;

/** The commits after the loop, each on a line of its own in a `catch` or `finally`. The pool's `close` does their work. */
const lastCommits = (shape: Shape): Stmt[] =>
  shape.tries
    .flatMap((each) => [...each.catches.flatMap(({ body }) => body), ...each.finally])
    .filter((each) => commitsBatch(shape, each) && textOf(each.source.lineAt(each.start)).trim() === textOf(each));

/** The handler of a loop that does nothing but poll, handle each record, and perhaps commit. */
function plainHandler(shape: Shape): Handler | undefined {
  const batch = batchOf(shape);
  const [first, ...rest] = statementsFor(shape).filter((each) => each.kind !== 'declare' || each.variable !== batch);
  const handler = first && handlerIn(shape, first);
  if (!handler || !rest.every((each) => commitsBatch(shape, each))) return undefined;
  const code = handler.kind === 'each' ? handler.body : [handler];
  const usesBatch = nodesIn(code).some((node) => node.kind === 'name' && node.name === batch?.name);
  // Any other commit would cover records that are still in the pool.
  const commits = [
    ...['commitSync', 'commitAsync'].flatMap((name) => callsNamed(shape.unit, name)),
    ...effectsIn(shape.cycle).flatMap(({ effect }) => (effect.entry.kind === 'commit' ? effect.call.site : [])),
  ];
  const isPlain =
    !usesBatch &&
    commits.every((commit) => [...rest, ...lastCommits(shape)].some((each) => contains(each, commit))) &&
    exitsFrom(code).every((exit) => /^continue\s*;/.test(textOf(exit)));
  return isPlain && canRunOnWorkers(shape, handler) ? handler : undefined;
}

/** The statement that subscribes without a listener, if it can move down to the loop. */
function subscriptionOf(shape: Shape): { statement: StmtOf<'evaluate'>; topics: Expr } | undefined {
  const { unit, fn, loop } = shape;
  const nodes = nodesIn(fn.body ?? []);
  const statement = nodes.find((node) => node.kind === 'evaluate' && calls(shape, node, 'subscribe'));
  if (statement?.kind !== 'evaluate' || callsNamed(unit, 'subscribe').length > 1) return undefined;
  const [topics, listener] = calls(shape, statement, 'subscribe')?.args ?? [];
  const between = nodes.filter(({ start, end }) => start >= statement.end && end <= loop.start);
  const isMovable =
    statement.end < loop.start &&
    standsAlone(unit, statement) &&
    nodesAround(unit, statement).every((node) => node === statement || contains(node, loop)) &&
    otherUses(shape, between, 'wakeup').length === 0 &&
    !nodesIn([topics]).some((node) => node.kind === 'name' && isReassignedLocal(shape, node.name));
  return topics && !listener && isMovable ? { statement, topics } : undefined;
}

/** The edits that turn auto-commit off, where no other consumer can have these settings. */
function withoutAutoCommit({ run, unit, fn, properties }: Shape): Edit[] | undefined {
  const entry = entryOf(properties, AUTO_COMMIT);
  const known = constantOf(entry);
  if (known && !known.assumed && String(known.value).trim().toLowerCase() === 'false') return [];
  const site = entry ? known?.site : properties.lastPut;
  if (site?.source !== unit.source || properties.openedAt || properties.configure || pollsIn(unit).length > 1)
    return undefined;
  const holder = functionAround(unit, site);
  if (holder !== fn && !holder.private && holder.kind !== 'constructor') return undefined;
  if (!entry) return addProperty(run, properties, AUTO_COMMIT, 'false');
  const isLiteral = /^"?true"?$/.test(textOf(site)) && !known?.assumed && !known?.readAs;
  return isLiteral ? [replace(site, textOf(site).replace('true', 'false'))] : undefined;
}

/** The `<K, V>` that a record or a batch is declared with. */
const typeArgumentsOf = (variable: Variable | undefined): string | undefined =>
  variable && /^[^<=]*ConsumerRecords?\s*(<[^?=]*>)/.exec(textOf(variable))?.[1];

/** The handler as a lambda or a method reference. */
function functionFor(handler: Handler): string[] {
  if (handler.kind !== 'each') return linesAt(handler);
  const { source, variable, iterable, body, end } = handler;
  const start = iterable.end + source.text.slice(iterable.end).indexOf(')') + 1;
  const returns = exitsFrom(body).map((exit) => replace(exit, 'return;'));
  const code = linesAt({ source, start, end }, returns);
  if (/^\s*\{/.test(source.text.slice(start, end)))
    return `${variable.name} -> ${code.join('\n').trimStart()}`.split('\n');
  return [`${variable.name} -> {`, ...indented(code.map((line) => line.trim()).filter(Boolean)), '}'];
}

export function handToWorkerPool(shape: Shape): Remedy | undefined {
  const { run, unit, writer, loop, call, consumer, tries, timeoutMs } = shape;
  const handler = plainHandler(shape);
  const subscription = handler && subscriptionOf(shape);
  const caught = tries.flatMap(({ catches }) => catches.flatMap(({ types }) => types));
  if (
    !subscription ||
    !loop.test ||
    handsOff(shape) ||
    !caught.every(({ name }) => STILL_CAUGHT.test(simpleName(name)))
  )
    return undefined;
  const types = typeArgumentsOf(batchOf(shape)) ?? (handler.kind === 'each' && typeArgumentsOf(handler.variable));
  const pollsOften = timeoutMs !== undefined && timeoutMs <= LONGEST_POLL_MS;
  const imports = writer.addImports(unit, pollsOften ? [] : ['java.time.Duration']);
  const [settings, added] = [withoutAutoCommit(shape), withClass(shape, 'WorkerPool', WORKER_POOL)];
  const version = declaredLibrary(run.application, 'kafka-clients')?.version;
  if (!types || !imports || !settings || !added || !atLeast(version, SINCE)) return undefined;

  const [pool, work] = [freeName(shape, 'pool'), freeName(shape, 'handler')];
  const poll = pollsOften ? linesAt(call).join('\n') : `${textOf(consumer)}.poll(Duration.ofMillis(100))`;
  const comments = unit.comments.filter(
    (each) => contains(loop, each) && !contains(handler, each) && !contains(call, each),
  );
  const [subscribing, whole] = [withComments(shape, subscription.statement), withComments(shape, loop)];
  const above = (site: Site, statement: Site): string[] => linesAt({ ...site, end: statement.start }).slice(0, -1);
  const pooled = [
    `WorkerPool.Handler${types} ${work} = ${functionFor(handler).join('\n')};`,
    `try (WorkerPool${types} ${pool} = new WorkerPool<>(${textOf(consumer)}, 8, 1000, ${work})) {`,
    ...indented(above(subscribing, subscription.statement)),
    `\t${textOf(consumer)}.subscribe(${linesAt(subscription.topics).join('\n\t')}, ${pool});`,
    ...indented(above(whole, loop)),
    `\twhile (${linesAt(loop.test).join('\n\t')}) {`,
    ...indented(indented([...comments.flatMap((each) => linesAt(each)), ...`${pool}.submit(${poll});`.split('\n')])),
    '\t}',
    '}',
  ];
  const dropped = lastCommits(shape).map((commit) =>
    replace(withComments(shape, commit), writer.comment('The pool has committed what was finished.')),
  );
  return {
    title: 'Hand the records to a bounded worker pool (their handler must be thread-safe)',
    keepsBehaviour: false,
    edits: [
      ...imports,
      ...settings,
      ...dropped,
      remove(subscribing),
      rewrite(shape, whole, pooled.join('\n').split('\n')),
      ...added,
    ],
  };
}
