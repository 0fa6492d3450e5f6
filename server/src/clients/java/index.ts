import { isOfType } from '../../catalog';
import { BOOTSTRAP_SERVERS, JAVA_CONSUMER_TYPES } from '../../catalog/kafka';
import { copyOf } from '../../program/builtins/maps';
import type { CallExpr, Unit } from '../../program/form';
import { scopeAt } from '../../program/interpreter/modules';
import { Run } from '../../program/interpreter/run';
import { Construction } from '../../program/libraries/construction';
import type { Step } from '../../program/steps';
import { force, isNull, type Library, type LibraryCall, type MapValue, unknown } from '../../program/values';
import { groupBy } from '../../text/group';
import type { Site } from '../../text/source';
import { commitsIn, overrunAfter, REDELIVERED } from '../commits';
import type { Client, Consumer, Project } from '../consumer';
import { withLatency } from '../cycle';
import { commitFacts } from './commit-facts';
import { failureFacts } from './failure-facts';
import { flowFacts } from './flow-facts';
import { settingFacts } from './setting-facts';
import type { Loop } from './loop';
import { cycleOf, mayBeKafkas, type Polling, pollsIn, tracePolls } from './polls';
import { refactoringsOf } from './refactorings';
import { entryOf, javaLimits, textSetting, topicsOf } from '../settings';
import { inEachApplication } from '../spring/profiles';

/** Poll loops on kafka-clients. */

function propertiesOf(run: Run, { receiver, site }: LibraryCall): MapValue {
  const { calls } = new Construction(() => false).add(receiver);
  const made = calls.find((call) => call.name === 'new' && isOfType(call.receiver.routes, JAVA_CONSUMER_TYPES));
  const given = made?.args[0];
  return given?.kind === 'map' ? given : copyOf(run, unknown(), site);
}

function overrunOf(cycle: Step[], properties: MapValue): string {
  const instance = entryOf(properties, 'group.instance.id');
  const isStatic = instance && !isNull(force(instance));
  return overrunAfter(commitsIn(cycle)) ?? REDELIVERED.batch + (isStatic ? ' once its session has expired too' : '');
}

const callsOn = (client: Library, method: string): LibraryCall[] => client.uses.filter(({ name }) => name === method);

/** Whether it picks its own partitions, so that no group can evict it. */
function assignsItself(client: Library, properties: MapValue, { source: { text } }: Unit): boolean {
  if (callsOn(client, 'subscribe').length > 0) return false;
  const hasNoGroup = !properties.openedAt && !entryOf(properties, 'group.id');
  // The call may be in a method that is not on the way to the poll.
  const fileAssigns = text.includes('.assign(') && !text.includes('.subscribe(');
  return callsOn(client, 'assign').length > 0 || hasNoGroup || fileAssigns;
}

function cycleWithLatency(polling: Polling, site: Site): Step[] {
  const declared = polling.poll.within.find((step) => step.kind === 'declared');
  return withLatency(cycleOf(polling), declared?.latency, site);
}

/** `others` are more loops that may poll the same client. */
function consumerOf(run: Run, call: CallExpr, polling: Polling, others: Polling[]): Consumer {
  const { poll, fn } = polling;
  const { unit, language } = scopeAt(run, call);
  const client = poll.effect.call.receiver;
  const properties = propertiesOf(run, poll.effect.call);
  const site = call.callee.kind === 'member' ? call.callee.nameSite : call;
  const arms = [polling, ...others].map((each) => ({ steps: cycleWithLatency(each, site), unseen: false }));
  const cycle: Step[] =
    others.length > 0 ? [{ kind: 'branch', arms, handlers: true }] : cycleWithLatency(polling, site);
  const { batch, deadline } = javaLimits(run, properties);
  const joins = [...callsOn(client, 'subscribe'), ...callsOn(client, 'assign')];
  const loop: Loop = { run, call, polling, client, properties, cycle };
  return {
    client: 'java',
    site,
    handler: fn.name ? fn : call,
    language,
    run,
    group: textSetting('group.id', entryOf(properties, 'group.id')),
    topics: topicsOf(joins.flatMap(({ args }) => args.slice(0, 1))),
    addresses: entryOf(properties, BOOTSTRAP_SERVERS),
    batch,
    deadline: assignsItself(client, properties, unit) ? undefined : deadline,
    cycle,
    ownsLoop: true,
    overrun: overrunOf(cycle, properties),
    failure: 'the exception reaches the poll loop, which must handle it',
    refactorings: () => refactoringsOf(loop, deadline?.value),
    ...commitFacts(loop),
    ...failureFacts(loop),
    ...flowFacts(loop),
    ...settingFacts(loop),
  };
}

function consumersAt(run: Run, call: CallExpr): Consumer[] {
  const byClient = groupBy(tracePolls(run, call), ({ poll }) => poll.effect.call.receiver);
  return [...byClient.values()].flatMap(([first, ...others]) => (first ? consumerOf(run, call, first, others) : []));
}

const SIGNS = /org\.apache\.kafka\.clients\.consumer|createConsumer\(|[cC]onsumer(\(\))?\.poll\(/;

export const javaClient: Client = {
  extensions: ['.java'],
  mayHold: (text) =>
    text.includes('.poll(') && SIGNS.test(text) && !/^package org\.apache\.kafka\.clients\b/m.test(text),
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
