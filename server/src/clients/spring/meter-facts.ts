import { stringOf } from '../../program/values';
import { clientIdsOf, type MeterFacts } from '../facts/meter-facts';
import { entryOf } from '../settings';
import type { Listening } from './listening';

export const meterFacts = (listening: Listening, group: string | undefined): MeterFacts => ({
  meters() {
    const { environment, container, names, batch } = listening;
    const fromBoot = (key: string): ReturnType<typeof environment.get> =>
      container.byBoot ? environment.get(`spring.kafka.${key}`) : undefined;
    const id = names?.('id');
    const clientId =
      names?.('clientIdPrefix') ??
      fromBoot('listener.client-id') ??
      entryOf(container.properties, 'client.id') ??
      fromBoot('consumer.client-id') ??
      fromBoot('client-id');
    return {
      clientIds: clientIdsOf(clientId, group, entryOf(container.properties, 'group.instance.id') !== undefined),
      timer: { id: names && (id ? stringOf(id) : null), timesBatch: batch },
    };
  },
});
