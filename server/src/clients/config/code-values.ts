import type { SettingSpec } from '../../catalog/settings/model';
import type { Expr, Unit, Variable } from '../../program/form';
import type { Program } from '../../program/program';
import { functionAround, nameOf, nodesIn, typeAround } from '../../program/walk';
import { replace } from '../../text/edit';
import { simpleName } from '../../text/names';
import { textOf } from '../../text/source';
import type { SettingFault } from '../facts/setting-facts';
import { FAILS_TO_START, remedyOf } from './value-faults';

/** Objects that code puts in a consumer's properties, and that the client refuses whatever their value. */

type Refused = 'Long' | 'Duration';

function variableNamed(unit: Unit, at: Expr, name: string, isField: boolean): Variable | undefined {
  const fn = functionAround(unit, at);
  const locals = nodesIn(fn.body ?? []).flatMap((node) => ('variable' in node ? [node.variable] : []));
  // A closure may see a variable of the method around it.
  if (!isField && !fn.owner) return undefined;
  const named = (all: readonly Variable[]): Variable[] => all.filter((each) => each.name === name);
  const [own, another] = isField ? [] : named([...fn.params, ...locals]);
  return another ? undefined : (own ?? named(typeAround(unit, at)?.fields ?? [])[0]);
}

function refusedNamed(type: string | undefined): Refused | undefined {
  const name = simpleName(type ?? '');
  return name === 'Duration' ? name : /^[lL]ong$/.test(name) ? 'Long' : undefined;
}

function typeOf(unit: Unit, expr: Expr): Refused | undefined {
  switch (expr.kind) {
    case 'literal':
      return /^\d[\d_]*[lL]$/.test(textOf(expr)) ? 'Long' : undefined;
    case 'cast':
      return refusedNamed(expr.type.name);
    case 'name':
      return refusedNamed(variableNamed(unit, expr, expr.name, false)?.type?.name);
    case 'member':
      return expr.object.kind === 'this'
        ? refusedNamed(variableNamed(unit, expr, expr.name, true)?.type?.name)
        : undefined;
    case 'operator':
      return expr.operator === '*' && expr.operands.some((each) => typeOf(unit, each) === 'Long') ? 'Long' : undefined;
    case 'call':
      if (nameOf(expr.callee) === 'toMillis' && expr.callee.kind === 'member') return 'Long';
      return /^Duration\.of\w+$/.test(textOf(expr.callee)) ? 'Duration' : undefined;
    default:
      return undefined;
  }
}

function asInt(expr: Expr, type: Refused): string {
  const text = textOf(expr).replace(/\r\n?/g, '\n');
  if (expr.kind === 'literal' && Number(expr.value) < 2 ** 31) return text.slice(0, -1);
  return `Math.toIntExact(${text}${type === 'Duration' ? '.toMillis()' : ''})`;
}

export function typeFaults(program: Program, { name, type, unit: measure }: SettingSpec, expr: Expr): SettingFault[] {
  const unit = type === 'int' || type === 'long' ? program.unitAt(expr) : undefined;
  const given = unit && typeOf(unit, expr);
  if (!given || (given === 'Long' && type === 'long')) return [];
  const fits = given === 'Long' ? expr.kind !== 'literal' || Number(expr.value) < 2 ** 31 : measure === 'ms';
  return [
    {
      site: expr,
      cause: `${name} is given a ${given} but takes only ${type === 'int' ? 'an Integer' : 'a number'} or a String`,
      effect: FAILS_TO_START,
      advice: 'Convert it to an int.',
      remedies: () => (fits ? remedyOf('Convert to an int', [replace(expr, asInt(expr, given))]) : []),
    },
  ];
}
