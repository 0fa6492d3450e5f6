import { CONFLUENT_JS } from '../../catalog/kafka';
import { copyOf } from '../../program/builtins/maps';
import { waitFor } from '../../program/builtins/pending';
import type { CallExpr, Unit } from '../../program/form';
import { evaluateArguments } from '../../program/interpreter/call-expressions';
import { callValue, enter } from '../../program/interpreter/calls';
import { evaluate } from '../../program/interpreter/expressions';
import { observe } from '../../program/interpreter/reach';
import { Run } from '../../program/interpreter/run';
import { membersAround, type Scope } from '../../program/interpreter/scope';
import { Construction } from '../../program/libraries/construction';
import { definite } from '../../program/marks';
import { objectOf } from '../../program/objects/typed';
import { force, isNull, type Known, type LibraryCall, unknown } from '../../program/values';
import { callsNamed, functionAround } from '../../program/walk';
import { contains } from '../../text/source';
import type { Consumer, Project } from '../consumer';
import { distinct, forEachRecord, withGroupLatency, withLatency } from '../cycle';
import { latencyAround, mayUse, scriptApplication } from '../scripts';
import { entryOf, stringsOf } from '../settings';
import { onlyConsumerFor } from './making';
import { payloadOf } from './payload';
import type { Running } from './running';

/** Calls of `consumer.run`, which KafkaJS and Confluent's client spell alike. */

const PACKAGES = ['kafkajs', CONFLUENT_JS] as const;

type Package = (typeof PACKAGES)[number];

export type RunCall = Running & { call: CallExpr } & Pick<Consumer, 'site' | 'handler' | 'topics'>;

/** A consumer that cannot be resolved counts only by the manifest and the file's imports. */
function packageOf(receiver: Known, { run, unit }: Scope): Package | undefined {
  if (receiver.kind === 'library' && receiver.routes.some(({ type }) => type !== 'global'))
    return PACKAGES.find((name) => receiver.routes.some(({ type }) => type === name));
  const usable = PACKAGES.filter((name) => mayUse(unit, run, name));
  const [only, another] = usable.length > 1 ? usable.filter((name) => unit.source.text.includes(name)) : usable;
  return another || receiver.kind === 'instance' || receiver.kind === 'map' ? undefined : only;
}

function topicsOf(receiver: Known, scope: Scope): string[] {
  if (receiver.kind !== 'library') return [];
  const subscriptions = (): Known[] =>
    receiver.uses.filter(({ name }) => name === 'subscribe').flatMap(({ args }) => args.slice(0, 1));
  // It may subscribe in a function of its own, such as `connect()`.
  for (const call of subscriptions().length > 0 ? [] : callsNamed(scope.unit, 'subscribe')) {
    const fn = functionAround(scope.unit, call);
    if (fn.name && (fn.owner ?? !contains(scope.frame.fn, fn)))
      enter({ kind: 'function', fn, self: fn.owner && membersAround(scope)?.self }, scope);
  }
  const topics = subscriptions().flatMap((options) =>
    options.kind === 'map' ? ['topic', 'topics'].flatMap((key) => stringsOf(entryOf(options, key))) : [],
  );
  return [...new Set(topics)];
}

function runCallAt(scope: Scope, call: CallExpr, wanted: Package): RunCall | undefined {
  const { run } = scope;
  if (call.callee.kind !== 'member') return undefined;
  const site = call.callee.nameSite;
  const receiver = objectOf(evaluate(scope, call.callee.object));
  const options = definite(evaluateArguments(scope, call)[0] ?? unknown());
  const handlerFor = (key: string): Known | undefined => {
    const entry = options.kind === 'map' ? entryOf(options, key) : undefined;
    return entry && !isNull(force(entry)) ? definite(entry) : undefined;
  };
  const [eachMessage, eachBatch] = [handlerFor('eachMessage'), handlerFor('eachBatch')];
  const handler = eachMessage ?? eachBatch;
  if (packageOf(receiver, scope) !== wanted || (!handler && receiver.kind !== 'library')) return undefined;
  const callsOf = (made: Known): LibraryCall[] => new Construction(() => false).add(made).calls;
  const isSeen = callsOf(receiver).some(({ name }) => name === 'consumer');
  const calls = callsOf(isSeen ? receiver : (onlyConsumerFor(run, scope.unit) ?? receiver));
  const [given, client] = ['consumer', 'new'].map((made) => calls.find(({ name }) => name === made)?.args[0]);
  const config = given?.kind === 'map' ? given : copyOf(run, unknown(), site);
  const batched = !eachMessage && eachBatch !== undefined;
  const steps = run.trace(() => {
    const payload = payloadOf(run, site, { batched, heartbeats: wanted === 'kafkajs' });
    if (handler) waitFor(run, callValue(handler, [payload], { scope, site }));
  });
  const cycle = withLatency(batched ? steps : forEachRecord(steps), latencyAround(scope, call), site);
  const fn = handler?.kind === 'function' ? handler.fn : undefined;
  const topics = topicsOf(receiver, scope);
  return { scope, call, receiver, options, config, client, batched, fn, cycle, site, handler: fn ?? call, topics };
}

export function consumersRunIn(
  unit: Unit,
  project: Project,
  wanted: Package,
  consumerOf: (found: RunCall) => Consumer,
): Consumer[] {
  const application = scriptApplication(unit, project);
  const found = callsNamed(unit, 'run')
    .filter(({ args }) => args.length === 1)
    .flatMap((call) =>
      observe(new Run(application), call, (scope) => ({
        seen: [runCallAt(scope, call, wanted) ?? []].flat().map((each) => withGroupLatency(consumerOf(each), project)),
        value: unknown(),
      })),
    );
  return distinct(found);
}
