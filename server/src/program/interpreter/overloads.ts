import { simpleName } from '../../text/names';
import type { FunctionDecl } from '../form';
import { ancestryOf } from '../objects/types';
import { force, type Known, type Value } from '../values';
import { isNamed, positional } from './arguments';
import type { Scope } from './scope';

/** The simple names of the parameter types that a value would suit. */
export function typesSuiting(value: Known, { run }: Scope): (string | undefined)[] {
  switch (value.kind) {
    case 'constant':
      if (value.duration) return ['Duration'];
      return typeof value.value === 'string' ? ['String'] : ['int', 'long', 'Integer', 'Long', 'boolean'];
    case 'text':
      return ['String'];
    case 'list':
      return ['List', 'Collection', 'Iterable', 'Set', '[]', 'ConsumerRecords'];
    case 'map':
      return ['Map', 'Properties'];
    case 'instance':
      return ancestryOf(run, value.type).types.map((type) => type.name);
    case 'unknown':
      return [value.type?.ref.name];
    case 'library':
      return [value.declared?.ref.name, ...value.routes.map((route) => route.type)];
    default:
      return [];
  }
}

/** Whether so many arguments give each parameter that has no default one, and leave none over. */
export const mayTake = ({ params, variadic }: FunctionDecl, count: number): boolean =>
  (variadic || count <= params.length) && count >= params.filter(({ init }) => !init).length - Number(variadic);

export function selectOverload(candidates: FunctionDecl[], given: Value[], scope: Scope): FunctionDecl | undefined {
  if (!scope.language.classScoped) return candidates.find((fn) => fn.body) ?? candidates[0];
  const args = positional(given);
  const names = [...(given.find(isNamed)?.entries.keys() ?? [])];
  const count = args.length + names.length;
  const named = candidates.filter(({ params }) => names.every((name) => params.some((param) => param.name === name)));
  const exact = named.filter((fn) => fn.params.length === count);
  const fitting = exact.length > 0 ? exact : named.filter((fn) => mayTake(fn, count));
  if (fitting.length <= 1) return fitting[0];
  const typeAt = (fn: FunctionDecl, i: number): string => simpleName(fn.params[i]?.type?.name ?? '');
  // An overload seldom calls itself; far more often it calls its neighbour.
  const scores = fitting.map((fn): number => (fn === scope.frame.fn ? -1 : 0));
  args.forEach((arg, i) => {
    if (new Set(fitting.map((fn) => typeAt(fn, i))).size === 1) return;
    const suiting = typesSuiting(force(arg), scope).map((name) => name && simpleName(name));
    fitting.forEach((fn, n) => (scores[n] = (scores[n] ?? 0) + (suiting.includes(typeAt(fn, i)) ? 2 : 0)));
  });
  return fitting[scores.indexOf(Math.max(...scores))];
}
