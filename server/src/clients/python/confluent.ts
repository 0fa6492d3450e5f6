import { argumentOf } from '../../program/interpreter/arguments';
import { scopeAt } from '../../program/interpreter/modules';
import { declaredLibrary } from '../../program/interpreter/run';
import { definite, isPolled } from '../../program/marks';
import { setNamedArgument } from '../../program/named-arguments';
import type { Step } from '../../program/steps';
import { force, isNull, type Known, stringOf, writtenCall } from '../../program/values';
import { contains, type Site, textOf } from '../../text/source';
import { remedyOf } from '../config/value-faults';
import type { Consumer } from '../consumer';
import { librdkafkaFacts, type Wrapper } from '../librdkafka';
import { mayCall, pausingIn } from '../loops/facts';
import { basicsOf, runsOn } from '../loops/poll-loop';
import { instanceIdIn } from '../membership';
import { textsWith } from '../mentions';
import { entryOf, topicsOf } from '../settings';
import { isDeaf, offsetsIn } from './commits';
import { afterWork, elseResume, removeOption, setOption } from './edits';
import { batchArgument, membershipOf, type PythonLoop } from './loop';
import { failuresOf } from './skip-undecodable';

/** confluent-kafka, which wraps the librdkafka of its own version. */

const OWN_KEYS = /^(on_commit|on_delivery|logger|\w+_cb|default\.topic\.config|executor|max_workers)$/;
const DESERIALIZERS = /^(key|value)\.deserializer$/;
const TRANSACTION = 'send_offsets_to_transaction';

/** With nothing new, a synchronous commit of what is stored raises, so it must not follow an empty poll. */
const skipsIdle = (poll: Site, commit: Site): boolean =>
  poll.source === commit.source && /(is None|not \w+):\s+continue/.test(poll.source.text.slice(poll.end, commit.start));

function commitAt({ config, single, call: polled }: PythonLoop, step: Step): ReturnType<Wrapper['commitAt']> {
  if (step.kind !== 'effect' || step.effect.entry.kind !== 'commit') return undefined;
  const { call } = step.effect;
  const given = (name: string, position: number): Known | undefined => {
    const value = argumentOf(call.args, name, position);
    return value && !isNull(force(value)) ? definite(value) : undefined;
  };
  const [message, offsets] = [given('message', 0), given('offsets', 1)];
  const isStore = call.name === 'store_offsets';
  const asynchronous = given('asynchronous', 2);
  const isAsync = !isStore && (!asynchronous || stringOf(asynchronous) === 'true');
  const [written, callback] = [writtenCall(call.site), entryOf(config, 'on_commit')];
  const ofStored = !message && !offsets;
  return {
    call,
    name: call.name,
    covers: ofStored ? (single ? 'record' : 'poll') : message && isPolled(message) ? 'record' : 'offsets',
    ofStored,
    offsets: offsets ? offsetsIn(offsets) : [],
    wants: 'next',
    kind: isStore ? 'mark' : isAsync ? 'async' : 'sync',
    blind: isAsync && !config.openedAt && isDeaf(callback && force(callback), 0),

    heard: () =>
      remedyOf(
        'Wait for the commit',
        written && (!ofStored || skipsIdle(polled, written))
          ? setNamedArgument(call.scope.language.writer, written, 'asynchronous', 'False')
          : undefined,
      ),
  };
}

function wrapperOf(loop: PythonLoop): Wrapper {
  const { run, cycle, config, made, poll, assigns, single, call } = loop;
  const type = made?.receiver.routes[0]?.path.at(-1);
  const { extensions } = scopeAt(run, call).language;
  const calls = { commit: ['commit', TRANSACTION], store: ['store_offsets'], seek: ['seek', 'assign'] };
  const isWhole = made && contains(made.site, config.site) && !textOf(made.site).includes('**');
  return {
    run,
    cycle,
    config,
    assigns,
    madeAt: isWhole ? made.site : undefined,
    version: declaredLibrary(run.application, 'confluent-kafka')?.version,
    // Its other classes take settings of their own out first.
    ownKeys:
      type === 'Consumer' ? OWN_KEYS : new RegExp(`${OWN_KEYS.source}|${DESERIALIZERS.source}|^schema\\.registry\\.`),
    set: (key, value) => setOption(loop, key, value),
    remove: (keySite) => removeOption(loop, keySite),
    batch: poll.name === 'consume' ? batchArgument(loop, 'num_messages', 0) : undefined,
    commitAt: (step) => commitAt(loop, step),
    mayCall: (kind) =>
      kind === 'sync-commit'
        ? mayCall(loop, [TRANSACTION]) ||
          textsWith(run, 'asynchronous', extensions).some((text) => /asynchronous\s*=(?!\s*True)/.test(text))
        : mayCall(loop, calls[kind], kind === 'seek' ? /on_assign/ : undefined),
    runsOn: () => runsOn(loop),
    names: { commit: 'commit', store: 'store_offsets' },
    afterWork: (kind) =>
      single
        ? afterWork(
            loop,
            (message) => (kind === 'store' ? `store_offsets(${message})` : `commit(${message}, asynchronous=False)`),
            true,
          )
        : undefined,
  };
}

export const confluentConsumer = (loop: PythonLoop): Consumer => ({
  ...basicsOf(loop),
  ...librdkafkaFacts(wrapperOf(loop)),
  topics: topicsOf(loop.subscriptions),
  failures: failuresOf(loop),
  membership: () =>
    membershipOf(
      loop,
      instanceIdIn(loop.config, () => false),
    ),
  pausing: pausingIn(loop, 'resume', elseResume),
});
