import { simpleName } from '../../text/names';
import { copyOf } from '../builtins/maps';
import type { TypeDecl, TypeRef } from '../form';
import { membersAround, type Scope } from '../interpreter/scope';
import { definite } from '../marks';
import { defer, force, type Known, type Library, type TypeUse, type Unknown, unknown, type Value } from '../values';
import { dataInstance, sharedInstance } from './instances';
import { fitsArguments, implementationsOf, isTooOpen, resolveType } from './types';

/** Types that say nothing of their own: what is inside them is what code goes on to use. */
const WRAPPERS = new Set(['Optional', 'Promise', 'Readonly', 'Partial']);
const CONTAINERS =
  /^(\[\]|(Readonly)?Array|(?!DbSet)\w*(List|Set|Map|Collection|Iterable|Iterator|Stream|Queue)|Record|ObjectProvider)$/;
const PLAIN = /^([a-z]\w*|String|Object|Integer|Long|Boolean|Double|(java\.math\.)?Big(Decimal|Integer)|[EKRTUV]\d?)$/;

/** Tells a value that is not followed any further what its declaration says it is. */
export function typed(value: Value, ref: TypeRef | undefined, scope: Scope): Value {
  if (!ref || PLAIN.test(ref.name)) return value;
  if (WRAPPERS.has(ref.name)) return typed(value, ref.args[0], scope);
  if (value.kind === 'deferred')
    return value.value ? typed(value.value, ref, scope) : defer(() => typed(force(value), ref, scope));
  if (ref.name === 'Properties' && (value.kind === 'library' || value.kind === 'unknown'))
    return copyOf(scope.run, value, scope.unit.main);
  if (value.kind === 'library') value.declared = { ref, scope };
  if (
    value.kind !== 'unknown' ||
    value.standIn ||
    (value.type && simpleName(value.type.ref.name) === simpleName(ref.name))
  )
    return value;
  return { ...value, type: { ref, scope } };
}

/** A sample of what an unknown collection holds. */
export function elementOf(value: Known): Value {
  if (value.kind !== 'unknown' && value.kind !== 'library') return unknown();
  const use = value.kind === 'unknown' ? value.type : value.declared;
  const element = unknown(value.marks.lookup ? { ...value.marks, lookup: 'state' } : value.marks);
  return use && CONTAINERS.test(use.ref.name) ? typed(element, use.ref.args.at(-1), use.scope) : element;
}

export const isContainer = (use: TypeUse | undefined): boolean =>
  use !== undefined && CONTAINERS.test(use.ref.name) && use.ref.args.length > 0;

/** `provisional` where another place may be able to tell more. */
function standInFor(value: Unknown, use: TypeUse): Value & { provisional?: true } {
  const { run } = use.scope;
  const type = resolveType(use);
  if (type.kind === 'library') return { ...type, parent: undefined, uses: [], opaque: true, marks: value.marks };
  if (type.kind !== 'type') return { ...unknown(value.marks), provisional: true };
  const { framework } = run.application;
  const isData = (each: TypeDecl): boolean =>
    Boolean(value.marks.record ?? value.marks.lookup) && !framework?.manages(run, each);
  const instanceOf = (each: TypeDecl): Value =>
    isData(each) ? dataInstance(run, each, value.marks) : sharedInstance(run, each);
  if (type.type.kind !== 'interface' && !type.type.abstract) return instanceOf(type.type);
  const holder = membersAround(use.scope)?.type;
  const isInjected = value.qualifiers && holder && framework?.manages(run, holder);
  if (!isInjected && isTooOpen(run, type.type))
    return { kind: 'choice', options: [instanceOf(type.type)], provisional: true };
  const all = implementationsOf(run, type.type).filter((each) => fitsArguments(each, use.ref));
  const chosen = framework?.choose(run, all, value.qualifiers ?? []) ?? all;
  const options = (chosen.length > 0 ? chosen : [type.type]).map(instanceOf);
  return { kind: 'choice', options };
}

/** A library's result may be declared as a project's type, or as another of the library's. */
function asDeclared(value: Library, use: TypeUse): Known {
  const type = resolveType(use);
  const satisfies = type.kind === 'type' && type.type.kind === 'interface' && use.scope.language.structural;
  if (type.kind === 'type' && !satisfies) return objectOf({ ...unknown(value.marks), type: use });
  value.declared = undefined;
  if (type.kind === 'library') value.routes = [...value.routes, ...type.routes];
  return value;
}

/** The object whose members a value has, now that one of them is needed. */
export function objectOf(value: Value): Known {
  const known = definite(value);
  if (known.kind === 'library' && known.declared && !isContainer(known.declared))
    return asDeclared(known, known.declared);
  if (known.kind !== 'unknown' || !known.type || isContainer(known.type)) return known;
  const standIn = known.standIn ?? standInFor(known, known.type);
  if (!('provisional' in standIn)) known.standIn = standIn;
  return definite(standIn);
}
