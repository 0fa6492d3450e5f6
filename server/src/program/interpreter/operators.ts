import type { Site } from '../../text/source';
import type { ExprOf, Literal, Operator } from '../form';
import { marksOf } from '../marks';
import { asNumber, partOf, partOfSum } from '../records/parts';
import { type Constant, constant, force, isNull, type Known, type Marks, unknown, type Value } from '../values';
import { evaluate } from './expressions';
import { asCondition, choose, lookupOf, truthOf } from './forks';
import type { Scope } from './scope';

const MAX_TEXT = 20_000;
const MAX_PARTS = 200;

/** A constant worked out from others. Writing over it would cut it off from a setting or a variable that feeds it. */
export function computed(value: Literal, site: Site, from: readonly Value[]): Value {
  if (typeof value === 'number' && !Number.isFinite(value)) return unknown();
  const constants = from.map(force).filter((each): each is Constant => each.kind === 'constant');
  const assumed = constants.find((each) => each.assumed)?.assumed;
  const fed = constants.some((each) => each.bare ?? each.derived ?? each.assumed);
  return { ...constant(value, site), assumed, derived: fed || undefined };
}

const FLIPPED = { found: 'absent', absent: 'found', state: 'state' } as const;

function answer(value: Known, flipped: boolean): Value {
  const lookup = lookupOf(value);
  return unknown({ ...marksOf([value]), lookup: lookup && flipped ? FLIPPED[lookup] : lookup } satisfies Marks);
}

export function not(value: Value, site: Site): Value {
  const known = force(value);
  const truth = truthOf(known);
  return truth ? computed(!truth.holds, site, [known]) : answer(known, true);
}

export function isPresent(value: Value, site: Site): Value {
  const known = force(value);
  if (known.kind === 'constant') return computed(known.value !== null, site, [known]);
  return truthOf(known) || (known.kind === 'unknown' && known.present) ? constant(true, site) : answer(known, false);
}

export const orElse = (scope: Scope, value: Value, site: Site, fallback: () => Value): Value =>
  choose(scope, isPresent(value, site), () => value, fallback);

export function concatenate(values: readonly Value[], site: Site): Value {
  const parts = values.map(force).flatMap((part) => (part.kind === 'text' ? part.parts : [part]));
  if (parts.length > MAX_PARTS) return unknown(marksOf(parts));
  if (!parts.every((part) => part.kind === 'constant' && part.value !== null)) return { kind: 'text', parts };
  const text = parts.map((part) => String((part as Constant).value)).join('');
  const [only, ...more] = parts.filter((part) => (part as Constant).value !== '') as Constant[];
  if (only && more.length === 0) return { ...only, value: text };
  return text.length > MAX_TEXT ? unknown() : computed(text, site, parts);
}

const ARITHMETIC: Partial<Record<Operator, (a: number, b: number) => number>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '**': (a, b) => a ** b,
  '<<': (a, b) => a * 2 ** b,
};

const COMPARISONS: Partial<Record<Operator, (a: number, b: number) => boolean>> = {
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
};

const KIND = /(type|kind|channel|category|currency)$/i;
const LABEL = /(type|kind|channel|category|currency|^id|name)$/i;
const QUANTITY = /amount|balance|stock|qty|quantity|available|credit/i;

function compare(scope: Scope, operator: Operator, left: Known, right: Known, site: Site): Value {
  const holds = COMPARISONS[operator];
  const equality = operator === '==' || operator === '!=';
  // Of two constants, either may be assumed, and then so is the answer.
  if (equality && (isNull(left) || isNull(right)) && (left.kind !== 'constant' || right.kind !== 'constant')) {
    const present = isPresent(right.kind === 'constant' && right.value === null && !right.assumed ? left : right, site);
    return operator === '!=' ? present : not(present, site);
  }
  if (left.kind === 'constant' && right.kind === 'constant') {
    if (typeof left.value === 'number') scope.frame.counts = true;
    const result = equality
      ? (left.value === right.value) === (operator === '==')
      : holds?.(Number(left.value), Number(right.value));
    return computed(result === true, site, [left, right]);
  }
  // What kind of thing it is, or whether there is enough of it, says nothing of whether this record was seen.
  const isLabel = [left, right].some((side) => side.kind === 'constant' && typeof side.value === 'string');
  const topic = !equality ? QUANTITY : isLabel ? LABEL : KIND;
  if ([left, right].some((side) => side.kind === 'unknown' && topic.test(side.stored?.name ?? ''))) return unknown();
  const [subject, bound] = right.kind === 'constant' ? [left, right] : [right, left];
  if (bound.kind === 'constant' && typeof bound.value !== 'string' && holds) {
    const at = (n: number): boolean =>
      subject === left ? holds(n, Number(bound.value)) : holds(Number(bound.value), n);
    // It asks only whether there are any: the poll is taken to be full, and a look-up keeps its sense.
    if (at(0) !== at(1) && subject.kind === 'unknown' && subject.countsRecords && at(1) === at(2))
      return constant(at(1), site);
    if (at(0) !== at(1)) return answer(subject, at(0));
  }
  return unknown(marksOf([left, right]));
}

