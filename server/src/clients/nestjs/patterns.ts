import { isOfType } from '../../catalog';
import { NEST_MICROSERVICES } from '../../catalog/nest';
import type { Annotation } from '../../program/form';
import { callValue } from '../../program/interpreter/calls';
import { scopeAt } from '../../program/interpreter/modules';
import { perRun, type Run } from '../../program/interpreter/run';
import { readName } from '../../program/interpreter/variables';
import { definite } from '../../program/marks';
import { annotationValues } from '../../program/objects/proxies';
import { type LibraryCall, unknown, type Value } from '../../program/values';
import { evaluate } from '../../program/interpreter/expressions';
import { SOURCES } from '../../workspace/stacks';
import { textsWith } from '../mentions';
import { microserviceName } from './decorators';

/** What `@EventPattern` or `@MessagePattern` is given, directly or by a decorator of the project's. */
export interface Pattern {
  annotation: Annotation;
  name: string;
  topics: Value | undefined;
  transport: Value | undefined;
  isWrapped: boolean;
}

const NAMES = ['EventPattern', 'MessagePattern'];

/** The texts that call one as a function. */
const textsCalling = perRun((run, name: string): string[] =>
  textsWith(run, name, SOURCES.script.extensions).filter((text) =>
    /(?<![@\w.])(Event|Message)Pattern[(<]|(Event|Message)Pattern as /.test(text),
  ),
);

const applied = (run: Run): Map<string, LibraryCall> => run.table(applied);

/** Hears of each call to a library, and keeps those that make a pattern. */
export function notePattern(call: LibraryCall): void {
  if (NAMES.includes(call.name) && isOfType(call.receiver.routes, [NEST_MICROSERVICES]))
    applied(call.scope.run).set(call.name, call);
}

/** Runs a decorator of the project's, and what that returns, to see which pattern it applies. */
function wrappedBy(run: Run, annotation: Annotation): Pattern | undefined {
  const { name, nameSite, elements } = annotation;
  const declares = new RegExp(String.raw`\b(function|const) ${name.replace(/\W/g, '\\$&')}\b`);
  if (!NAMES.flatMap((each) => textsCalling(run, each)).some((text) => declares.test(text))) return undefined;
  const at = { scope: scopeAt(run, annotation), site: annotation };
  const calls = applied(run);
  calls.clear();
  run.trace(() => {
    const args = [...elements.values()].map((each) => evaluate(at.scope, each));
    const decorator = definite(callValue(readName(at.scope, { ...nameSite, kind: 'name', name }), args, at));
    if (decorator.kind === 'function') callValue(decorator, [unknown(), unknown(), unknown()], at);
  });
  const [call] = calls.values();
  return call && { annotation, name: call.name, topics: call.args[0], transport: call.args[1], isWrapped: true };
}

export const patternIn = perRun((run, annotation: Annotation): Pattern | undefined => {
  const name = microserviceName(run, annotation) ?? '';
  if (!NAMES.includes(name)) return wrappedBy(run, annotation);
  const values = annotationValues(run, annotation);
  return { annotation, name, topics: values.get('value'), transport: values.get('1'), isWrapped: false };
});
