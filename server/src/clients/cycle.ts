import type { Latency } from '../config/project-settings';
import { type Step, stepsIn } from '../program/steps';
import { groupBy } from '../text/group';
import { type Site, siteKey } from '../text/source';
import type { Consumer, Project } from './consumer';

/** A cycle whose time a record is known as a whole. */
export const withLatency = (cycle: Step[], latency: Latency | undefined, site: Site): Step[] =>
  latency ? [{ kind: 'declared', latency, name: 'the handler', site, perRecord: true, body: cycle }] : cycle;

export const forEachRecord = (body: Step[]): Step[] => [{ kind: 'loop', times: 'records', body }];

/** Applies the P99 that pollwise.yaml gives a consumer's group. */
export function withGroupLatency(consumer: Consumer, { settings }: Project): Consumer {
  const latency = consumer.group.value === undefined ? undefined : settings.groupLatency.get(consumer.group.value);
  return { ...consumer, cycle: withLatency(consumer.cycle, latency, consumer.site) };
}

/** Names the calls, parsers, handlers that show no effect, and declared times that a cycle holds. */
function workIn(cycle: Step[]): Set<string> {
  const work = new Set<string>();
  for (const step of stepsIn(cycle)) {
    if (step.kind === 'effect') work.add(`${siteKey(step.effect.call.site)} ${step.effect.duration?.ms ?? ''}`);
    if (step.kind === 'declared') work.add(siteKey(step.latency.site));
    if (step.kind === 'signal' && step.signal === 'decode') work.add(siteKey(step.call.site));
    if (step.kind === 'work' && step.followed) work.add(`${siteKey(step.site)} ${step.name}`);
  }
  return work;
}

/** A shared module's consumer shows no topics in an application that does not set it up, and is the one in another that does. So is a handler whose topics only one of its callers shows. */
const configuredTwin = (consumer: Consumer, named: readonly Consumer[]): Consumer | undefined =>
  consumer.topics.length > 0
    ? undefined
    : named.find(
        ({ site, group, run, handler }) =>
          group.value === consumer.group.value &&
          (run.application.modules[0] !== consumer.run.application.modules[0] ||
            siteKey(handler) === siteKey(consumer.handler)) &&
          siteKey(site) === siteKey(consumer.site),
      );

/** Drops the ways to a consumer that give nothing new: the same settings, and no work that another lacks. */
export function distinct(consumers: Consumer[]): Consumer[] {
  const keyOf = ({ site, handler, group, topics, batch, deadline }: Consumer): string =>
    JSON.stringify([siteKey(site), siteKey(handler), group.value, topics, batch?.value, deadline?.value]);
  const named = consumers.filter(({ group, topics }) => group.value !== undefined && topics.length > 0);
  const alike = groupBy([...new Set([...named, ...consumers])], (each) => keyOf(configuredTwin(each, named) ?? each));
  return [...alike.values()].flatMap((ways) => {
    if (ways.length === 1) return ways;
    const busiestFirst = ways
      .map((way) => ({ way, work: workIn(way.cycle) }))
      .sort((a, b) => b.work.size - a.work.size);
    const kept: typeof busiestFirst = [];
    for (const each of busiestFirst)
      if (!kept.some(({ work }) => [...each.work].every((item) => work.has(item)))) kept.push(each);
    return kept.map(({ way }) => way);
  });
}
