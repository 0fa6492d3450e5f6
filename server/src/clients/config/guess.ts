import { distance } from 'fastest-levenshtein';
import { BOOT_SETTINGS } from '../../catalog/settings/boot';
import { JAVA_SETTINGS } from '../../catalog/settings/java';
import { OTHER_NAMES } from '../../catalog/settings/mistakes';

/** Which name a wrong one was meant to be. Most unknown keys are a serializer's or a vendor's, so only near misses count. */

export const letters = (name: string): string => name.toLowerCase().replace(/[^\p{L}\d]/gu, '');

const sorted = (text: string): string => Array.from(text).sort().join('');

/** Letters out of order count as no slip. */
const slipsBetween = (a: string, b: string): number => (sorted(a) === sorted(b) ? 0 : distance(a, b));

const slipsAllowed = ({ length }: string): number => (length >= 14 ? 2 : length >= 10 ? 1 : 0);

export interface Guesser {
  /** The same words in another style, or with a unit after them. */
  exact(name: string): string | undefined;
  /** Also a slip of a letter or two, or letters out of order. */
  near(name: string): string | undefined;
}

/** `spellings` pairs each way to write a name with that name. The earlier wins. */
export function guesser(spellings: readonly (readonly [string, string])[]): Guesser {
  const names = new Map(spellings.map(([spelling, name]) => [letters(spelling), name] as const).reverse());
  const exact = (name: string): string | undefined =>
    names.get(letters(name)) ?? names.get(letters(name).replace(/(class)?(config)?$|(in)?(ms|millis)$/, ''));
  const near = (name: string): string | undefined => {
    const typed = letters(name);
    // A number tells one cluster's or consumer's key from another's.
    if (/\d/.test(typed)) return undefined;
    const [best] = [...names.keys()]
      .filter((form) => Math.abs(form.length - typed.length) <= 2)
      .map((form) => ({ form, slips: slipsBetween(form, typed) }))
      .filter(({ form, slips }) => slips <= slipsAllowed(form))
      .sort((a, b) => a.slips - b.slips);
    return best && names.get(best.form);
  };
  return { exact, near: (name) => exact(name) ?? near(name) };
}

const javaKeys = guesser([
  ...[...JAVA_SETTINGS.keys()].flatMap((key) => [[key, key] as const, [key.replace(/\.ms$/, ''), key] as const]),
  ...[...BOOT_SETTINGS.values()].flatMap(({ name, clientKey }) =>
    clientKey ? [[name.replace('consumer.', ''), clientKey] as const] : [],
  ),
  ...Object.entries(OTHER_NAMES),
]);

/** A producer's keys, with which a consumer often shares its properties. */
export const isProducers = (name: string): boolean => /^(key|value)serializer(class)?$/.test(letters(name));

export const clientKeys: Guesser = {
  exact: (name) => javaKeys.exact(name),
  near: (name) => (isProducers(name) ? undefined : javaKeys.near(name)),
};

/** Of a setting's few values, the one that a wrong one is closest to, if any is close. */
export function nearestValue(text: string, values: readonly string[]): string | undefined {
  const [best, next] = values
    .map((value) => ({ value, slips: slipsBetween(letters(value), letters(text)) }))
    .sort((a, b) => a.slips - b.slips);
  const isClose = best && best.slips <= Math.min(2, Math.floor(best.value.length / 3));
  return isClose && best.slips !== next?.slips ? best.value : undefined;
}
