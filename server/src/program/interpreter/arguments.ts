import { perNode } from '../../text/once';
import type { Site } from '../../text/source';
import { copyOf } from '../builtins/maps';
import type { FunctionDecl } from '../form';
import { marksOf } from '../marks';
import { constant, list, type MapValue, unknown, type Value } from '../values';
import type { Run } from './run';

/** Named arguments, which a call passes as one map. */

export const isNamed = (arg: Value): arg is MapValue => arg.kind === 'map' && arg.named === true;

export const positional = <V extends Value>(args: readonly V[]): V[] => args.filter((arg) => !isNamed(arg));

/** The argument that is given by a name, or else at a position. */
export const argumentOf = (args: readonly Value[], name: string, position = Infinity): Value | undefined =>
  args.find(isNamed)?.entries.get(name)?.value ?? positional(args)[position];

const collects = perNode((fn: FunctionDecl): boolean => fn.params.some((param) => param.collects));

/** One argument for each of a function's parameters. One that is not given is null, for its default to fill in. */
export function byParameter(run: Run, fn: FunctionDecl, args: Value[], site: Site): Value[] {
  const named = args.find(isNamed);
  const trailing = args.find((arg) => arg.kind === 'function' && arg.fn.trailing && arg.fn.end === site.end);
  if (!named && !trailing && !collects(fn)) return args;
  const [left, others] = [positional(args).filter((arg) => arg !== trailing), copyOf(run, named, named?.site ?? site)];
  return fn.params.map((param, i) => {
    if (param.collects === 'named') return others;
    const given = others.entries.get(param.name)?.value;
    others.entries.delete(param.name);
    if (given) return given;
    if (trailing && i === fn.params.length - 1) return trailing;
    if (param.collects ?? (fn.variadic && i === fn.params.length - 1)) return list(left.splice(0));
    return left.shift() ?? (named?.openedAt ? unknown(marksOf(named.others)) : constant(null, param));
  });
}

/** Puts a library's leading parameters in their places, where they are given by name. The map of names stays last. */
export function inOrderOf(parameters: readonly string[], args: readonly Value[]): Value[] {
  const ordered = positional(args);
  for (const name of parameters.slice(ordered.length)) {
    const given = argumentOf(args, name);
    if (!given) break;
    ordered.push(given);
  }
  return [...ordered, ...args.filter(isNamed)];
}
