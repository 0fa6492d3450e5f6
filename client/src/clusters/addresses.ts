import { addressMapper, formatAddress, parseAddresses } from '../../../server/src/lag/connection/address';
import { faultOf } from '../../../server/src/lag/failure';

function problemOf(parse: () => unknown): string | undefined {
  try {
    parse();
    return undefined;
  } catch (error) {
    const { message, remedy } = faultOf(error);
    return `${message} ${remedy}`;
  }
}

export const addressesIn = (text: string): string[] => parseAddresses(text).map(formatAddress);

export const addressProblem = (text: string): string | undefined =>
  problemOf(() => addressesIn(text)) ?? (addressesIn(text).length === 0 ? 'Give at least one host:port.' : undefined);

export const mappingProblem = (map: Record<string, string>): string | undefined => problemOf(() => addressMapper(map));

export const formatMap = (map: Record<string, string> = {}): string =>
  Object.entries(map)
    .map(([from, to]) => `${from}=${to}`)
    .join(', ');

/** Reads `a=b, c=d`. Undefined where a part is no such pair. */
export function parseMap(text: string): Record<string, string> | undefined {
  const pairs = text
    .split(',')
    .filter((part) => part.trim())
    .map(
      (part) =>
        /^([^=]*)=(.*)$/
          .exec(part)
          ?.slice(1)
          .map((side) => side.trim()) ?? [],
    );
  return pairs.every(([from, to]) => from && to) ? Object.fromEntries(pairs as [string, string][]) : undefined;
}

export function tokenUrlProblem(text: string): string | undefined {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) return 'Write a URL that starts with https://.';
  return new URL(text).password
    ? 'Leave the secret out of the URL. Pollwise asks for it, and keeps it out of settings.'
    : undefined;
}
