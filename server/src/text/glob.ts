const MAX_LENGTH = 1000;
/** Matching takes time that multiplies with each one. */
const MAX_WILDCARDS = 8;

/** Why a glob is past what can be matched quickly, if it is. */
export function faultOfGlob(glob: string): string | undefined {
  if (glob.length > MAX_LENGTH) return `it is longer than ${MAX_LENGTH} characters`;
  const wildcards = glob.match(/\*+/g)?.length ?? 0;
  return wildcards > MAX_WILDCARDS ? `it has more than ${MAX_WILDCARDS} wildcards` : undefined;
}
