import type { Stmt } from '../program/form';
import type { LibraryCall } from '../program/values';
import { isStatement, nodesAround } from '../program/walk';

/** The statement that is nothing but this call, awaited or not, so that nothing misses its result. */
export function soleStatement({ scope, site }: LibraryCall): Stmt | undefined {
  const statement = nodesAround(scope.unit, site).findLast(isStatement);
  if (statement?.kind !== 'evaluate') return undefined;
  const { value } = statement;
  // The body of a lambda, or the step of a loop, is an expression in a statement's place.
  const isWhole =
    !scope.language.classScoped || statement.end > value.end || scope.language.writer.fromJava !== undefined;
  return isWhole && (value.kind === 'await' ? value.value : value) === site ? statement : undefined;
}
