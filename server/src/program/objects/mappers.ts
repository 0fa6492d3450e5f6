import { simpleName } from '../../text/names';
import { textOf } from '../../text/source';
import type { FunctionDecl, TypeDecl } from '../form';
import type { Run } from '../interpreter/run';
import { marksOf } from '../marks';
import { type CallSite, type Instance, type TypeValue, unknown, type Value } from '../values';
import { readField, writeField } from './fields';
import { instantiate } from './instances';
import { objectOf, typed } from './typed';
import { ancestryOf, findAnnotation, isConcrete, resolveType, typeScope } from './types';

/** Libraries that fill one object from another by the names of its fields. What the source lacks, such as an id, stays unset. */

const fieldsOf = (run: Run, type: TypeDecl): string[] =>
  ancestryOf(run, type).types.flatMap(({ fields }) => fields.filter((field) => !field.static).map(({ name }) => name));

/** An object all of whose properties can be seen. */
function sourceOf(run: Run, value: Value): Instance | undefined {
  const source = objectOf(value);
  if (source.kind !== 'instance' || !isConcrete(source.type)) return undefined;
  const { types, libraries } = ancestryOf(run, source.type);
  const computesId = types.some(({ methods }) => methods.some((fn) => fn.name === 'getId' && !fn.synthetic));
  const isWhole = libraries.every(({ use }) => use.ref.name.endsWith('Serializable'));
  return isWhole && (!computesId || fieldsOf(run, source.type).includes('id')) ? source : undefined;
}

/** Tells whether it could see what there is to copy. */
export function copyFields(at: CallSite, from: Value, target: Instance, skipped: readonly string[]): boolean {
  const { run } = at.scope;
  const source = sourceOf(run, from);
  if (!source) return false;
  const shared = fieldsOf(run, source.type).filter((name) => !skipped.includes(name));
  for (const name of fieldsOf(run, target.type))
    if (shared.includes(name)) writeField(at, target, name, readField(run, source, name));
  return true;
}

const isEntity = ({ annotations }: TypeDecl): boolean =>
  annotations.some(({ name }) => /(Entity|Document|Table|TableName)$/.test(name));

/** The row that a library makes of an object, given the row's class. One that `guesses` may take `orderId` for `id`. */
export function convertedTo(at: CallSite, from: Value, wanted: TypeValue, guesses: boolean): Value | undefined {
  const { run } = at.scope;
  const source = isEntity(wanted.type) ? sourceOf(run, from) : undefined;
  if (!source || (guesses && fieldsOf(run, source.type).some((name) => /.(Id|ID|_id)$/.test(name)))) return undefined;
  const target = instantiate(wanted, [], at);
  return copyFields(at, source, target, []) ? target : undefined;
}

/** Settings and hooks by which a mapper may set any field. */
const CUSTOM = /@(AfterMapping|BeforeMapping|ObjectFactory|DecoratedWith)\b|\b(config|uses)\s*=/;

/** What a method that MapStruct implements makes of its one argument, where that is a row to be stored. */
export function mappedBy(fn: FunctionDecl, [given, ...more]: Value[], at: CallSite): Value | undefined {
  const { run } = at.scope;
  const { owner, returns, annotations, params } = fn;
  if (!run.steps || !given || more.length > 0 || !owner || !returns) return undefined;
  if (!findAnnotation(run, owner, 'org.mapstruct.Mapper') || CUSTOM.test(textOf(owner))) return undefined;
  if (annotations.some(({ name }) => !/^Mappings?$/.test(simpleName(name)))) return undefined;
  const scope = typeScope(run, owner);
  const made = resolveType({ ref: returns, scope });
  if (made.kind !== 'type' || !isEntity(made.type)) return undefined;
  const mappings = annotations
    .flatMap((annotation) => textOf(annotation).split('@'))
    .flatMap(
      (text) =>
        /target\s*=\s*"([^"]*)"/
          .exec(text)
          ?.slice(1)
          .map((path) => ({ path, text })) ?? [],
    );
  if (mappings.some(({ path }) => path === '.')) return undefined;
  const target = instantiate(made, [], at);
  const names = mappings.map(({ path }) => path.replace(/\..*/, ''));
  if (!copyFields(at, typed(given, params[0]?.type, scope), target, names)) return undefined;
  for (const [i, { text }] of mappings.entries()) {
    const marks = /expression.*randomUUID/.test(text) ? { fresh: true as const } : marksOf([given]);
    if (!/ignore\s*=\s*true/.test(text)) writeField(at, target, names[i] ?? '', unknown(marks));
  }
  return target;
}
