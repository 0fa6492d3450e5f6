import { BOOTSTRAP_SERVERS } from '../../catalog/kafka';
import { MULTI } from '../../catalog/pipelines';
import { RECORD_AGE } from '../../catalog/settings/smallrye';
import { commaSeparated } from '../../config/spring-properties';
import { recordBatch } from '../../program/builtins/lists';
import type { FunctionDecl } from '../../program/form';
import { scopeAt } from '../../program/interpreter/modules';
import { awaitResult, stepsPerItem } from '../../program/libraries/pipelines';
import { sharedInstance } from '../../program/objects/instances';
import { methodValue } from '../../program/objects/members';
import { throughProxy } from '../../program/objects/proxies';
import { typed } from '../../program/objects/typed';
import type { Step } from '../../program/steps';
import { constant, numberOf, record, stringOf, unknown, type Value } from '../../program/values';
import type { Consumer, Limit } from '../consumer';
import { forEachRecord } from '../cycle';
import type { Membership } from '../facts/flow-facts';
import { instanceIdIn, serversFrom } from '../membership';
import { plainPausing } from '../pausing';
import { entryOf, javaLimits, limitIn, textSetting } from '../settings';
import { type ChannelSettings, settingsOf } from './channel';
import { acknowledgmentOf, commitFacts, commitStrategyOf } from './commit-facts';
import { failureFacts } from './failure-facts';
import { artifactIn } from './files';
import { settingFacts } from './setting-facts';
import { attributeOf, type Subscriber, takesPayloads, takesStream } from './subscriber';
import { threadFacts } from './threads';

/** What SmallRye does with an `@Incoming` method. */

type Declared = Pick<Subscriber, 'run' | 'environment' | 'name' | 'fn' | 'site'>;

const BATCHES = /^(List|ConsumerRecords|(Incoming)?KafkaRecordBatch)$/;

/** Quarkus turns batches on for a method that takes one, unless a list is what its deserializer makes of one record. */
function takesBatch({ params: [first] }: FunctionDecl, settings: ChannelSettings, isQuarkus: boolean): boolean {
  const { name = '' } = (first?.type?.name === 'Message' ? first.type.args[0] : first?.type) ?? {};
  if (!BATCHES.test(name)) return false;
  const { value, defaultOf } = attributeOf(settings, 'batch');
  if (!defaultOf) return value !== 'false';
  return isQuarkus && (name !== 'List' || !settings.properties.entries.has('value.deserializer'));
}

function cycleOf({ run, fn, site }: Declared, batch: boolean): Step[] {
  const { owner } = fn;
  if (!owner) return [];
  const at = { scope: scopeAt(run, site), site };
  const handle = (given: Value): Value =>
    throughProxy(
      methodValue(sharedInstance(run, owner), fn),
      fn.params.map((_, i) => (i > 0 ? unknown() : given)),
      at,
    );
  if (takesStream(fn)) {
    const { name, args: [item] = [] } = fn.params[0]?.type ?? {};
    const isOfRecords = name === 'Multi' && !BATCHES.test(item?.name ?? '') && !BATCHES.test(item?.args[0]?.name ?? '');
    const first = typed(record(), item, at.scope);
    return forEachRecord(stepsPerItem(at, MULTI, first, (stream) => (isOfRecords ? handle(stream) : unknown())));
  }
  // The next record waits for the future that it returns.
  const steps = run.trace(() => awaitResult(at, () => handle(batch ? recordBatch() : record())));
  return batch ? steps : forEachRecord(steps);
}

