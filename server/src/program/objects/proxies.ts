import { PROXY_ANNOTATIONS } from '../../catalog';
import type { AnnotationEntry, RetryModel } from '../../catalog/model';
import { JVM_EXTENSIONS } from '../../workspace/stacks';
import { entriesOf } from '../builtins/maps';
import { spawnCall } from '../builtins/pending';
import type { Annotation, FunctionDecl } from '../form';
import { invoke } from '../interpreter/calls';
import { evaluate } from '../interpreter/expressions';
import { scopeAt } from '../interpreter/modules';
import { perRun, type Run } from '../interpreter/run';
import { retrying, type RetryPolicy, retryPolicy } from '../libraries/callbacks';
import { type CallSite, defer, force, type FunctionValue, list, stringOf, type Value } from '../values';
import { typeAround } from '../walk';
import { findAnnotation, typeScope } from './types';

/** An annotation's elements, with placeholders filled in. Those of a nested annotation stand beside its own. */
export const annotationValues = perRun((run, annotation: Annotation): Map<string, Value> => {
  const file = scopeAt(run, annotation);
  const type = typeAround(file.unit, annotation);
  const scope = type ? typeScope(run, type) : file;
  const filled = (value: Value): Value => {
    const known = force(value);
    return known.kind === 'list'
      ? list(known.items.map(filled))
      : (run.application.framework?.interpolate(run, known) ?? known);
  };
  const values = new Map<string, Value>();
  for (const [name, expr] of annotation.elements) {
    const value = defer(() => run.quietly(() => filled(evaluate(scope, expr))));
    const nested = expr.kind === 'object' ? force(value) : undefined;
    if (nested?.kind !== 'map') values.set(name, value);
    else
      for (const [inner, entry] of entriesOf(nested))
        values.set(
          `${name}.${inner}`,
          defer(() => filled(entry)),
        );
  }
  return values;
});

function policyOf(run: Run, model: RetryModel, annotation: Annotation): RetryPolicy | undefined {
  const values = annotationValues(run, annotation);
  const prefixes =
    model.settingsPrefixes?.map((prefix) => prefix.replace('{name}', stringOf(values.get('name')) ?? '')) ?? [];
  const setting = (key: string): Value | undefined =>
    prefixes.map((prefix) => run.application.framework?.setting(`${prefix}.${key}`)).find((each) => each);
  return retryPolicy(model, (names) => {
    const value = names.map((name) => values.get(name) ?? setting(name)).find((each) => each);
    return value && [value];
  });
}

function isEnabled({ program, application: { modules } }: Run, { enabled }: AnnotationEntry): boolean {
  if (!enabled) return true;
  const has = (word: string, extensions: readonly string[] = JVM_EXTENSIONS): boolean =>
    program.workspace.mentioning(word, { extensions, modules }).length > 0;
  return !has(enabled.in) || enabled.by.some((word) => has(word) || has(word, ['.xml']));
}

const proxyAnnotationsOf = perRun((run, fn: FunctionDecl) =>
  fn.private || fn.static
    ? []
    : PROXY_ANNOTATIONS.flatMap((entry) => {
        const annotation =
          findAnnotation(run, fn, ...entry.types) ?? (fn.owner && findAnnotation(run, fn.owner, ...entry.types));
        return annotation && isEnabled(run, entry) ? [{ entry, annotation }] : [];
      }),
);

/** A call that an annotation sends to another thread. */
export interface ProxiedCall extends CallSite {
  annotation: Annotation;
}

/** Does what a method's annotations make the framework's proxy do around it. */
export function wrapInAnnotations(fn: FunctionDecl, at: CallSite, action: () => Value): Value {
  const { run } = at.scope;
  const wrapped = proxyAnnotationsOf(run, fn).reduce((inner, { entry: { retry, runs }, annotation }): (() => Value) => {
    if (retry) return () => retrying(run, policyOf(run, retry, annotation), annotation, inner);
    const proxied: ProxiedCall = { ...at, annotation };
    return runs ? (): Value => spawnCall(proxied, inner) : (): Value => run.with({ inTransaction: true }, inner);
  }, action);
  return wrapped();
}

export const throughProxy = (target: FunctionValue, args: Value[], at: CallSite): Value =>
  wrapInAnnotations(target.fn, at, () => invoke(target, args, at));
