/** A consumer's variant is named by a profile, or by an environment. No profile's name has a space. */

const ENVIRONMENT = 'environment ';

export const environmentVariant = (name: string): string => ENVIRONMENT + name;

export const environmentOf = (variant: string | undefined): string | undefined =>
  variant?.startsWith(ENVIRONMENT) ? variant.slice(ENVIRONMENT.length) : undefined;

/** Such as "profile dev and environments prod, staging". */
export function variantsInWords(variants: readonly string[]): string {
  const distinct = [...new Set(variants)];
  const listed = (kind: string, names: string[]): string[] =>
    names.length > 0 ? [`${kind}${names.length > 1 ? 's' : ''} ${names.join(', ')}`] : [];
  return [
    ...listed(
      'profile',
      distinct.filter((each) => environmentOf(each) === undefined),
    ),
    ...listed(
      'environment',
      distinct.flatMap((each) => environmentOf(each) ?? []),
    ),
  ].join(' and ');
}
