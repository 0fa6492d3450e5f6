import { findEffect, isOfType } from '../../catalog';
import { JAVA_CONSUMER_TYPES } from '../../catalog/kafka';
import { fillIn } from '../libraries/escapes';

import type { Route } from '../../catalog';
import type { FunctionDecl, TypeDecl } from '../form';
import { latencyOf, underLatency } from '../interpreter/latencies';
import type { Run } from '../interpreter/run';
import { callLibrary } from '../libraries/library';
import { marksOf } from '../marks';
import {
  type CallSite,
  constant,
  type Instance,
  library,
  type Library,
  type TypeValue,
  unknown,
  type Value,
} from '../values';
import { mapperOf } from '../writes/sql';
import { finishConstruction } from './fields';
import { mappedBy } from './mappers';
import { wrapInAnnotations } from './proxies';
import { typed } from './typed';
import { ancestryOf, annotationNames, isConcrete, qualifiedName, typeScope } from './types';

/** Methods that the project's code does not define: inherited from a library, or declared for one to implement. */

const MAPPER = 'org.apache.ibatis.annotations.Mapper';

/** The library types that could supply a method: its class's supertypes, and the annotations that ask for a client. */
function routesTo(run: Run, type: TypeDecl, name: string, fn: FunctionDecl | undefined): Route[] {
  const { types, libraries } = ancestryOf(run, type);
  const isInterface = type.kind === 'interface';
  const markers = isInterface ? [fn ?? [], types].flat().flatMap(({ annotations }) => annotations) : [];
  const { routes } = library(...markers.flatMap((annotation) => annotationNames(run, annotation)));
  routes.push(...libraries.flatMap((base) => base.type.routes));
  if (fn && isInterface && !findEffect(routes, name) && mapperOf(run, type)) routes.push({ type: MAPPER, path: [] });
  return routes;
}

function callBase(
  object: Instance | TypeValue,
  name: string,
  fn: FunctionDecl | undefined,
  args: Value[],
  at: CallSite,
): Value {
  const { run } = at.scope;
  const routes = routesTo(run, object.type, name, fn);
  if (findEffect(routes, name) ?? (!fn && routes.length > 0)) {
    // Its constructor gives the library's its settings.
    if (object.kind === 'instance' && isOfType(routes, JAVA_CONSUMER_TYPES)) finishConstruction(run, object);
    const base: Library = { ...library(), routes, owner: object.type, opaque: true, marks: marksOf([object]) };
    return callLibrary(object.kind === 'instance' && !fn ? (object.base ??= base) : base, name, args, at, fn);
  }
  if (fn && object.kind === 'instance' && object.origin !== 'data')
    run.emit({ kind: 'unresolved', site: at.site, name: qualifiedName(fn) });
  fillIn(name, args);
  return unknown(marksOf([object, ...args]));
}

/** `fn` is the project's declaration of the method, if it has one. */
export function callInherited(
  object: Instance | TypeValue,
  name: string,
  fn: FunctionDecl | undefined,
  args: Value[],
  at: CallSite,
): Value {
  const { run } = at.scope;
  const { type } = object;
  if (object.kind === 'type' && !fn) {
    if (name === 'getSimpleName') return { ...constant(type.name, at.site), derived: true };
    if (/^get(ClassLoader|Resource)/.test(name)) return callLibrary(library('java.lang.Class'), name, args, at);
  }
  if (name === 'GetType' && !fn && object.kind === 'instance' && object.origin !== 'data' && isConcrete(type))
    return { kind: 'type', type };
  if (!fn) return callBase(object, name, fn, args, at);
  const mapped = mappedBy(fn, args, at);
  if (mapped) return mapped;
  let result: Value = unknown();
  const body = run.collect(() => (result = wrapInAnnotations(fn, at, () => callBase(object, name, fn, args, at))));
  run.emit(...underLatency(body, run.steps && latencyOf(run, fn), `${type.name}.${name}`, at.site, args));
  return typed(result, fn.returns, typeScope(run, fn.owner ?? type));
}
