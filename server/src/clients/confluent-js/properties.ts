import { BLOCK_PROPERTIES } from '../../catalog/node-kafka';
import { copyOf, mergeInto, setEntry } from '../../program/builtins/maps';
import type { Run } from '../../program/interpreter/run';
import { definite } from '../../program/marks';
import { type MapValue, unknown } from '../../program/values';
import type { Edit } from '../../text/edit';
import { setOption } from '../kafkajs/options';
import type { Running } from '../kafkajs/running';
import { codeFor } from '../node-rdkafka/wrapping';
import { entryOf } from '../settings';

/** The client's options and the consumer's, each with a `kafkaJS` block, come together as librdkafka's properties. */

export const BLOCK = 'kafkaJS';

export interface Properties {
  /** Under librdkafka's keys. */
  all: MapValue;
  /** What was given to `new Kafka` and to `consumer`, and their blocks. */
  outer: MapValue[];
  blocks: MapValue[];
  /** The consumer's own block. */
  block?: MapValue;
  /** The option of a block that sets a property, or would. */
  optionFor: (key: string) => string | undefined;
  set: (key: string, value: string | number | boolean) => Edit[] | undefined;
}

function blockIn(run: Run, options: MapValue): MapValue | undefined {
  const entry = entryOf(options, BLOCK);
  const known = entry && definite(entry);
  return known?.kind === 'map' ? known : known && copyOf(run, unknown(), options.site);
}

export function propertiesOf({ scope: { run }, call, client, config }: Running): Properties {
  const outer = [client?.kind === 'map' ? client : copyOf(run, client, call), config];
  const blocks = outer.flatMap((options) => blockIn(run, options) ?? []);
  const block = blockIn(run, config);
  const all = copyOf(run, undefined, config.site);
  // A block that the client shares with producers has none of a consumer's options.
  if (block?.openedAt) mergeInto(run, all, unknown(), block.openedAt);
  for (const each of blocks)
    for (const [option, key] of Object.entries(BLOCK_PROPERTIES)) {
      const { value, writings } = each.entries.get(option) ?? {};
      if (value) setEntry(run, all, key, value, writings);
    }
  for (const options of outer) mergeInto(run, all, options, options.site);
  all.entries.delete(BLOCK);
  const optionFor = (key: string): string | undefined =>
    block && !outer.some((options) => entryOf(options, key))
      ? Object.keys(BLOCK_PROPERTIES).find((option) => BLOCK_PROPERTIES[option] === key)
      : undefined;
  return {
    all,
    outer,
    blocks,
    block,
    optionFor,
    set(key, value) {
      const option = optionFor(key);
      const home = option && block ? block : config;
      return setOption(run, home, option ?? key, codeFor(run, home.site, value));
    },
  };
}