export function calculate(scope: Scope, operator: Operator, left: Known, right: Known, site: Site): Value {
  const joinsCollections = operator === '+' && (left.kind === 'map' || left.kind === 'list');
  const joined = joinsCollections && scope.language.callBuiltin?.(left, 'plus', [right], { scope, site });
  if (joined) return joined;
  const isText = (value: Known): boolean =>
    value.kind === 'text' || (value.kind === 'constant' && typeof value.value === 'string');
  if (operator === '+' && (isText(left) || isText(right))) return concatenate([left, right], site);
  if (left.kind === 'constant' && right.kind === 'constant') {
    if (left.value === null || right.value === null) return left.value === null && left.assumed ? left : unknown();
    const [a, b] = [Number(left.value), Number(right.value)];
    const result = ARITHMETIC[operator]?.(a, b) ?? NaN;
    const integral = operator === '/' && scope.language.classScoped && Number.isInteger(a) && Number.isInteger(b);
    return computed(integral ? Math.trunc(result) : result, site, [left, right]);
  }
  const stored = [left, right]
    .map((value) => (value.kind === 'unknown' ? value.stored : undefined))
    .find((each) => each);
  const steps = operator === '+' || operator === '-';
  return {
    ...unknown(marksOf([left, right])),
    stored: stored && steps ? { ...stored, stepped: true } : undefined,
    part: partOfSum(operator, left, right, site),
  };
}

function shortCircuit(scope: Scope, operator: '&&' | '||', left: Known, right: () => Value): Value {
  let second: Value | undefined;
  const rest = (): Value => (second = force(right()));
  const result = operator === '&&' ? choose(scope, left, rest, () => left) : choose(scope, left, () => left, rest);
  // `!user || !user.email` asks no more of the store than its first half does.
  if (second?.kind === 'unknown' && !lookupOf(second) && lookupOf(left)) return answer(left, false);
  // `unknown && false` is false all the same.
  return second?.kind === 'constant' && second.value === (operator === '||') && !second.assumed && !truthOf(left)
    ? second
    : result;
}

export function applyOperator(scope: Scope, expr: ExprOf<'operator'>): Value {
  const { operator, operands } = expr;
  if (operator === 'concat')
    return concatenate(
      operands.map((operand) => evaluate(scope, operand)),
      expr,
    );
  const [first, second] = operands;
  const left = first ? force(evaluate(scope, first)) : unknown();
  const right = (): Value => (second ? evaluate(scope, second) : unknown());
  if (operator === '!') return not(asCondition(scope, left), expr);
  if (operator === 'negate') return calculate(scope, '-', constant(0, expr), left, expr);
  if (operator === '??') return orElse(scope, left, expr, right);
  if (operator === '&&' || operator === '||') return shortCircuit(scope, operator, left, right);
  // Unary plus only converts, so the value keeps its source.
  if (operator === '*' && second?.kind === 'literal' && second.value === 1) return toNumber(left);
  return (operator in COMPARISONS ? compare : calculate)(scope, operator, left, force(right()), expr);
}

export function toNumber(value: Value | undefined): Value {
  const known = value ? force(value) : unknown();
  if (known.kind !== 'constant') return { ...unknown(marksOf([known])), part: asNumber(known) };
  if (known.value === null) return known;
  return Number.isFinite(Number(known.value)) && known.value !== ''
    ? { ...known, value: Number(known.value) }
    : unknown();
}

export function toText(value: Value | undefined): Value {
  const known = value ? force(value) : unknown();
  if (known.kind === 'constant') return known.value === null ? known : { ...known, value: String(known.value) };
  return known.kind === 'text' ? known : { ...unknown(marksOf([known])), part: partOf(known) };
}

/** Fills a template's `%s` and `%d`. */
export function format([template, ...args]: readonly Value[], site: Site): Value {
  const known = template && force(template);
  if (known?.kind !== 'constant' || typeof known.value !== 'string')
    return unknown(marksOf([template ?? unknown(), ...args]));
  const pieces = known.value.split(/%[sd]/);
  return concatenate(
    pieces.flatMap((piece, i) => [
      { ...known, value: piece },
      ...(i < pieces.length - 1 ? [args[i] ?? unknown()] : []),
    ]),
    site,
  );
}
