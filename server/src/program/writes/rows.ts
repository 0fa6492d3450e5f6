import { isRowVersion } from '../../catalog/guards';
import type { RowModel } from '../../catalog/write-model';
import { sameName } from '../../schema/keys';
import { sampleOf } from '../builtins/lists';
import { entriesOf } from '../builtins/maps';
import type { TypeDecl } from '../form';
import { evaluate } from '../interpreter/expressions';
import { membersAround } from '../interpreter/scope';
import { Construction } from '../libraries/construction';
import { definite } from '../marks';
import { fieldOwner, readField } from '../objects/fields';
import { ancestryOf, resolveType, typeScope } from '../objects/types';
import {
  force,
  type Instance,
  isNull,
  type Known,
  type Library,
  type LibraryCall,
  stringOf,
  type TypeUse,
  unknown,
  type Value,
  writtenCall,
} from '../values';
import { nameOf, nodesIn } from '../walk';
import { callsAfter, callsBefore, writtenNames } from './arguments';
import { type Entity, entityOf } from './entities';

export type Columns = ReadonlyMap<string, Value>;

/** A row or document that code hands to a library. */
export interface Row {
  /** The names that its table may have, the likeliest first. */
  tables: string[];
  entity?: Entity;
  /** By field, and by column where that has another name. Absent where not all of it was built in sight. */
  columns?: Columns;
  instance?: Instance;
  /** A field that is given its stored value plus or minus something. */
  stepped?: string;
}

