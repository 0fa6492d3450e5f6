import { isOfType } from '../../catalog';
import { BOOTSTRAP_SERVERS, JAVA_CONSUMER_TYPES } from '../../catalog/kafka';
import { copyOf } from '../../program/builtins/maps';
import type { CallExpr, Unit } from '../../program/form';
import { unitOf } from '../../program/written';
import { Run } from '../../program/interpreter/run';
import { Construction } from '../../program/libraries/construction';
import type { Step } from '../../program/steps';
import { force, isNull, type Library, type LibraryCall, type MapValue, unknown } from '../../program/values';

import { commitsIn, overrunAfter, REDELIVERED } from '../commits';
import type { Client, Consumer, Project } from '../consumer';

import { clientIdsOf } from '../facts/meter-facts';
import { commitFacts } from './commit-facts';
import { failureFacts } from './failure-facts';
import { flowFacts } from './flow-facts';
import { settingFacts } from './setting-facts';
import type { Loop } from './loop';
import { decorates, mayBeKafkas, pollsIn } from './polls';
import { basicsOf, callsOn, loopsAt, type PollLoop } from '../loops/poll-loop';
import { refactoringsOf } from './refactorings';
import { entryOf, javaLimits, textSetting, topicsOf } from '../settings';
import { inEachApplication } from '../spring/profiles';
import { JVM_EXTENSIONS } from '../../workspace/stacks';

/** Poll loops on kafka-clients. */

function propertiesOf(run: Run, { receiver, site }: LibraryCall): MapValue {
  const { calls } = new Construction(() => false).add(receiver);
  const made = calls.find((call) => call.name === 'new' && isOfType(call.receiver.routes, JAVA_CONSUMER_TYPES));
  const given = made?.args[0];
  return given?.kind === 'map' ? given : copyOf(run, given?.kind === 'choice' ? given : unknown(), site);
}

function overrunOf(cycle: Step[], properties: MapValue): string {
  const instance = entryOf(properties, 'group.instance.id');
  const isStatic = instance && !isNull(force(instance));
  return overrunAfter(commitsIn(cycle)) ?? REDELIVERED.batch + (isStatic ? ' once its session has expired too' : '');
}

/** Whether it picks its own partitions, so that no group can evict it. */
function assignsItself(client: Library, properties: MapValue, { source: { text } }: Unit): boolean {
  if (callsOn(client, 'subscribe').length > 0) return false;
  const hasNoGroup = !properties.openedAt && !entryOf(properties, 'group.id');
  // The call may be in a method that is not on the way to the poll.
  const fileAssigns = text.includes('.assign(') && !text.includes('.subscribe(');
  return callsOn(client, 'assign').length > 0 || hasNoGroup || fileAssigns;
}

function consumerOf(found: PollLoop, call: CallExpr): Consumer {
  const { run, client, cycle, poll } = found;
  const unit = unitOf(run, call);
  const properties = propertiesOf(run, poll);
  const { batch, deadline } = javaLimits(run, properties);
  const joins = [...callsOn(client, 'subscribe'), ...callsOn(client, 'assign')];
  const loop: Loop = { ...found, call, properties };
  const group = textSetting('group.id', entryOf(properties, 'group.id'));
  return {
    client: 'java',
    ...basicsOf(loop),
    group,
    topics: topicsOf(joins.flatMap(({ args }) => args.slice(0, 1))),
    addresses: entryOf(properties, BOOTSTRAP_SERVERS),
    batch,
    deadline: assignsItself(client, properties, unit) ? undefined : deadline,

    overrun: overrunOf(cycle, properties),

    refactorings: () => refactoringsOf(loop, deadline?.value),
    meters: () => ({
      clientIds: clientIdsOf(
        entryOf(properties, 'client.id'),
        group.value,
        properties.entries.has('group.instance.id'),
      ),
    }),
    ...commitFacts(loop),
    ...failureFacts(loop),
    ...flowFacts(loop),
    ...settingFacts(loop),
  };
}

const consumersAt = (run: Run, call: CallExpr): Consumer[] =>
  loopsAt(run, call)
    .filter(({ polling }) => !decorates(run, polling.fn))
    .map((loop) => consumerOf(loop, call));

const SIGNS = /org\.apache\.kafka\.clients\.consumer|createConsumer\(|[cC]onsumer(\(\))?\.poll\(/;

/** In Kotlin, and in a subclass, the consumer may go unnamed. */
const mayPoll = (text: string): boolean =>
  text.includes('poll(') &&
  (text.includes('.poll(') || (text.includes(' poll(') && /fun |extends KafkaConsumer/.test(text)));

export const javaClient: Client = {
  extensions: JVM_EXTENSIONS,
  mayHold: (text) => mayPoll(text) && SIGNS.test(text) && !/^package org\.apache\.kafka\.clients\b/m.test(text),
  find(unit: Unit, project: Project): Consumer[][] {
    const calls = pollsIn(unit);
    if (calls.length === 0) return [];
    return inEachApplication(unit, project, (application) =>
      calls.flatMap((call) => {
        const run = new Run(application);
        return mayBeKafkas(run, call) ? consumersAt(run, call) : [];
      }),
    );
  },
};
