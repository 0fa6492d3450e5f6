import { textOf } from '../../text/source';
import { literalIn } from './code-text';
import type { Written } from './dialect';
import type { Hint } from './help';
import type { Standing } from './standing';
import { inLargerUnits } from './units';

const WITH_UNIT = /^["']?(\d+\s*[a-km-z]+|PT\w+)["']?$/i;

/** A value in larger units: as it is written, or else as all who read it have it. */
export function hintFor(
  { value: site, spec, entry, isIndirect }: Written,
  standings: () => Standing[],
): Hint | undefined {
  if (!site) return undefined;
  const text = entry?.value.trim() ?? textOf(site);
  // Such a figure explains itself, or is a mistake.
  if (WITH_UNIT.test(text)) return undefined;
  const own = isIndirect ? undefined : entry && !text.includes('${') ? text : literalIn(text);
  const winners = own === undefined ? standings().filter(({ wins }) => wins) : [{ value: own, assumed: undefined }];
  const value = winners[0]?.value;
  const label = winners.every((each) => each.value === value) && inLargerUnits(value, spec.unit);
  if (!label) return undefined;
  // A fallback that stands in the text needs no warning.
  const isAssumed = winners.some(({ assumed }) => assumed) && !text.replaceAll('_', '').includes(value ?? '');
  return { site, label: isAssumed ? `${label}, assumed` : label };
}
