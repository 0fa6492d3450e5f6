// One duration, as people and programs write it.
import { UNITS } from './units';

export type Mark = '.' | ',';

export interface Cell {
  amount: number;
  /** Milliseconds in its unit, if it has one. */
  unit?: number;
  /** The decimal mark that it shows its writer to use. */
  decimal?: Mark;
  /** The mark of such as 1,234, which is taken as decimal in `amount` but may part thousands. */
  doubtful?: Mark;
}

const LONGEST = 48;
const PLAIN = /^(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d{1,3})?$/i;
const DOUBTFUL = /^[1-9]\d{0,2}[.,]\d{3}$/;
const GROUPED = /^([1-9]\d{0,2}([,. '’_])(?:\d{2,3}\2)*\d{3})(?:(?!\2)([.,])(\d+))?$/;
const WITH_UNIT = /^(.*[\d.]) ?([^\d\s.,]+)\.?$/;
/** .NET's and Python's form. With hours, it is more likely a time of day. */
const CLOCK = /^0?0:([0-5]\d):([0-5]\d(?:[.,]\d+)?)$/;
/** Go's form, and ISO 8601. */
const PARTS = /^(?:pt)?(?=\d)(?:(\d+)h ?)?(?:(\d+)m(?:in)? ?)?(?:(\d+(?:\.\d+)?)s)?$/;

function numberOf(text: string): Cell | undefined {
  if (DOUBTFUL.test(text)) return { amount: Number(text.replace(',', '.')), doubtful: text.includes(',') ? ',' : '.' };
  if (PLAIN.test(text)) return { amount: Number(text), decimal: text.includes('.') ? '.' : undefined };
  const pointed = text.replace(',', '.');
  if (/^\d+,\d/.test(text) && PLAIN.test(pointed)) return { amount: Number(pointed), decimal: ',' };
  const [, whole, between = '', mark, fraction = ''] = GROUPED.exec(text) ?? [];
  // Only India groups by twos, and with commas.
  if (!whole || (between !== ',' && /\D\d\d\D/.test(whole))) return undefined;
  const decimal = (mark as Mark | undefined) ?? ({ ',': '.', '.': ',' } as const)[between];
  return { amount: Number(`${whole.replace(/\D/g, '')}.${fraction}`), decimal };
}

function inParts(text: string): Cell | undefined {
  const clock = CLOCK.exec(text);
  const parts = clock ? ['0', ...clock.slice(1)] : PARTS.exec(text)?.slice(1);
  if (!parts) return undefined;
  const [hours = '0', minutes = '0', seconds = '0'] = parts;
  return { amount: 3600 * Number(hours) + 60 * Number(minutes) + Number(seconds.replace(',', '.')), unit: 1000 };
}

export function cellOf(written: string): Cell | undefined {
  const trimmed = written.trim();
  if (trimmed.length > LONGEST) return undefined;
  const plain = numberOf(trimmed);
  if (plain) return plain;
  // A spreadsheet keeps a number as text with '12 or ="12".
  const text = (/^[ -~]*$/.test(trimmed) ? trimmed : trimmed.normalize('NFKC').replace(/\p{Cf}/gu, ''))
    .toLowerCase()
    .replace(/^['+]|^="(.*)"$/, '$1');
  const [, amount = '', suffix = ''] = WITH_UNIT.exec(text) ?? [];
  const unit = UNITS.get(suffix);
  const cell = numberOf(unit ? amount : text);
  if (cell) cell.unit = unit;
  return cell ?? inParts(text);
}

/** Parts a text at its spaces, but keeps a unit with its number. */
export function spaced(text: string): string[] {
  const parts: string[] = [];
  for (const word of text.trim().split(/[ \t\u3000]+/)) {
    const isUnit = parts.length > 0 && (UNITS.has(word.toLowerCase()) || /^[([]\p{L}+[)\]]$/u.test(word));
    parts.push(isUnit ? `${parts.pop() ?? ''} ${word}` : word);
  }
  return parts;
}
