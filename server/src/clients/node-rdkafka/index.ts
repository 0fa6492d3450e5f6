import { RDKAFKA_PACKAGES } from '../../catalog/node-kafka';
import { mapOf } from '../../program/builtins/maps';
import type { Expr, Unit } from '../../program/form';
import { Run } from '../../program/interpreter/run';
import type { Step } from '../../program/steps';
import { isNull, unknown, type Value } from '../../program/values';
import { callsNamed } from '../../program/walk';
import { calledName, receiverOf, unitOf } from '../../program/written';
import { contains, type Site, siteKey, textOf } from '../../text/source';
import { SOURCES } from '../../workspace/stacks';
import type { Client, Consumer, Limit } from '../consumer';
import { distinct, withGroupLatency } from '../cycle';
import { skipUndecodable } from '../kafkajs/skip-undecodable';
import { librdkafkaFacts, type Wrapper } from '../librdkafka';
import { failuresIn } from '../loops/facts';
import { basicsOf, loopsAt, type PollLoop, runsOn } from '../loops/poll-loop';
import { textsWith } from '../mentions';
import { plainPausing } from '../pausing';
import { mayUse, scriptApplication } from '../scripts';
import { entryOf, limitIn, stringsOf } from '../settings';
import { clientIn, type RdClient, usesOf } from './clients';
import { afterWork, commitAt, hearsCommits, mayCall } from './commits';
import { type Listener, listenersIn, pollsAgain, takesCount } from './listeners';
import { pollsIn } from './polls';
import { membershipOf, wrapping } from './wrapping';

/** The callback API of node-rdkafka, which Confluent's client has too. */

type Own = Pick<Wrapper, 'batch' | 'pollsByItself' | 'runsOn' | 'afterWork'> & { batched?: boolean };

function topicsOf(run: Run, unit: Unit, client: RdClient): string[] {
  const options = client.made?.args[2];
  const given = client.isStream
    ? [options?.kind === 'map' ? entryOf(options, 'topics') : undefined]
    : usesOf(run, unit, client, 'subscribe').map(({ args }) => args[0]);
  return [...new Set(given.flatMap(stringsOf))];
}

const hearsDeliveries = (run: Run): boolean =>
  ['delivery-report', 'dr_cb', 'dr_msg_cb'].some((word) => textsWith(run, word, SOURCES.script.extensions).length > 0);

function factsOf(
  run: Run,
  site: Site,
  client: RdClient,
  cycle: Step[],
  own: Own,
): ReturnType<typeof librdkafkaFacts> & Pick<Consumer, 'topics' | 'membership' | 'pausing'> {
  const { config, made } = client;
  const unit = unitOf(run, site);
  const topics = topicsOf(run, unit, client);
  const wrapper: Wrapper = {
    ...wrapping(run, client.package, config),
    ...own,
    cycle,
    madeAt: made && contains(made.site, config.site) ? made.site : undefined,
    ownKeys: /_cb$/,
    assigns:
      !client.isStream && callsNamed(unit, 'subscribe').length === 0 && usesOf(run, unit, client, 'assign').length > 0,
    commitAt: (step) => commitAt(step, config, own.batched === true),
    // A callback that is told of failures does as much as a commit that throws.
    mayCall: (kind) => (kind === 'sync-commit' && hearsCommits(config)) || mayCall(run, site, kind),
    names: { commit: 'commitMessage', store: 'offsetsStore' },
  };
  return {
    ...librdkafkaFacts(wrapper),
    topics,
    membership: () => membershipOf(run, site, config, topics, made?.site),
    pausing: plainPausing(run),
  };
}

function countOf(call: Site, count: Value | undefined, run: Run): Limit {
  const name = 'the count of consume';
  const given = mapOf(run, call, { [name]: count && !isNull(count) ? count : unknown() });
  return limitIn(given, { name, fallback: 1, library: '', add: () => undefined });
}

