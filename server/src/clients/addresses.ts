import { force, stringOf, type Value } from '../program/values';

const ADDRESS = /^(?:[\w-]+:\/\/)?((?:\[[\da-f:.]+\]|[\w.-]+):\d{1,5})$/i;

/** The addresses that a value gives: a list for each cluster that it may name. What is not known is left out. */
export function clustersIn(value: Value | undefined): string[][] {
  const known = value && force(value);
  if (known?.kind === 'choice') return known.options.flatMap(clustersIn);
  const addresses =
    known?.kind === 'list'
      ? known.items.flatMap(clustersIn).flat()
      : (stringOf(known) ?? '').split(/[\s,]+/).flatMap((part) => ADDRESS.exec(part)?.[1] ?? []);
  return addresses.length > 0 ? [[...new Set(addresses)]] : [];
}
