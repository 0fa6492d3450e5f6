import { evaluateAsWritten } from '../../program/interpreter/expressions';
import { observe } from '../../program/interpreter/reach';
import { perRun, Run } from '../../program/interpreter/run';
import { definite } from '../../program/marks';
import type { CallExpr, Unit } from '../../program/form';
import { type Known, type Library, stringOf } from '../../program/values';
import { callsNamed } from '../../program/walk';
import { unitsWith } from '../../program/written';
import { entryOf } from '../settings';

const makersIn = (unit: Unit): CallExpr[] => callsNamed(unit, 'consumer').filter(({ args }) => args.length === 1);

function groupOf(made: Known): string | undefined {
  const options = made.kind === 'library' ? made.madeBy?.args[0] : undefined;
  return options?.kind === 'map' ? stringOf(entryOf(options, 'groupId')) : undefined;
}

/** A consumer whose way to a file is lost is the only one that the file, or else its application, makes. */
export const onlyConsumerFor = perRun((run, unit: Unit): Library | undefined => {
  const own = makersIn(unit);
  const [call, another] = own.length > 0 ? own : [...unitsWith(run, unit.main, '.consumer(')].flatMap(makersIn);
  if (!call || another) return undefined;
  // The run in hand may be inside that very function.
  const ways = observe(new Run(run.application), call, (scope) => {
    const value = definite(evaluateAsWritten(scope, call));
    return { seen: [value], value };
  });
  const [made] = ways;
  return made?.kind === 'library' && ways.every((way) => groupOf(way) === groupOf(made)) ? made : undefined;
});
