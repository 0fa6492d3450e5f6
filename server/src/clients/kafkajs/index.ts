import { KAFKAJS_DEFAULTS, MAX_SESSION_MS } from '../../catalog/kafka';
import { MIN_SESSION_MS } from '../../catalog/settings/mistakes';

import { copyOf } from '../../program/builtins/maps';
import { waitFor } from '../../program/builtins/pending';
import type { CallExpr } from '../../program/form';
import { evaluateArguments } from '../../program/interpreter/call-expressions';
import { callValue, enter } from '../../program/interpreter/calls';
import { evaluate } from '../../program/interpreter/expressions';
import { observe } from '../../program/interpreter/reach';
import { Run } from '../../program/interpreter/run';
import { membersAround, type Scope } from '../../program/interpreter/scope';
import { Construction } from '../../program/libraries/construction';

import { definite } from '../../program/marks';
import { objectOf } from '../../program/objects/typed';
import { force, isNull, type Known, type Library, numberOf, unknown } from '../../program/values';
import { callsNamed, functionAround, nodesAround } from '../../program/walk';
import { contains } from '../../text/source';
import { SOURCES } from '../../workspace/stacks';
import { applicationAround } from '../applications';
import type { Client, Consumer, Limit, Project } from '../consumer';
import { distinct, forEachRecord, withGroupLatency, withLatency } from '../cycle';
import { commitFacts } from './commit-facts';
import { failureFacts } from './failure-facts';
import { flowFacts } from './flow-facts';
import { heartbeatRemedies } from './heartbeat';
import { addOption } from './options';
import { payloadOf } from './payload';
import type { Running } from './running';
import { settingFacts } from './setting-facts';
import { entryOf, limitIn, stringsOf, textSetting } from '../settings';

/** KafkaJS has no heartbeat timer: one message, or one batch, must be handled within the session timeout. */

/** Confluent's client copies this API, with other rules, so an unresolved consumer counts only by the manifest. */
function isKafkaJs(receiver: Known, { run, unit }: Scope): boolean {
  if (receiver.kind === 'library' && receiver.routes.some(({ type }) => type !== 'global'))
    return receiver.routes.some(({ type }) => type === 'kafkajs');
  const has = (name: string): boolean =>
    run.program.workspace.modules.library(run.program.moduleOf(unit.source.path), name) !== undefined;
  return (
    receiver.kind !== 'instance' &&
    receiver.kind !== 'map' &&
    (has('kafkajs') || unit.imports.some(({ from }) => from === 'kafkajs')) &&
    !has('@confluentinc/kafka-javascript')
  );
}

function topicsOf(receiver: Library, scope: Scope): string[] {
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

const leastSession = (heartbeatMs: number): Limit['least'] =>
  heartbeatMs < MIN_SESSION_MS
    ? { value: MIN_SESSION_MS, reason: 'by default a broker refuses less' }
    : { value: heartbeatMs + 1, reason: 'KafkaJS refuses one that is not above heartbeatInterval' };

function consumerAt(scope: Scope, call: CallExpr, project: Project): Consumer | undefined {
  const { run, language, unit } = scope;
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
  if (!isKafkaJs(receiver, scope) || (!handler && receiver.kind !== 'library')) return undefined;
  const { calls } = new Construction(() => false).add(receiver);
  const [given, client] = ['consumer', 'new'].map((made) => calls.find(({ name }) => name === made)?.args[0]);
  const config = given?.kind === 'map' ? given : copyOf(run, unknown(), site);
  const batched = !eachMessage && eachBatch !== undefined;
  const steps = run.trace(() => {
    const result = handler && callValue(handler, [payloadOf(run, site, batched)], { scope, site });
    if (result) waitFor(run, result);
  });
  const statement = nodesAround(unit, call).findLast((node) => node.kind === 'evaluate' || node.kind === 'exit');
  const declared = statement && run.program.notes(unit).latencies.get(statement);
  const cycle = withLatency(batched ? steps : forEachRecord(steps), declared, site);
  const session = limitIn(config, {
    name: 'sessionTimeout',
    fallback: KAFKAJS_DEFAULTS.sessionTimeout,
    library: 'KafkaJS',
    add: (ms) => addOption(run, config, `sessionTimeout: ${ms}`),
  });
  const option = (name: keyof typeof KAFKAJS_DEFAULTS): number =>
    numberOf(entryOf(config, name)) ?? KAFKAJS_DEFAULTS[name];
  const fn = handler?.kind === 'function' ? handler.fn : undefined;
  const running: Running = { scope, call, receiver, options, config, client, batched, fn, cycle };
  return withGroupLatency(
    {
      client: 'kafkajs',
      site,
      handler: fn ?? call,
      language,
      run,
      group: textSetting('groupId', entryOf(config, 'groupId')),
      topics: receiver.kind === 'library' ? topicsOf(receiver, scope) : [],
      addresses: client?.kind === 'map' ? entryOf(client, 'brokers') : undefined,
      fetchBytes: batched ? option('maxBytesPerPartition') : undefined,
      deadline: { ...session, max: MAX_SESSION_MS, least: leastSession(option('heartbeatInterval')) },
      cycle,
      ownsLoop: false,
      overrun: `the ${batched ? 'batch' : 'message'} is redelivered`,
      failure: 'KafkaJS retries the message, then restarts the consumer',
      heartbeats: () => heartbeatRemedies({ scope, call, fn, cycle, batched, intervalMs: option('heartbeatInterval') }),
      ...commitFacts(running),
      ...failureFacts(running),
      ...flowFacts(running),
      ...settingFacts(running),
    },
    project,
  );
}

export const kafkaJsClient: Client = {
  extensions: SOURCES.script.extensions,
  mayHold: (text) => text.includes('.run(') && /eachMessage|eachBatch|kafkajs/.test(text),
  find(unit, project): Consumer[][] {
    const application = applicationAround(unit, project);
    const found = callsNamed(unit, 'run')
      .filter(({ args }) => args.length === 1)
      .flatMap((call) =>
        observe(new Run(application), call, (scope) => ({
          seen: [consumerAt(scope, call, project) ?? []].flat(),
          value: unknown(),
        })),
      );
    return distinct(found).map((consumer) => [consumer]);
  },
};
