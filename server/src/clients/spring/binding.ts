import { parseSpringDuration } from '../../text/duration';
import { mapOf, open, setEntry } from '../../program/builtins/maps';
import type { Annotation, TypeRef } from '../../program/form';
import { toNumber } from '../../program/interpreter/operators';
import type { Run } from '../../program/interpreter/run';
import type { Scope } from '../../program/interpreter/scope';
import { readField, writeField } from '../../program/objects/fields';
import { instantiate } from '../../program/objects/instances';
import { ancestryOf, resolveType, typeScope } from '../../program/objects/types';
import {
  assume,
  constant,
  defer,
  force,
  type Instance,
  type Library,
  list,
  type MapValue,
  stringOf,
  unknown,
  type Value,
} from '../../program/values';
import type { Edit } from '../../text/edit';
import { simpleName } from '../../text/names';
import { annotated, element } from './annotations';
import { type Environment, UNREAD } from './environment';

/** Spring's conversion of config text to the types of fields, and `@ConfigurationProperties`. */

const NUMBERS = /^(int|long|double|float|short|Integer|Long|Double|Float|Short)$/;
const MAX_NESTING = 6;

export function convert(value: Value, type: TypeRef | undefined): Value {
  const known = force(value);
  const name = simpleName(type?.name ?? '');
  if (known.kind !== 'constant' || typeof known.value !== 'string') return known;
  const text = known.value.trim();
  if (NUMBERS.test(name)) return toNumber(known);
  if (/^boolean$/i.test(name)) return { ...known, value: text.toLowerCase() === 'true' };
  if (/^(List|Set|\[\])$/.test(name))
    return list(text.split(',').map((item) => ({ ...known, value: item.trim(), derived: true })));
  if (name !== 'Duration') return known;
  const ms = parseSpringDuration(text);
  return ms === undefined ? unknown() : { ...known, value: ms, duration: true };
}

const kebab = (name: string): string => name.replace(/(?<=[a-z0-9])[A-Z]/g, '-$&').toLowerCase();

/** The prefix to which each of a library's objects, such as a second `KafkaProperties`, is bound. */
export const boundPrefixes = (run: Run): Map<Value, string> => run.table(boundPrefixes);

/** Puts the keys under a prefix into a map. */
export function bindEntries(run: Run, environment: Environment, map: MapValue, prefix: string): MapValue {
  environment.putAll(run, map, prefix);
  map.holder = `${prefix} ${run.application.modules[0]?.folder ?? ''}`;
  map.configure = (key, value): Edit[] | undefined => environment.add([...prefix.split('.'), key], value);
  if (environment.remote) open(run, map, environment.remote);
  return map;
}

function bindMap(environment: Environment, prefix: string, type: TypeRef, scope: Scope, depth: number): Value {
  const { run } = scope;
  const map = mapOf(run, scope.unit.main);
  const [, valueType] = type.args;
  const nests =
    valueType && (resolveType({ ref: valueType, scope }).kind === 'type' || /Map$|Properties$/.test(valueType.name));
  if (!nests) return bindEntries(run, environment, map, prefix);
  for (const key of environment.under(prefix).keys()) {
    const [head = key] = key.split('.');
    const value = defer(() => bindValue(environment, `${prefix}.${head}`, valueType, scope, depth + 1) ?? unknown());
    setEntry(run, map, head, value);
  }
  if (environment.remote) open(run, map, environment.remote);
  return map;
}

function bindValue(
  environment: Environment,
  key: string,
  type: TypeRef | undefined,
  scope: Scope,
  depth: number,
): Value | undefined {
  const found = environment.get(key);
  if (found) return convert(found, type);
  if (!type || depth > MAX_NESTING || environment.under(key).size === 0) return undefined;
  if (/(Map|^Properties)$/.test(simpleName(type.name))) return bindMap(environment, key, type, scope, depth);
  const nested = resolveType({ ref: type, scope });
  if (nested.kind === 'library') {
    const bound: Library = { ...nested, parent: undefined, uses: [], opaque: true };
    boundPrefixes(scope.run).set(bound, key);
    return bound;
  }
  if (nested.kind !== 'type') return unknown();
  const instance = instantiate(nested, nested.type.kind === 'record' ? nested.type.fields.map(() => unknown()) : [], {
    scope,
    site: nested.type,
  });
  bind(scope.run, environment, instance, key, depth + 1);
  return instance;
}

/** Sets an instance's fields from the keys under a prefix. Each is looked up only when it is read. */
export function bind(run: Run, environment: Environment, instance: Instance, prefix: string, depth = 0): void {
  for (const type of ancestryOf(run, instance.type).types) {
    const scope = typeScope(run, type);
    for (const field of type.fields.filter((each) => !each.static && !annotated(each, 'Value'))) {
      const initial = field.init ? readField(run, instance, field.name) : undefined;
      const declaredDefault = element(run, annotated(field, 'DefaultValue'), 'value');
      const key = `${prefix}.${kebab(field.name)}`;
      const unset = (): Value => (environment.remote ? unknown() : { ...constant(null, field), assumed: key });
      const fallback = (): Value =>
        assume(
          initial ?? (declaredDefault ? convert(declaredDefault, field.type) : unset()),
          environment.remote && UNREAD,
        );
      const value = defer(() => run.quietly(() => bindValue(environment, key, field.type, scope, depth) ?? fallback()));
      writeField({ scope, site: field }, instance, field.name, value);
    }
  }
}

export const prefixOf = (run: Run, on: { annotations: Annotation[] }): string | undefined =>
  stringOf(element(run, annotated(on, 'ConfigurationProperties'), 'prefix', 'value'));
