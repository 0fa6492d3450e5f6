import { allValues } from '../../program/builtins/maps';
import { definite } from '../../program/marks';
import { offsetIn } from '../../program/records/parts';
import type { RecordPart, Value } from '../../program/values';
import { type Edit, insert, replace } from '../../text/edit';
import { textOf } from '../../text/source';
import type { GivenOffset } from '../facts/commit-facts';

/** The offsets in a list of `TopicPartition`s, or in franz-go's maps of `EpochOffset`s. */

const MAX_DEPTH = 3;

/** Only where the offset is read in the literal that is committed. */
function toNext({ site, plus }: RecordPart): Edit[] | undefined {
  const { source, start, end } = site;
  const [before, text] = [source.text.slice(source.lineAt(start).start, start), textOf(site)];
  const member = /^(\.Offset)?(?=[,})])/.exec(source.text.slice(end, end + 8))?.[0];
  const isOffset = member !== undefined && /\bOffset: *(kafka\.Offset\()?$/.test(before);
  if (plus === 0 && isOffset) return [insert(source, end + member.length, ' + 1')];
  return plus === 0 && member === '' && before.endsWith('[]kafka.TopicPartition{')
    ? [replace(site, `{Topic: ${text}.Topic, Partition: ${text}.Partition, Offset: ${text}.Offset + 1}`)]
    : undefined;
}

export function offsetsIn(given: Value | undefined, depth = 0): GivenOffset[] {
  const known = given && depth <= MAX_DEPTH ? definite(given) : undefined;
  if (known?.kind === 'list') return known.items.flatMap((item) => offsetsIn(item, depth + 1));
  if (known?.kind !== 'map') return [];
  const value = (known.entries.get('Offset') ?? known.entries.get('1'))?.value;
  if (!value || definite(value).kind === 'map') return allValues(known).flatMap((each) => offsetsIn(each, depth + 1));
  const part = offsetIn(value);
  return [{ value, site: part?.site, mend: () => part && toNext(part) }];
}
