import { KAFKAJS_PAYLOAD } from '../../catalog/kafka';
import { recordBatch } from '../../program/builtins/lists';
import { mapOf } from '../../program/builtins/maps';
import type { Run } from '../../program/interpreter/run';
import { callLibrary } from '../../program/libraries/library';
import { recordPart } from '../../program/records/parts';
import { constant, library, type MapValue, native, record, unknown, type Value } from '../../program/values';
import type { Site } from '../../text/source';

/** Functions whose calls the catalog describes. */
export const described = (...names: string[]): Record<string, Value> =>
  Object.fromEntries(
    names.map((name) => [name, native((args, at) => callLibrary(library(KAFKAJS_PAYLOAD), name, args, at))]),
  );

/** The argument of `eachMessage`, or of `eachBatch`. Without `heartbeats`, its function of that name does nothing. */
export function payloadOf(
  run: Run,
  site: Site,
  { batched, heartbeats }: Record<'batched' | 'heartbeats', boolean>,
): MapValue {
  const common = { heartbeat: native(() => unknown()), ...described('pause', ...(heartbeats ? ['heartbeat'] : [])) };
  const place = { topic: recordPart('topic', site), partition: recordPart('partition', site) };
  if (!batched) return mapOf(run, site, { ...place, message: record(), ...common });
  const always = (answer: boolean): Value => native(() => constant(answer, site));
  const lastOffset = native((_, at) => recordPart('offset', at.site));
  const batch = {
    ...mapOf(run, site, { ...place, messages: recordBatch(), isEmpty: always(false), lastOffset }),
    openedAt: site,
  };
  return mapOf(run, site, {
    batch,
    isRunning: always(true),
    isStale: always(false),
    ...common,
    ...described('resolveOffset', 'commitOffsetsIfNecessary', 'uncommittedOffsets'),
  });
}
