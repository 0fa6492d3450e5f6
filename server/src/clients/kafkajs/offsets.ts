import type { ObjectEntry } from '../../program/form';
import type { Run } from '../../program/interpreter/run';
import { definite } from '../../program/marks';
import { offsetIn } from '../../program/records/parts';
import type { MapValue, Value } from '../../program/values';
import { nodesAround } from '../../program/walk';
import { calledName, unitOf } from '../../program/written';
import { type Edit, replace } from '../../text/edit';
import { type Site, textOf } from '../../text/source';
import type { GivenOffset } from '../facts/commit-facts';
import { entryOf } from '../settings';

/** The offsets that KafkaJS is given, which are text. */

const nextAfter = (offset: string): string => `String(Number(${offset}) + 1)`;

/** Makes a sum add, and leaves it as text. */
function unglue(run: Run, site: Site): Edit[] | undefined {
  const [sum, outer] = nodesAround(unitOf(run, site), site).reverse();
  const [left, right] = sum?.kind === 'operator' ? sum.operands : [];
  if (!left || !right || textOf(right) !== '1') return undefined;
  const isConverted =
    outer !== undefined &&
    (outer.kind === 'member' ||
      /^(String|Number|BigInt|parseInt)$/.test(calledName(outer)) ||
      textOf(outer).startsWith('`'));
  return [isConverted ? replace(left, `Number(${textOf(left)})`) : replace(site, nextAfter(textOf(left)))];
}

/** The entry that gives an object its offset. */
export const writtenOffset = (run: Run, map: MapValue): ObjectEntry | undefined =>
  nodesAround(unitOf(run, map.site), map.site)
    .flatMap((node) => (node === map.site && node.kind === 'object' ? node.entries : []))
    .find(({ key }) => key?.kind === 'literal' && key.value === 'offset');

function offsetOf(run: Run, map: MapValue, value: Value, picked: boolean): GivenOffset {
  const written = writtenOffset(run, map);
  const mend = (): Edit[] | undefined => {
    const { rawSum, plus } = offsetIn(value) ?? {};
    if (rawSum) return unglue(run, rawSum);
    if (!written || plus !== 0) return undefined;
    const text = textOf(written.value);
    return [
      textOf(written) === 'offset'
        ? replace(written, `offset: ${nextAfter(text)}`)
        : replace(written.value, nextAfter(text)),
    ];
  };
  return { value, site: written?.value, picked, mend };
}

/** The offsets in `[{ topic, partition, offset }]`. */
export function offsetsIn(run: Run, given: Value | undefined): GivenOffset[] {
  const known = given && definite(given);
  if (known?.kind !== 'list') return [];
  return known.items.map((item) => {
    const map = definite(item);
    const offset = map.kind === 'map' ? entryOf(map, 'offset') : undefined;
    return map.kind === 'map' && offset ? offsetOf(run, map, offset, known.extent !== 'exact') : { value: item };
  });
}
