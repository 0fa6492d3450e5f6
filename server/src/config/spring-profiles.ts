import { perNode } from '../text/once';
import type { ConfigDocument } from './document';
import { commaSeparated, entriesAt, type SpringProperties } from './spring-properties';

const PROFILE_NAME = /[^\s!&|()]+/g;
const MAX_EXPRESSION_LENGTH = 1000;

/** The profile expressions of which one must hold for the document to apply. */
export const conditionsOf = perNode((document: ConfigDocument): readonly string[] =>
  ['spring.config.activate.on-profile', 'spring.profiles']
    .flatMap((key) => entriesAt(document, key))
    .flatMap(({ value }) => commaSeparated(value)),
);

export const profilesNamedBy = perNode((document: ConfigDocument): readonly string[] =>
  conditionsOf(document).flatMap((condition) => (/[@$]/.test(condition) ? [] : (condition.match(PROFILE_NAME) ?? []))),
);

const platformOf = perNode(
  (document: ConfigDocument) => entriesAt(document, 'spring.config.activate.on-cloud-platform')[0],
);

/** `active` is undefined while the profiles are still to be found, when only unconditional documents apply. */
export function applies(
  document: ConfigDocument,
  active: readonly string[] | undefined,
  onKubernetes = false,
): boolean {
  const platform = platformOf(document);
  if (platform && !(onKubernetes && platform.value.toLowerCase() === 'kubernetes')) return false;
  const conditions = conditionsOf(document);
  return conditions.length === 0 || (!!active && conditions.some((condition) => holds(condition, active)));
}

/** Whether a profile expression, such as `prod & !eu`, holds. */
export function holds(expression: string, active: readonly string[]): boolean {
  if (expression.length > MAX_EXPRESSION_LENGTH) return false;
  const tokens = (expression.match(/[!&|()]|[^\s!&|()]+/g) ?? []).reverse();
  const operand = (): boolean => {
    const token = tokens.pop() ?? '';
    return token === '!' ? !operand() : token === '(' ? group() : active.includes(token);
  };
  // Spring refuses `&` and `|` together without parentheses, so neither binds tighter.
  const group = (): boolean => {
    let result = operand();
    for (let operator; (operator = tokens.pop()) === '&' || operator === '|';) {
      const right = operand();
      result = operator === '&' ? result && right : result || right;
    }
    return result;
  };
  return group();
}

/** Every document's includes count, not only those of the one that wins. */
export const includedProfiles = (documents: readonly ConfigDocument[], properties: SpringProperties): string[] =>
  documents
    .toReversed()
    .flatMap((document) => commaSeparated(properties.resolve(entriesAt(document, 'spring.profiles.include'))?.value));

/** The profiles in force, of which the last wins. `chosen` stands in for `spring.profiles.active`. */
export function activeProfiles(
  documents: readonly ConfigDocument[],
  properties: SpringProperties,
  chosen: readonly string[] | undefined,
): string[] {
  const listAt = (key: string): string[] => commaSeparated(properties.get(`spring.profiles.${key}`)?.value);
  const named = [...includedProfiles(documents, properties), ...(chosen ?? listAt('active'))];
  const pending = ([named, listAt('default')].find((names) => names.length > 0) ?? ['default']).reverse();
  const active = new Set<string>();
  for (let profile; (profile = pending.pop()) !== undefined;) {
    if (active.has(profile)) continue;
    active.add(profile);
    for (const member of listAt(`group.${profile}`).reverse()) pending.push(member);
  }
  return [...active];
}
