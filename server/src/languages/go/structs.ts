import { go } from '../../catalog/go/model';
import type { TypeDecl } from '../../program/form';
import { callValue } from '../../program/interpreter/calls';
import { inTurn } from '../../program/interpreter/forks';
import { scopeAt, valueOfBinding } from '../../program/interpreter/modules';
import { readField } from '../../program/objects/fields';
import { sharedInstance } from '../../program/objects/instances';
import { callMethod, memberOf } from '../../program/objects/members';
import { objectOf } from '../../program/objects/typed';
import { type CallSite, force, type Instance, type Known, library, native, type Value } from '../../program/values';
import { perNode } from '../../text/once';
import { declares, inPackage, receiversOf } from './names';
import { fillFromAssignment } from './struct-fields';

/** Structs: their methods in any file, what they embed, and the interfaces that they satisfy. */

const MAX_IMPLEMENTATIONS = 4;
const MAX_EMBEDDING = 4;
const STAND_IN = /mock|fake|stub|no_?op|unimplemented/i;

const ownMethod = (type: TypeDecl, name: string, { scope, site }: CallSite): Known =>
  force(
    valueOfBinding(scope, scope.run.program.resolveName(scopeAt(scope.run, type).unit, `${type.name}.${name}`), site),
  );

const embeddedIn = perNode((type: TypeDecl): string[] =>
  type.fields.filter(({ final }) => final).map(({ name }) => name),
);

/** The object that has a member: this one, or one that it embeds. A library's may have any. */
function holderOf(object: Known, name: string, at: CallSite, depth = 0): Known | undefined {
  if (object.kind !== 'instance') return object.kind === 'library' || object.kind === 'map' ? object : undefined;
  const { type } = object;
  const isOwn = [...type.fields, ...type.methods].some((member) => member.name === name);
  if (isOwn || ownMethod(type, name, at).kind === 'function') return object;
  const holders = (depth < MAX_EMBEDDING ? embeddedIn(type) : []).flatMap(
    (field) => holderOf(objectOf(readField(at.scope.run, object, field)), name, at, depth + 1) ?? [],
  );
  const isLock = (each: Known): boolean =>
    each.kind === 'library' && each.routes.some((route) => route.type.endsWith(' sync'));
  return holders.find(({ kind }) => kind === 'instance') ?? holders.find((each) => !isLock(each));
}

/** The application's types that have all of an interface's methods; none if there are too many to tell apart. */
function implementationsOf(type: TypeDecl, name: string, at: CallSite): Instance[] {
  const { run } = at.scope;
  const { program, modules } = run.application;
  const candidates = receiversOf(program, name).filter(
    (each) =>
      !STAND_IN.test(each.name) &&
      modules.includes(program.moduleOf(`${each.folder}/.go`)) &&
      type.methods.every((method) => declares(program, each.folder, `${each.name}.${method.name}`)),
  );
  if (candidates.length > (run.guesses > 0 ? 1 : MAX_IMPLEMENTATIONS)) return [];
  const wanted = type.methods.find((method) => method.name === name)?.params ?? [];
  const shapeOf = (params: typeof wanted): string =>
    params.map((param) => param.type?.name.replace(/.*[*.]/, '')).join();
  return candidates.flatMap((each) => {
    const found = force(valueOfBinding(at.scope, inPackage(program, each.folder, each.name), at.site));
    const method = found.kind === 'type' ? ownMethod(found.type, name, at) : undefined;
    const fits = method?.kind === 'function' && shapeOf(method.fn.params.slice(1)) === shapeOf(wanted);
    return fits && found.kind === 'type' ? sharedInstance(run, found.type) : [];
  });
}

/** An interface for a database or its transaction, such as sqlc's `DBTX`, is the library's own type. */
function sqlMethod({ methods, source }: TypeDecl, name: string): Value | undefined {
  const path = /"(database\/sql|github\.com\/jackc\/pgx)/.exec(source.text)?.[1];
  const isOwn =
    /^(Exec|Query(Row)?)(Context)?$/.test(name) && methods.some((method) => method.name === name && method.variadic);
  return path && isOwn
    ? native((args, at) => callMethod({ ...library(go(path)), opaque: true }, name, args, at))
    : undefined;
}

/** A member that the common model would not find: a method, bound to its receiver, or one that is promoted. */
export function memberOfStruct(object: Instance, name: string, at: CallSite): Value | undefined {
  const { type } = object;
  if (type.fields.some((field) => field.name === name)) {
    fillFromAssignment(at.scope.run, object, name);
    return undefined;
  }
  if (type.kind === 'interface') {
    const options = object.origin === 'data' ? [] : implementationsOf(type, name, at);
    const dispatch = native((args, later) =>
      inTurn({ kind: 'choice', options }, later.scope, (option) => callMethod(option, name, args, later)),
    );
    return options.length > 0 ? dispatch : sqlMethod(type, name);
  }
  const holder = holderOf(object, name, at);
  if (holder !== object) return holder && memberOf(holder, name, at);
  const method = ownMethod(type, name, at);
  return native((args, later) => callValue(method, [object, ...args], later));
}

export function callOnStruct(object: Instance, name: string, args: Value[], at: CallSite): Value | undefined {
  const holder = object.type.kind === 'interface' ? object : holderOf(object, name, at);
  if (holder && holder !== object) return callMethod(holder, name, args, at);
  const member = holder && memberOfStruct(object, name, at);
  return member && callValue(member, args, at);
}
