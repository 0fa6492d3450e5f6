import { isAside } from '../../catalog/work';
import { declaredLibrary } from '../../program/interpreter/run';
import { Construction } from '../../program/libraries/construction';
import { definite } from '../../program/marks';
import { offsetIn } from '../../program/records/parts';
import type { Step } from '../../program/steps';
import { force, type LibraryCall, type MapValue, unknown, type Value, writtenCall } from '../../program/values';
import { functionAround, nodesIn } from '../../program/walk';
import { unitOf } from '../../program/written';
import { insert } from '../../text/edit';
import { contains, siteKey, textOf } from '../../text/source';
import type { Consumer } from '../consumer';
import type { GivenOffset } from '../facts/commit-facts';
import { librdkafkaFacts, type Wrapper } from '../librdkafka';
import { joiningOf, mayCall, pausingIn } from '../loops/facts';
import { basicsOf, callsOn, type PollLoop, runsOn } from '../loops/poll-loop';
import { instanceIdIn, serversFrom } from '../membership';
import { topicsOf } from '../settings';
import { propertiesOf } from './config';
import { afterWork, removeOption, setOption } from './edits';
import { failuresOf } from './skip-undecodable';

/** Confluent.Kafka, which wraps the librdkafka of its own version. */

const TRANSACTION = 'SendOffsetsToTransaction';
const ON_ASSIGNED = 'SetPartitionsAssignedHandler';
const CALLS = {
  commit: ['Commit', TRANSACTION],
  'sync-commit': ['Commit', TRANSACTION],
  store: ['StoreOffset'],
  seek: ['Seek', 'Assign'],
};

/** The offsets in a `TopicPartitionOffset`, or in a list of them. */
function offsetsIn(value: Value): GivenOffset[] {
  const known = definite(value);
  if (known.kind === 'list') return known.items.flatMap((item) => (force(item).kind === 'list' ? [] : offsetsIn(item)));
  const made = known.kind === 'library' && known.madeBy?.name === 'new' ? known.madeBy : undefined;
  const position = made?.args.findIndex((arg) => offsetIn(arg)) ?? -1;
  const [offset, site] = [
    made ? (made.args[position] ?? unknown()) : known,
    made && writtenCall(made.site)?.args[position],
  ];
  const isTight = site && (site.kind === 'name' || site.kind === 'member') && offsetIn(offset)?.plus === 0;
  return [{ value: offset, site, mend: () => (isTight ? [insert(site.source, site.end, ' + 1')] : undefined) }];
}

function commitAt(step: Step): ReturnType<Wrapper['commitAt']> {
  if (step.kind !== 'effect' || step.effect.entry.kind !== 'commit') return undefined;
  const { call } = step.effect;
  const given = call.args[0] && definite(call.args[0]);
  const isRecord = !given || (given.kind === 'unknown' && given.polled === true);
  return {
    call,
    name: call.name,
    covers: isRecord ? 'record' : 'offsets',
    ofStored: !given,
    offsets: isRecord ? [] : offsetsIn(given),
    wants: 'next',
    kind: call.name === 'StoreOffset' ? 'mark' : 'sync',
  };
}

/** A handler of new partitions says where to start by returning offsets. */
function mayPickOffsets(loop: PollLoop): boolean {
  const set = new Construction(() => false).add(loop.client).calls.find(({ name }) => name === ON_ASSIGNED);
  const handler = set?.args[0];
  if (handler?.kind !== 'function') return mayCall(loop, [ON_ASSIGNED]);
  return nodesIn(handler.fn.body ?? [], false).some(
    (node) => node.kind === 'exit' && node.value && !(node.value.kind === 'call' && isAside(textOf(node.value.callee))),
  );
}

function wrapperOf(loop: PollLoop, config: MapValue, made: LibraryCall | undefined, assigns: boolean): Wrapper {
  const { run, cycle } = loop;
  return {
    run,
    cycle,
    config,
    assigns,
    madeAt: made && contains(made.site, config.site) && !config.holder ? made.site : undefined,
    version: declaredLibrary(run.application, 'confluent.kafka')?.version,
    ownKeys: /^dotnet\./,
    set: (key, value) => setOption(run, config, key, value),
    remove: (keySite) => removeOption(run, keySite),
    commitAt,
    mayCall: (kind) => mayCall(loop, CALLS[kind]) || (kind === 'seek' && mayPickOffsets(loop)),
    runsOn: () => runsOn(loop),
    names: { commit: 'Commit', store: 'StoreOffset' },
    afterWork: (kind) => afterWork(loop, config, kind === 'store' ? 'StoreOffset' : 'Commit'),
  };
}

export function dotnetConsumer(loop: PollLoop): Consumer {
  const { run, call, client } = loop;
  const made = new Construction(() => false).add(client).calls.find(({ name }) => name === 'new');
  const config = propertiesOf(run, made?.args[0], made?.site ?? call);
  const subscriptions = callsOn(client, 'Subscribe').map(({ args }) => args[0] ?? unknown());
  // The call may be in a method that is not on the way to the poll.
  const { text } = call.source;
  const mayAssign =
    callsOn(client, 'Assign').length > 0 || (text.includes('.Assign(') && !text.includes('.Subscribe('));
  const assigns = subscriptions.length === 0 && mayAssign;
  const unit = unitOf(run, call);
  const isProgram = functionAround(unit, call) === unit.main || /\bstatic\b[^;{(]*\bMain\s*\(/.test(text);
  return {
    ...basicsOf(loop),
    ...librdkafkaFacts(wrapperOf(loop, config, made, assigns)),
    topics: topicsOf(subscriptions),
    failures: failuresOf(loop),
    membership: () => ({
      ...joiningOf(subscriptions, assigns),
      instanceId: instanceIdIn(config, () => false),
      madeAt: made?.site,
      serversFrom: serversFrom(run, config),
      programs: () => (isProgram ? [siteKey(call)] : []),
    }),
    pausing: pausingIn(loop, 'Resume', (consumer, partitions) => [
      'else',
      '{',
      `\t${consumer}.Resume(${partitions});`,
      '}',
    ]),
  };
}
