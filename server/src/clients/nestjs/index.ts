import { NEST_DEFAULTS } from '../../catalog/nest';
import { UNSEEN } from '../../program/builtins/maps';
import { Run } from '../../program/interpreter/run';
import { force, type MapValue, unknown } from '../../program/values';
import { typesOf } from '../../program/walk';
import { groupBy } from '../../text/group';
import { lazily } from '../../text/once';
import { siteKey } from '../../text/source';
import { SOURCES } from '../../workspace/stacks';
import { applicationAround } from '../applications';
import type { Client, Consumer, Setting } from '../consumer';
import { withGroupLatency } from '../cycle';
import type { Membership } from '../facts/flow-facts';
import { commitFacts } from '../kafkajs/commit-facts';
import { basicsOf, optionIn, sessionFacts } from '../kafkajs/consumer';
import type { Given } from '../kafkajs/ignored-options';
import { pausingOf } from '../kafkajs/pausing';
import type { Running } from '../kafkajs/running';
import { settingFacts } from '../kafkajs/setting-facts';
import { entryOf, textSetting } from '../settings';
import { failureFacts } from './failure-facts';
import { nestFramework } from './framework';
import { cycleOf, type Handler, handlersOf } from './handlers';
import { heartbeatRemedies } from './heartbeat';
import { sectionOf, type Server, serversAround, serversOf, unseenServer } from './servers';

/** Nest runs all of a server's handlers from the `eachMessage` of one KafkaJS consumer. */

function groupOf(options: MapValue, consumer: MapValue): Setting<string> {
  const [id, postfix] = (['groupId', 'postfixId'] as const).map((name): Setting<string> => {
    const map = name === 'groupId' ? consumer : options;
    const entry = entryOf(map, name);
    if (entry) return textSetting(name, force(entry));
    const isHidden = name === 'groupId' && map.openedAt;
    return {
      name,
      value: isHidden ? undefined : NEST_DEFAULTS[name],
      defaultOf: 'NestJS',
      assumed: map.openedAt && UNSEEN,
    };
  });
  const value = id?.value && postfix?.value !== undefined ? id.value + postfix.value : undefined;
  return { ...id, name: 'groupId', value, assumed: id?.assumed ?? postfix?.assumed };
}

/** A server is one member, for which its first handler speaks. */
function membershipOf({ scope: { run }, call, controllers }: Server, { fn }: Handler): Membership {
  const { types, isWhole } = controllers();
  const all = [...types]
    .flatMap((type) => handlersOf(run, type))
    .filter(({ transport = 'KAFKA' }) => transport === 'KAFKA');
  return {
    joins: all[0]?.fn === fn ? 'subscribes' : undefined,
    topics: [...new Set(all.flatMap(({ topics }) => topics))],
    showsAllTopics: isWhole && all.every(({ topics }) => topics.length > 0),
    needsOneSubscription: 'KafkaJS’s group leader shares out only its own topics, among all members',
    serversFrom: siteKey(call),
    programs: () => [call.source.path],
  };
}

function consumerOf(server: Server, handler: Handler, cycle: Consumer['cycle']): Consumer {
  const { scope, call } = server;
  const { run } = scope;
  const { fn, pattern, topics } = handler;
  const section = (name: string): MapValue => sectionOf(run, server.options, name);
  const [client, config, options] = [section('client'), section('consumer'), section('run')];
  const given: Given[] = [
    { method: 'Kafka', options: client, call },
    { method: 'consumer', options: config, call },
    { method: 'subscribe', options: section('subscribe'), call },
    { method: 'run', options, call },
  ];
  const running: Running = { scope, call, receiver: unknown(), options, config, client, batched: false, fn, cycle };
  return {
    client: 'nestjs',
    site: pattern.nameSite,
    handler: fn,
    group: groupOf(server.options, config),
    topics,
    heartbeats: () => heartbeatRemedies(run, fn, optionIn(config, 'heartbeatInterval')),
    membership: lazily(() => membershipOf(server, handler)),
    pausing: pausingOf(running),
    ...basicsOf(running),
    ...sessionFacts(running),
    ...commitFacts(running),
    ...failureFacts(running, handler),
    ...settingFacts(running, given),
  };
}

const othersAmong = (servers: Server[]): string[] =>
  servers.map((server) => server.transport ?? '').filter((each) => !/^(KAFKA|GRPC)$/.test(each));

/** Kafka's server subscribes for a request's handler too, but TCP is for requests, so they may all come by that. */
const mayComeByTcp = ({ transport, pattern, controller }: Handler, servers: Server[]): boolean =>
  !transport && othersAmong(servers).length > 0 && !/Event/.test(pattern.name) && !/kafka/i.test(controller.name);

/** Nest binds a handler to every transport, but beside another broker its messages may all come by that. */
function kafkaServersFor(run: Run, { transport, pattern, controller }: Handler, servers: Server[]): Server[] {
  const kafka = servers.filter((server) => server.transport === 'KAFKA');
  if (transport === 'KAFKA') {
    const mayBeUnseen = servers.length === 0 || servers.some((server) => !server.transport);
    return kafka.length === 0 && mayBeUnseen ? [unseenServer(run, pattern)] : kafka;
  }
  return !transport && (othersAmong(servers).every((each) => each === 'TCP') || /kafka/i.test(controller.name))
    ? kafka
    : [];
}

export const nestClient: Client = {
  extensions: SOURCES.script.extensions,
  mayHold: (text) =>
    /@[\w.]*(Event|Message)Pattern\b/.test(text) ||
    // A decorator of the project's may stand for either.
    (text.includes('@Controller(') && /kafka|topic|@Payload|@\w*(Pattern|Event|Consume|Subscribe)/i.test(text)),
  find(unit, project): Consumer[][] {
    const run = new Run({ ...applicationAround(unit, project), home: unit.source.path, framework: nestFramework });
    const all = lazily(() => serversAround(run, unit.main));
    return typesOf(unit)
      .flatMap((type) => handlersOf(run, type))
      .flatMap((handler) => {
        const servers = serversOf(all(), handler.controller);
        const cycle = lazily((): Consumer['cycle'] =>
          mayComeByTcp(handler, servers)
            ? [{ kind: 'unresolved', name: handler.fn.name, site: handler.fn.nameSite }]
            : cycleOf(run, handler),
        );
        const found = kafkaServersFor(run, handler, servers).map((server) => consumerOf(server, handler, cycle()));
        const alike = groupBy(found, ({ group, deadline }) => JSON.stringify([group.value, deadline?.value]));
        return [...alike.values()].map((each) => each.slice(0, 1).map((one) => withGroupLatency(one, project)));
      });
  },
};