/** Only the throttled strategy minds how long a record goes unacknowledged. */
function recordAgeOf(subscriber: Subscriber): Limit | undefined {
  const { attributes } = subscriber;
  const strategy = commitStrategyOf(subscriber);
  const isOff = (numberOf(entryOf(attributes, RECORD_AGE.key)) ?? 1) <= 0;
  const acknowledgment = acknowledgmentOf(subscriber.fn);
  // A stream of payloads is acknowledged as it is read.
  const isAcknowledgedFirst = acknowledgment ? acknowledgment === 'PRE_PROCESSING' : takesPayloads(subscriber.fn);
  if (isOff || isAcknowledgedFirst || (strategy.value ?? 'throttled') !== 'throttled') return undefined;
  const limit = limitIn(attributes, {
    name: RECORD_AGE.key,
    fallback: RECORD_AGE.default,
    library: 'SmallRye',
    add: (value) => attributes.configure?.(RECORD_AGE.key, String(value)),
  });
  return {
    ...limit,
    value: strategy.value === undefined ? undefined : limit.value,
    assumed: limit.assumed ?? strategy.assumed,
    override: (value) => attributes.configure?.(RECORD_AGE.key, String(value)),
  };
}

/** By default that is its artifact's. */
function applicationName({ run: { program, application }, environment }: Declared): Value | undefined {
  const { name: artifact, source } = artifactIn(program.workspace, application.modules[0]?.folder ?? '') ?? {};
  const site = source && { source, start: 0, end: 0 };
  const usual: Value | undefined =
    artifact && site && !artifact.includes('$') ? { ...constant(artifact, site), derived: true } : undefined;
  return environment.get('quarkus.application.name') ?? (environment.remote ? undefined : usual);
}

function topicsOf(subscriber: Subscriber): string[] {
  const { attributes, name } = subscriber;
  const given = entryOf(attributes, 'topics') ?? entryOf(attributes, 'topic');
  const names = attributeOf(subscriber, 'pattern').value === 'true' ? undefined : given ? stringOf(given) : name;
  return commaSeparated(names);
}

function membershipOf({ run, fn, name, properties, attributes }: Subscriber): Membership {
  const conditions = fn.owner?.annotations.filter((each) => /^(If|Unless|LookupIf|LookupUnless)/.test(each.name)) ?? [];
  return {
    // With `broadcast`, several methods share one consumer.
    joins: attributes.entries.has('broadcast')
      ? undefined
      : attributes.entries.has('assign-seek')
        ? 'assigns'
        : 'subscribes',
    showsAllTopics: false,
    instanceId: instanceIdIn(properties, () => false),
    serversFrom: properties.entries.has(BOOTSTRAP_SERVERS)
      ? serversFrom(run, { ...properties, holder: name })
      : 'default',
    onDemand: conditions.length > 0 || properties.entries.has('initially-paused'),
    programs: () => [],
    regroup: (id) => properties.configure?.('group.id', id),
  };
}

export function consumerOf(declared: Declared, libraries: readonly string[]): Consumer {
  const { run, environment, name, fn, site } = declared;
  const isQuarkus = libraries.some((each) => each.startsWith('quarkus-')) || environment.under('quarkus').size > 0;
  const settings = settingsOf(run, environment, name, site, isQuarkus);
  const { properties } = settings;
  const batch = takesBatch(fn, settings, isQuarkus);
  const group = entryOf(properties, 'group.id') ?? (isQuarkus ? applicationName(declared) : undefined);
  const subscriber: Subscriber = { ...declared, ...settings, group, batch, cycle: cycleOf(declared, batch) };
  const poll = javaLimits(run, properties);
  return {
    client: 'quarkus',
    site,
    handler: fn,
    language: scopeAt(run, site).language,
    run,
    dormant: attributeOf(settings, 'enabled').value === 'false' ? 'property' : undefined,
    group: textSetting('group.id', group),
    topics: topicsOf(subscriber),
    addresses: entryOf(properties, BOOTSTRAP_SERVERS),
    batch: batch ? poll.batch : undefined,
    deadline: recordAgeOf(subscriber),
    noDeadline: "is polled by another thread, with no limit on a record's age",
    polledApart: poll,
    cycle: subscriber.cycle,
    ownsLoop: false,
    ...threadFacts(subscriber, isQuarkus),
    overrun: 'the channel stays down until a restart, which gets the same records',
    membership: () => membershipOf(subscriber),
    pausing: plainPausing(run),
    ...commitFacts(subscriber, isQuarkus),
    ...failureFacts(subscriber),
    ...settingFacts(subscriber),
  };
}
