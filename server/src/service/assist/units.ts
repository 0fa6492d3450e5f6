import type { SettingSpec } from '../../catalog/settings/model';

type Scale = readonly (readonly [name: string, size: number])[];

const SCALES: Record<NonNullable<SettingSpec['unit']>, Scale> = {
  ms: [
    ['d', 86_400_000],
    ['h', 3_600_000],
    ['min', 60_000],
    ['s', 1000],
  ],
  bytes: [
    ['GiB', 2 ** 30],
    ['MiB', 2 ** 20],
    ['KiB', 2 ** 10],
  ],
};

/** `5 min`, `90 s`, `≈ 977 KiB`; nothing for what is no number, or is too small to need it. */
export function inLargerUnits(text: string | undefined, unit: SettingSpec['unit']): string | undefined {
  if (!unit || !/^\+?\d{1,19}$/.test(text ?? '')) return undefined;
  const value = Number(text);
  const fitting = SCALES[unit].filter(([, size]) => value >= size);
  const [name, size] = fitting.find(([, size]) => value % size === 0 && value / size < 1000) ?? fitting[0] ?? [];
  if (!name || !size) return undefined;
  const amount = value / size >= 100 ? Math.round(value / size) : Number((value / size).toPrecision(3));
  return `${Math.abs(amount * size - value) < 1e-3 ? '' : '≈ '}${amount} ${name}`;
}
