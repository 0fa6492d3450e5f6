import { copyOf, mapOf } from '../../program/builtins/maps';
import { invoke } from '../../program/interpreter/calls';
import { join } from '../../program/marks';
import { hasField, readField } from '../../program/objects/fields';
import { findMethod, methodValue } from '../../program/objects/members';
import { ancestryOf } from '../../program/objects/types';
import { type CallSite, constant, defer, type Instance, type Known, stringOf, type Value } from '../../program/values';

/** Objects that are used as dicts, and members that are reached by a computed name. */

/** `config["key"]` runs `__getitem__`, and `config.key` runs `__getattr__` if there is no such member. */
export function specialMember(self: Instance, name: string, at: CallSite): Value | undefined {
  const isItem = 'kind' in at.site && (at.site.kind as string) === 'index';
  const fn = findMethod(self, isItem ? '__getitem__' : '__getattr__', undefined, at);
  const { run } = at.scope;
  if (!fn?.body || run.frames.some((frame) => frame.fn === fn)) return undefined;
  if (!isItem && (hasField(run, self, name) || findMethod(self, name, undefined, at))) return undefined;
  return invoke(methodValue(self, fn), [constant(name, at.site)], at);
}

/** A dataclass's or a model's fields, as `asdict` and `model_dump` give them. */
export function fieldsAsDict(object: Known | undefined, { scope: { run }, site }: CallSite): Value | undefined {
  if (object?.kind === 'map') return copyOf(run, object, object.site);
  if (object?.kind !== 'instance' || object.origin === 'data') return undefined;
  const names = ancestryOf(run, object.type).types.flatMap(({ fields }) => fields.map(({ name }) => name));
  const own = names.filter((name) => name !== 'model_config' && !name.startsWith('_'));
  return mapOf(run, site, Object.fromEntries(own.map((name) => [name, defer(() => readField(run, object, name))])));
}

/** `getattr(handlers, f"on_{kind}")` may be any method whose name begins so. */
export function methodsByPrefix(
  object: Known,
  key: Known | undefined,
  { scope: { run } }: CallSite,
): Value | undefined {
  const prefix = key?.kind === 'text' ? stringOf(key.parts[0]) : undefined;
  if (object.kind !== 'instance' || !prefix || prefix.length < 3) return undefined;
  const methods = ancestryOf(run, object.type)
    .types.flatMap((type) => type.methods)
    .filter(
      (fn) => fn.kind === 'function' && fn.name.startsWith(prefix) && !run.frames.some((frame) => frame.fn === fn),
    );
  const own = methods.filter((fn) => methods.find(({ name }) => name === fn.name) === fn);
  return own.length > 0 ? join(own.map((fn) => methodValue(object, fn))) : undefined;
}
