import { KAFKAJS_PAYLOAD } from '../../catalog/kafka';
import { recordBatch } from '../../program/builtins/lists';
import { mapOf } from '../../program/builtins/maps';
import type { Run } from '../../program/interpreter/run';
import { callLibrary } from '../../program/libraries/library';
import { recordPart } from '../../program/records/parts';
import { constant, library, type MapValue, native, record, type Value } from '../../program/values';
import type { Site } from '../../text/source';

/** Functions whose calls the catalog describes. */
const described = (...names: string[]): Record<string, Value> =>
  Object.fromEntries(
    names.map((name) => [name, native((args, at) => callLibrary(library(KAFKAJS_PAYLOAD), name, args, at))]),
  );

/** The argument of `eachMessage`, or of `eachBatch`. */
export function payloadOf(run: Run, site: Site, batched: boolean): MapValue {
  const place = { topic: recordPart('topic', site), partition: recordPart('partition', site) };
  if (!batched) return mapOf(run, site, { ...place, message: record(), ...described('heartbeat', 'pause') });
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
    ...described('heartbeat', 'pause', 'resolveOffset', 'commitOffsetsIfNecessary', 'uncommittedOffsets'),
  });
}
