import type { SettingSpec } from '../../catalog/settings/model';
import { parseSpringDuration } from '../../text/duration';
import { letters } from './guess';

const SIZE_UNITS = ['B', 'KB', 'MB', 'GB', 'TB'];

export function parseDataSize(text: string): number | undefined {
  const [, amount, unit = 'B'] = /^([-+]?\d{1,19})\s*([KMGT]?B)?$/.exec(text.trim()) ?? [];
  return amount === undefined ? undefined : Number(amount) * 1024 ** SIZE_UNITS.indexOf(unit);
}

/** What Boot makes of a key's text, in the client's terms; nothing where it refuses it. */
export function convertedByBoot({ type, values }: SettingSpec, written: string): string | number | undefined {
  const text = written.trim();
  switch (type) {
    case 'duration':
      return parseSpringDuration(text);
    case 'size':
      return parseDataSize(text);
    case 'enum':
      return values?.find((value) => letters(value) === letters(text))?.replaceAll('-', '_');
    case 'boolean':
      return /^(true|on|yes|1)$/i.test(text) ? 'true' : /^(false|off|no|0)$/i.test(text) ? 'false' : undefined;
    case 'int': {
      // Spring drops all white space from a number, and reads `#` as the start of a hexadecimal one.
      const digits = text.replace(/\s/g, '').replace(/^#/, '0x');
      return /^([-+]?\d+|0x[\da-f]+)$/i.test(digits) && Math.abs(Number(digits)) < 2 ** 31 ? Number(digits) : undefined;
    }
    case 'double':
      return Number.isNaN(Number(text.replace(/[fd]$/i, ''))) ? undefined : text;
    default:
      return text;
  }
}
