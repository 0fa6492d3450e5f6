// A consumer as its metrics show it, and the saving of what they measured.
import { sendsIn } from '../analysis/failures/sends';
import type { Metered } from '../budget/metered';
import { isForwardName } from '../catalog/failures';
import type { Consumer } from '../clients/consumer';
import type { ProjectSettings } from '../config/project-settings';
import { latencyKeyOf, sharesGroup } from '../fixes/latency';
import { handlerOf } from './describe';

/** A retry topic gets records in the usual run of things. */
const isSetAside = (topic: string): boolean => isForwardName(topic.replace(/retr(y|ies)/gi, ''));

const serviceOf = ({ run }: Consumer): string | undefined => run.application.modules[0]?.folder;

function timerOf(consumer: Consumer, others: readonly Consumer[]): Metered['timer'] {
  const timer = consumer.meters?.().timer;
  if (!timer) return null;
  const isNumbered = (other: Consumer): boolean =>
    other.client === consumer.client && serviceOf(other) === serviceOf(consumer) && !other.meters?.().timer?.id;
  const isDistinct = timer.id === null ? !others.some(isNumbered) : timer.id !== undefined;
  return { id: timer.id ?? null, isDistinct, timesBatch: timer.timesBatch };
}

export function meteredOf(consumer: Consumer, others: readonly Consumer[], { prometheus }: ProjectSettings): Metered {
  const { name } = handlerOf(consumer);
  const groupId = consumer.group.value ?? null;
  const ownOf = <T>(all: ReadonlyMap<string, T>): T | null =>
    all.get(name) ?? (groupId === null ? undefined : all.get(groupId)) ?? null;
  const sentTo = sendsIn(consumer.cycle).flatMap(({ topic }) => topic ?? []);
  return {
    name,
    groupId,
    topics: consumer.topics,
    sharesGroup: sharesGroup(consumer, others),
    entry: latencyKeyOf(consumer, others) ?? null,
    timer: timerOf(consumer, others),
    clientIds: consumer.meters?.().clientIds ?? null,
    setAside: [...new Set(sentTo.filter(isSetAside))],
    query: ownOf(prometheus.queries),
    window: prometheus.window,
    labels: prometheus.labels,
    selector: ownOf(prometheus.selectors),
    exporterLabels: prometheus.exporterLabels,
  };
}
