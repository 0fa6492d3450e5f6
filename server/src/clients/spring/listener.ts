import { BOOTSTRAP_SERVERS, DEFAULT_RETRIES_SINCE } from '../../catalog/kafka';
import { recordBatch } from '../../program/builtins/lists';
import type { FunctionDecl, Variable } from '../../program/form';
import { scopeAt } from '../../program/interpreter/modules';
import type { Run } from '../../program/interpreter/run';
import { marksOf } from '../../program/marks';
import { callMethod } from '../../program/objects/members';
import { throughProxy } from '../../program/objects/proxies';
import { recordPart } from '../../program/records/parts';
import type { Step } from '../../program/steps';
import { type CallSite, force, record, stringOf, unknown, type Value } from '../../program/values';
import { simpleName } from '../../text/names';
import { textOf } from '../../text/source';

import { commitsIn, overrunAfter, REDELIVERED } from '../commits';
import type { Consumer } from '../consumer';
import { forEachRecord } from '../cycle';
import { entryOf, javaLimits, textSetting } from '../settings';
import { annotated } from './annotations';
import { backOffOf } from './back-off';
import type { Container } from './container';
import { deadLetterRemedy } from './dead-letter';
import type { Environment } from './environment';
import { springSince } from './factories';
import { commitFacts } from './commit-facts';
import { failureFacts } from './failure-facts';
import { flowFacts } from './flow-facts';
import { meterFacts } from './meter-facts';
import { settingFacts } from './setting-facts';
import type { Listener, Listening } from './listening';
import { retryTiers } from './retry-tiers';
import { stopFacts } from './stop-facts';
import { neverSuspends } from './suspending';

/** What a container does with a listener's methods, however they were given to it. */

const COLLECTIONS = /^(List|Collection|Set|Iterable|ConsumerRecords|\[\])$/;
const NOT_DATA = /^(Acknowledgment|Consumer|KafkaConsumer)$/;

const typeName = ({ type }: Variable): string => simpleName(type?.name ?? '');

const holdsMany = (param: Variable): boolean =>
  COLLECTIONS.test(typeName(param) === 'Message' ? simpleName(param.type?.args[0]?.name ?? '') : typeName(param));

/** Where the container does not say, the signature does. A list of payloads may also be one record's. */
function takesBatch({ params }: FunctionDecl, declared: boolean | undefined): boolean {
  const data = params.find((param) => !NOT_DATA.test(typeName(param)) && !annotated(param, 'Header', 'Headers'));
  if (declared === true || !data || !holdsMany(data)) return declared === true;
  const item = simpleName(data.type?.args[0]?.name ?? '');
  return declared === undefined || typeName(data) === 'ConsumerRecords' || /^(ConsumerRecord|Message)$/.test(item);
}

function argumentsFor({ params }: FunctionDecl, batch: boolean, { ackMode }: Container): Value[] {
  return params.map((param, i) => {
    if (typeName(param) === 'Acknowledgment' && ackMode?.startsWith('MANUAL')) return { ...unknown(), present: true };
    if (NOT_DATA.test(typeName(param))) return unknown();
    const header = annotated(param, 'Header');
    const part = header && !holdsMany(param) && /\b(RECEIVED_TOPIC|OFFSET)\b/.exec(textOf(header))?.[1];
    if (part) return { ...recordPart(part === 'OFFSET' ? 'offset' : 'topic', param), marks: { record: true } };
    return batch && (holdsMany(param) || (!param.type && i === 0)) ? recordBatch() : record();
  });
}

