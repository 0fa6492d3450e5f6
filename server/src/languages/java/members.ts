import { computed, orElse } from '../../program/interpreter/operators';
import { choose } from '../../program/interpreter/forks';
import type { Intrinsic } from '../../program/language';
import { named } from '../../program/builtins/intrinsics';
import type { Literal } from '../../program/form';
import { type CallSite, constant, constantOf, force, type Known, unknown, type Value } from '../../program/values';
import { receiverOf, variableAt } from '../../program/written';

/** What Java's own strings and arrays do, as far as settings are built with them. */

const ON_TEXT: Record<string, ((text: string, first: Literal, second?: Literal) => Literal) | undefined> = {
  startsWith: (text, start, from = 0) => text.startsWith(String(start), Number(from)),
  endsWith: (text, end) => text.endsWith(String(end)),
  substring: (text, start, end = text.length) => text.slice(Number(start), Number(end)),
  replace: (text, old, fresh) => text.split(String(old)).join(String(fresh)),
};

export function callOnText(self: Known, name: string, args: Value[], { site }: CallSite): Value | undefined {
  if (self.kind !== 'constant' || typeof self.value !== 'string' || !Object.hasOwn(ON_TEXT, name)) return undefined;
  const given = args.flatMap((arg) => constantOf(arg) ?? []);
  const [first, second] = given;
  if (!first || given.length < args.length) return undefined;
  const result = computed(ON_TEXT[name]?.(self.value, first.value, second?.value) ?? null, site, [self, ...given]);
  return result.kind === 'constant' ? { ...result, derived: true } : result;
}

/** A program is assumed to be given no arguments, so that its own fallbacks give the values. */
export function argumentCount(self: Known, name: string, { scope, site }: CallSite): Value | undefined {
  const { fn } = scope.frame;
  if (name !== 'length' || self.kind !== 'unknown' || fn.name !== 'main' || !fn.params[0]) return undefined;
  const isArguments = variableAt(scope.run, receiverOf(site)) === fn.params[0];
  return isArguments ? { ...constant(0, site), derived: true, assumed: 'the command line' } : undefined;
}

const hasText: Intrinsic = ([value], { site }) => {
  const known = value && force(value);
  return known?.kind === 'constant' ? computed(String(known.value ?? '').trim() !== '', site, [known]) : undefined;
};

const lacksText: Intrinsic = (args, at, receiver) => {
  const has = constantOf(hasText(args, at, receiver));
  return has && { ...has, value: !has.value };
};

const orDefault: Intrinsic = ([value, fallback], { scope, site }) =>
  value && fallback && orElse(scope, value, site, () => fallback);

const textOrDefault: Intrinsic = (args, at, receiver) => {
  const [value = unknown(), fallback = unknown()] = args;
  return choose(
    at.scope,
    hasText(args, at, receiver) ?? unknown(),
    () => value,
    () => fallback,
  );
};

const COMMONS = ['org.apache.commons.lang3', 'org.apache.commons.lang'];

/** The helpers by which code falls back on a default. */
export const FALLBACKS: [string, Intrinsic][] = [
  ['java.util.Objects.toString', orDefault],
  ['com.google.common.base.MoreObjects.firstNonNull', orDefault],
  ['com.google.common.base.Strings.isNullOrEmpty', lacksText],
  ...named('org.springframework.util.StringUtils', ['hasText', 'hasLength'], hasText),
  ...named('org.springframework.util', ['StringUtils.isEmpty', 'ObjectUtils.isEmpty'], lacksText),
  ...COMMONS.flatMap((commons) => [
    ...named(commons, ['StringUtils.defaultString', 'ObjectUtils.defaultIfNull'], orDefault),
    ...named(`${commons}.StringUtils`, ['defaultIfBlank', 'defaultIfEmpty'], textOrDefault),
    ...named(`${commons}.StringUtils`, ['isNotBlank', 'isNotEmpty'], hasText),
    ...named(`${commons}.StringUtils`, ['isBlank', 'isEmpty'], lacksText),
  ]),
];