/** Whether a value is what `field` holds in the store plus or minus something, worked out here or left to SQL. */
function isStepOf(field: string, value: Value | undefined): boolean {
  const known = value && force(value);
  if (known?.kind === 'unknown') return known.stored?.stepped === true && sameName(known.stored.name, field);
  const [sql] = known?.kind === 'library' ? (known.madeBy?.args ?? []) : [];
  if (!sql) return false;
  const nameOfPart = (part: Known): string | undefined =>
    part.kind === 'library' ? part.routes[0]?.path.at(-1) : stringOf(part);
  const text = (sql.kind === 'text' ? sql.parts : [sql]).map((part) => nameOfPart(force(part)) ?? '?').join('');
  return sameName(/^\W*(\w+)["`]?\s*[+-]/.exec(text)?.[1] ?? '', field);
}

export const steppedIn = (fields: Iterable<[string, Value | undefined]>): string | undefined =>
  [...fields].find(([name, value]) => !isRowVersion(name) && isStepOf(name, value))?.[0];

export function instanceRow(instance: Instance, { scope: { run } }: LibraryCall): Row {
  const entity = entityOf(run, instance.type);
  const stepped = steppedIn([...instance.fields].map(([name, { value }]) => [name, value]));
  const setsInheritedId = entity.ids.some((id) => instance.fields.has(id) && !fieldOwner(run, instance.type, id));
  if (instance.origin !== 'made' || entity.hidesId || setsInheritedId) return { tables: entity.tables, stepped };
  // Reading a field hides that it was set to null, which for an id means that one will be generated.
  const valueOf = (name: string): Value | undefined => instance.fields.get(name)?.value;
  const columns = entity.fields
    .filter(({ field }) => (field.init ?? valueOf(field.name)) && !isNull(valueOf(field.name)))
    .flatMap(({ field, names }) => names.map((name) => [name, force(readField(run, instance, field.name))] as const));
  return { tables: entity.tables, entity, columns: new Map(columns), instance, stepped };
}

/** The `Order` of a field declared as `Repository<Order>` or `Model<Order>`, through which a call is made. */
function fieldArgument({ scope, site }: LibraryCall): TypeUse | undefined {
  const { type } = membersAround(scope) ?? {};
  const member = nodesIn([writtenCall(site)?.callee]).find(
    (node) => node.kind === 'member' && node.object.kind === 'this',
  );
  const declared = type && member?.kind === 'member' ? fieldOwner(scope.run, type, member.name) : undefined;
  const [ref] = declared?.field.type?.args ?? [];
  return declared && ref && { ref, scope: typeScope(scope.run, declared.type) };
}

/** The mapped class that a call is about, where its data is a plain object. */
function classOf(call: LibraryCall): TypeDecl | undefined {
  const calls = [call, ...callsBefore(call)];
  const { owner } = call.receiver;
  const base = owner && ancestryOf(call.scope.run, owner).libraries[0]?.use;
  const inherited = base?.ref.args[0] && { ref: base.ref.args[0], scope: base.scope };
  const declared = [inherited, ...calls.map(fieldArgument)].flatMap((use) => (use ? resolveType(use) : []));
  const given = calls.flatMap(({ args }) => args);
  const types = [...given, ...declared].flatMap((value) => (value.kind === 'type' ? value.type : []));
  return types.find(({ kind }) => kind === 'class') ?? owner;
}

const NAMES_TABLE = /^(|collection|getCollection|model|define|table|into|insert|insertInto|update|withTableName)$/;

/** The name in `db.collection('orders')`, `model('Order', …)`, `insert(pgTable('orders', …))` or `prisma.order`. */
export function tableOf(call: LibraryCall): string | undefined {
  const nameIn = (each: LibraryCall): string | undefined => {
    const [first] = each.args;
    if (each.name === 'insertInto') return writtenNames(each)[0]?.toLowerCase();
    return stringOf(first?.kind === 'library' ? first.madeBy?.args[0] : first);
  };
  const [into] = callsAfter(call).find(({ callee }) => nameOf(callee) === 'into')?.args ?? [];
  if (into?.kind === 'literal') return String(into.value);
  const named = callsBefore(call).filter(({ name }) => NAMES_TABLE.test(name));
  const { parent, madeBy, routes } = call.receiver;
  return named.map(nameIn).find((name) => name) ?? (parent && !madeBy ? routes[0]?.path.at(-1) : undefined);
}

function plainRow(call: LibraryCall, columns: Columns, isWhole = true): Row {
  const type = classOf(call);
  const entity = type && entityOf(call.scope.run, type);
  const tables = entity?.tables ?? [tableOf(call)].filter((name) => name !== undefined);
  return { tables, entity, columns: isWhole ? columns : undefined, stepped: steppedIn(columns) };
}

/** The fields of `new Document("a", 1).append("b", 2)` and its kin. */
function pairsIn(document: Library): Columns | undefined {
  const { calls, roots } = new Construction(() => false).add(document);
  const given = calls.filter(({ args }) => args.length > 0);
  const pairs = given.flatMap(({ args: [key, value] }) => {
    const name = stringOf(key);
    return name !== undefined && value ? [[name, value] as const] : [];
  });
  const isWhole = roots.length === 0 && pairs.length === given.length && calls.some(({ name }) => name === 'new');
  return isWhole && pairs.length > 0 ? new Map(pairs) : undefined;
}

function rowFrom(value: Value, call: LibraryCall): Row | undefined {
  const known = definite(value);
  switch (known.kind) {
    case 'unknown':
      return known.standIn && rowFrom(known.standIn, call);
    case 'instance':
      return instanceRow(known, call);
    case 'list':
      return rowFrom(sampleOf(known), call);
    case 'map':
      return plainRow(call, new Map(entriesOf(known)), !known.openedAt);
    case 'choice': {
      // Found or else new: only an increment repeats.
      const rows = known.options.map((option) => rowFrom(option, call));
      return rows.find((row) => row?.stepped) ?? (rows.every((row) => row?.columns) ? rows[0] : undefined);
    }
    case 'library': {
      // `repository.create({ … })` makes an entity without saving it.
      const data = known.madeBy?.name === 'create' ? known.madeBy.args.at(-1) : undefined;
      if (data) return rowFrom(data, call);
      const pairs = pairsIn(known);
      return pairs && plainRow(call, pairs);
    }
    default:
      return undefined;
  }
}

/** The row of `insertInto(T, T.A).values(a)` or `insertInto(T).set(T.A, a)`. */
function spelledOutRow(call: LibraryCall, before: LibraryCall[]): Row | undefined {
  const named = (method: string): LibraryCall[] => before.filter(({ name }) => name === method);
  const listed = [
    ...named('insertInto').flatMap((each) => writtenNames(each).slice(1)),
    ...named('columns').flatMap(writtenNames),
  ];
  const values = named('values')[0]?.args ?? [];
  const pairs = [
    ...listed.map((name, i) => [name, values[i]] as const),
    ...named('set').map((each) => [writtenNames(each)[0], each.args[1]] as const),
  ];
  if (pairs.length === 0 || pairs.some(([name, value]) => name === undefined || !value)) return undefined;
  return plainRow(call, new Map(pairs.map(([name, value]) => [name?.toLowerCase() ?? '', value ?? unknown()])));
}

/** Whether the variable that a call is made on may hold something else than a new object as it was built. */
function isAltered({ scope, site }: LibraryCall): boolean {
  const callee = writtenCall(site)?.callee;
  if (callee?.kind !== 'member' || callee.object.kind !== 'name') return false;
  const { name } = callee.object;
  return nodesIn(scope.frame.fn.body ?? []).some((node) => {
    if (node.kind === 'assign')
      return nodesIn([node.target]).some((part) => part.kind === 'name' && part.name === name);
    const init = node.kind === 'declare' && node.variable.name === name ? node.variable.init : undefined;
    return init?.kind === 'operator' || init?.kind === 'conditional';
  });
}

/** The entity in `entity.persist()`, whose method is a library's. */
function activeRecord({ scope, site, receiver, args }: LibraryCall): Value | undefined {
  const callee = writtenCall(site)?.callee;
  const isOwn = scope.language.classScoped && args.length === 0 && receiver.owner !== undefined;
  return isOwn && callee?.kind === 'member' && callee.object.kind === 'name'
    ? evaluate(scope, callee.object)
    : undefined;
}

export function rowOf(model: RowModel, call: LibraryCall): Row | undefined {
  if (model.builtUp && isAltered(call)) return undefined;
  const before = model.builtUp ? callsBefore(call) : [];
  if (before.some(({ name }) => name === 'insertInto')) return spelledOutRow(call, before);
  const holder = model.builtUp ? before.find(({ name }) => /^(|new|build|values)$/.test(name)) : call;
  const given = holder?.args.find(({ kind }) => kind !== 'type' && kind !== 'constant') ?? activeRecord(call);
  const options = given && definite(given);
  const data = model.under ? options?.kind === 'map' && options.entries.get(model.under)?.value : given;
  return data ? rowFrom(data, call) : undefined;
}