function overrunOf(cycle: Step[], batch: boolean, { ackMode, properties }: Container): string {
  const immediate = ackMode === 'MANUALIMMEDIATE';
  // In the other modes, acknowledgements wait for the end of the poll.
  const byListener = overrunAfter(commitsIn(cycle).filter(({ covers }) => immediate || covers !== 'acknowledgement'));
  if (byListener) return byListener;
  if (batch) return 'the batch runs again';
  if (ackMode === undefined || immediate) return REDELIVERED.uncommitted;
  const commitsItself = stringOf(entryOf(properties, 'enable.auto.commit'))?.trim() === 'true';
  return ackMode === 'RECORD' && !commitsItself ? REDELIVERED.record : REDELIVERED.batch;
}

function failureOf(run: Run, { container, hasRetryTopics }: Listener, batch: boolean): string {
  if (hasRetryTopics) return 'the record goes to the retry topic';
  if (container.errorHandler !== 'default') return "the container's error handler gets the record";
  const when = springSince(run, DEFAULT_RETRIES_SINCE) ? 'after 10 failures' : 'at its first failure';
  return `Spring skips the ${batch ? 'batch' : 'record'} ${when}`;
}

/** Whether the container's filter asks a store about each record. */
function dropsSeenRecords({ filter }: Container, at: CallSite): boolean {
  let answer: Value = unknown();
  if (filter) at.scope.run.trace(() => (answer = callMethod(filter, 'filter', [unknown({ record: true })], at)));
  return marksOf([force(answer)]).lookup !== undefined;
}

export function consumerOf(run: Run, environment: Environment, given: Listener): Consumer {
  const { site, handlers } = given;
  // The container acknowledges a suspending listener's record when that ends. What its failure does varies by version.
  const suspends = handlers.some(({ fn }) => fn.suspending);
  const listener = suspends
    ? { ...given, container: { ...given.container, ackMode: undefined, asyncAcks: undefined, errorHandler: unknown() } }
    : given;
  const { container } = listener;
  const scope = scopeAt(run, site);
  const batch = handlers.some(({ fn }) => takesBatch(fn, container.batch));
  const arms = handlers.map((handler) => ({
    steps: run.trace(() => throughProxy(handler, argumentsFor(handler.fn, batch, container), { scope, site })),
    unseen: false,
  }));
  const handled: Step[] = arms.length > 1 ? [{ kind: 'branch', arms, handlers: true }] : (arms[0]?.steps ?? []);
  const steps: Step[] = dropsSeenRecords(container, { scope, site })
    ? [{ kind: 'branch', arms: [{ steps: handled, unseen: true }] }]
    : handled;
  const leavesThread = suspends && !handlers.every(({ fn }) => !fn.suspending || neverSuspends(run, fn, steps));
  const called: Step[] = leavesThread ? [{ kind: 'spawn', body: steps, by: { scope, site } }] : steps;
  const cycle = batch ? called : forEachRecord(called);
  const limits = javaLimits(run, container.properties);
  const skips = container.errorHandler === 'default' && !listener.hasRetryTopics;
  const listening: Listening = { ...listener, run, environment, batch, cycle };
  const group = textSetting('group.id', listener.group ?? container.group ?? entryOf(container.properties, 'group.id'));
  return {
    client: 'spring-kafka',
    site,
    handler: handlers.length === 1 && handlers[0] ? handlers[0].fn : site,
    language: scope.language,
    run,
    group,
    topics: listener.topics,
    addresses: entryOf(container.properties, BOOTSTRAP_SERVERS),
    batch: limits.batch,
    deadline: listener.assigned ? undefined : limits.deadline,
    cycle,
    ownsLoop: false,
    overrun: overrunOf(cycle, batch, container),
    failure: failureOf(run, listener, batch),
    backOff: listener.hasRetryTopics ? undefined : backOffOf(run, container, batch),
    deadLetter: () => (skips ? deadLetterRemedy(run, environment, container, site) : undefined),
    refactorings: () => retryTiers(listening),
    ...commitFacts(listening),
    ...failureFacts(listening),
    ...flowFacts(listening),
    ...meterFacts(listening, group.value),
    ...settingFacts(listening),
    ...stopFacts(listening),
  };
}