function listenerConsumer({ use, client, site, fn, batched, cycle }: Listener): Consumer {
  const { scope, call } = use;
  const { run, unit, language } = scope;
  const polls = calledName(call) === 'consume' ? [use] : client.isStream ? [] : usesOf(run, unit, client, 'consume');
  const counted = polls.find(takesCount);
  const batch = counted && countOf(counted.call, counted.args[0], run);
  const [consumer, record] = [rootOf(receiverOf(call)), fn?.params.at(-1)];
  const isNamed = consumer && record && /^\w+(\s*:.*)?$/.test(textOf(record)) && fn && contains(call, fn);
  return {
    site,
    handler: fn ?? call,
    language,
    run,
    cycle,
    ownsLoop: false,
    failure: 'the exception is uncaught, and the message is not tried again',
    failures: {
      thrown: () => ({ kind: 'raised' }),
      deserializers: () => [],
      hearsDeliveries: () => hearsDeliveries(run),
      unparsed: (parse) => ({
        outcome: 'the exception is uncaught, which ends the process',
        advice: 'Catch it, and skip or dead-letter the message.',
        remedies: () => skipUndecodable({ fn, batched }, parse),
      }),
    },
    ...factsOf(run, site, client, cycle, {
      batch,
      batched,
      pollsByItself: !client.isStream && !counted,
      runsOn: () => !unit.source.text.includes('partition.eof') && (!counted || pollsAgain(unit)),
      afterWork: (kind) =>
        isNamed && !batched
          ? afterWork(run, fn, record.name, textOf(consumer) + (client.isStream ? '.consumer' : ''), kind)
          : undefined,
    }),
  };
}

/** What a chain of `on` calls begins with, if that is a name. */
function rootOf(expr: Expr | undefined): Expr | undefined {
  if (expr?.kind === 'call') return calledName(expr) === 'on' ? rootOf(receiverOf(expr)) : undefined;
  return expr?.kind === 'name' ? expr : undefined;
}

function loopConsumer(loop: PollLoop): Consumer[] {
  const { run, site, cycle, single, poll } = loop;
  const client = clientIn(run, loop.client, site);
  if (!client) return [];
  const batch = single ? undefined : countOf(poll.site, poll.args[0], run);
  const facts = factsOf(run, site, client, cycle, { batch, batched: !single, runsOn: () => runsOn(loop) });
  return [
    { ...basicsOf(loop), ...facts, failures: { ...failuresIn(loop), hearsDeliveries: () => hearsDeliveries(run) } },
  ];
}

export const nodeRdKafkaClient: Client = {
  extensions: SOURCES.script.extensions,
  mayHold: (text) =>
    /\.consume(Async|\b)|['"`]data['"`]|for await/.test(text) && /consumer|rdkafka|kafka-javascript/i.test(text),
  find(unit, project): Consumer[][] {
    if (!RDKAFKA_PACKAGES.some((name) => mayUse(unit, project, name))) return [];
    const application = scriptApplication(unit, project);
    const loops = pollsIn(unit)
      .flatMap(({ poll, giver }) => loopsAt(new Run(application), poll, giver))
      .flatMap(loopConsumer);
    const listeners = listenersIn(unit, () => new Run(application))
      .filter(({ site }) => !loops.some((loop) => loop.site === site))
      .map(listenerConsumer);
    const found = [...listeners, ...loops];
    // One poll that is asked for different counts is still one member, and the largest count is its risk.
    const sizeOf = ({ batch }: Consumer): number => batch?.value ?? Number.MAX_SAFE_INTEGER;
    const isOutdone = (one: Consumer): boolean =>
      found.some(
        (other) =>
          siteKey(other.site) === siteKey(one.site) &&
          other.handler === one.handler &&
          other.group.value === one.group.value &&
          String(other.topics) === String(one.topics) &&
          sizeOf(other) > sizeOf(one),
      );
    return distinct(found.filter((one) => !isOutdone(one))).map((consumer) => [withGroupLatency(consumer, project)]);
  },
};
