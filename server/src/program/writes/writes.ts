import { isDedupAspect, isDuplicateKeyHandler, testsProgress } from '../../catalog/guards';
import type { IncrementModel, RemoteModel, RowModel, SqlModel, WriteModel } from '../../catalog/write-model';
import { sameName } from '../../schema/keys';
import { textOf } from '../../text/source';
import { entriesOf } from '../builtins/maps';
import { Construction } from '../libraries/construction';
import { definite, marksOf } from '../marks';
import { writeField } from '../objects/fields';
import type { Write } from '../steps';
import { constantOf, force, isNull, type LibraryCall, stringOf, unknown, type Value } from '../values';
import { nameOf, nodesIn } from '../walk';
import { builtFrom, callsAfter, callsBefore, filterOf, givenAs, namesIn } from './arguments';
import { storesUnkeyedRecord } from './documents';
import { type Columns, type Row, rowOf, steppedIn, tableOf } from './rows';
import { statementOf } from './sql';
import { addedRows, isNewEachTime } from './tracked';
import { collides, hasKeyInCode, hasUnreadSchema, isStable, keysOfTable } from './unique-keys';

/** What a call changes, and what doing it twice does. Where that cannot be told, it is taken to change nothing. */

const keyColumnsOf = (columns: Columns): string[] =>
  [...columns].filter(([, value]) => isStable(value) && force(value).kind !== 'constant').map(([name]) => name);

function increment(...names: (string | undefined)[]): Write {
  const target = names.filter((name) => name).join('.');
  return { kind: 'increment', repeat: 'repeats', target: target === '' ? undefined : target, keyColumns: [] };
}

function insert(call: LibraryCall, target: string | undefined, columns: Columns, isKeyed: boolean): Write {
  const isCaught = callsAfter(call).some(
    ({ callee, argsSite }) => nameOf(callee) === 'catch' && isDuplicateKeyHandler(textOf(argsSite)),
  );
  const repeat = isKeyed || isCaught ? 'refused' : 'repeats';
  return { kind: 'insert', repeat, target, keyColumns: keyColumnsOf(columns) };
}

/** An upsert whose conflict column is new each time never meets its first row. */
function conflictsOnFresh(sql: Value, columns: ReadonlyMap<string, Value>): boolean {
  const targets = /on\s+conflict\s*\(([^)]*)\)/i.exec(stringOf(sql) ?? '')?.[1]?.match(/\w+/g) ?? [];
  return [...columns].some(
    ([name, value]) => targets.some((target) => sameName(target, name)) && marksOf([force(value)]).fresh,
  );
}

function sqlWrite(model: SqlModel, call: LibraryCall): Write | undefined {
  const bound = statementOf(model, call);
  if (!bound) return undefined;
  const { statement, text, valueOf } = bound;
  if (statement.kind !== 'insert' && statement.kind !== 'update') return undefined;
  const { table, increments, guarded } = statement;
  // An insert's increments are in its conflict clause, which is what guards it.
  if (increments.length > 0 && (statement.kind === 'insert' || !guarded)) return increment(table, increments[0]);
  if (statement.kind === 'update' || table === undefined) return undefined;
  const { written, upsertAt } = statement;
  const columns = new Map(statement.columns.map(({ value }, i) => [written.columns[i] ?? '', valueOf(value)]));
  if (guarded) return conflictsOnFresh(text, columns) ? insert(call, written.table, columns, false) : undefined;
  const isKeyed =
    hasUnreadSchema(call.scope) ||
    keysOfTable(call.scope, [table]).some((key) =>
      columns.size > 0 ? collides(key.columns, columns, key.generated) : !key.generated,
    );
  return { ...insert(call, written.table, columns, isKeyed), sql: { value: text, upsertAt } };
}

function skipsExisting({ guards = [] }: RowModel, call: LibraryCall): boolean {
  const chained = [
    ...callsBefore(call).map(({ name }) => name),
    ...callsAfter(call).map(({ callee }) => nameOf(callee)),
  ];
  const option = givenAs(builtFrom(call.args.filter(({ kind }) => kind === 'map')), guards);
  return guards.some((guard) => chained.includes(guard)) || (option !== undefined && stringOf(option) !== 'false');
}

function hasUniqueKey({ tables, entity }: Row, columns: Columns, call: LibraryCall): boolean {
  return (
    (entity?.keys ?? []).some((key) => key.length === 0 || collides(key, columns)) ||
    keysOfTable(call.scope, tables).some((key) => collides(key.columns, columns, key.generated)) ||
    hasUnreadSchema(call.scope) ||
    hasKeyInCode(call, tables, columns)
  );
}

function rowWrite(model: RowModel, call: LibraryCall): Write | undefined {
  // A mapper's own `insert` runs the SQL that the project gives it.
  if (call.declaration && (model.mode !== 'save' || statementOf({ kind: 'sql' }, call)))
    return sqlWrite({ kind: 'sql' }, call);
  const row = rowOf(model, call);
  if (!row?.columns && row?.stepped === undefined && storesUnkeyedRecord(model, call))
    return insert(call, tableOf(call), new Map(), false);
  if (!row || skipsExisting(model, call)) return undefined;
  const { tables, entity, columns, instance, stepped } = row;
  if (stepped !== undefined) return isAppliedOnce(call) ? undefined : increment(tables[0], stepped);
  // Without its class, it cannot be told which field is the key that a save goes by.
  if (!columns || model.mode === 'update' || (model.mode === 'save' && !entity)) return undefined;
  const ids = [...(model.idFields ?? []), ...(entity?.ids ?? (model.idFields ? [] : ['id']))];
  const hasId = collides(
    ids.filter((id) => columns.has(id)),
    columns,
  );
  if (hasId && model.mode === 'save') return undefined;
  const write = insert(call, tables[0], columns, hasId || hasUniqueKey(row, columns, call));
  // It has its key from here on, so saving it again adds no second row.
  if (instance && !hasId) for (const id of ids) writeField(call, instance, id, unknown());
  return { ...write, entity: entity?.type };
}

/** One row that is not known to be new each time may be refused, and the rest with it. */
function trackedWrite(call: LibraryCall): Write | undefined {
  const writes = addedRows(call).map(
    (row) =>
      row?.columns &&
      isNewEachTime(row, call) &&
      !hasUniqueKey(row, row.columns, call) &&
      insert(call, row.tables[0], row.columns, false),
  );
  const [first] = writes;
  return first && writes.every(Boolean) ? first : undefined;
}

/** A filter that leaves out what was already applied makes a change happen once. */
const isAppliedOnce = (call: LibraryCall): boolean => testsProgress(filterOf(call));

/** A count that the code goes on to compare is a limit or a seen-check, not a tally. */
function isCompared({ scope, site }: LibraryCall): boolean {
  const nodes = nodesIn(scope.frame.fn.body ?? []);
  const isResult = (roots: Parameters<typeof nodesIn>[0]): boolean => nodesIn(roots).some((node) => node === site);
  const holder = nodes.findLast((node) => node.kind === 'declare' && isResult([node]));
  const name = holder?.kind === 'declare' ? holder.variable.name : undefined;
  return nodes.some(
    (node) =>
      node.kind === 'operator' &&
      /^([=!]=|[<>]=?)$/.test(node.operator) &&
      node.operands.some((side) => isResult([side]) || (side.kind === 'name' && side.name === name)),
  );
}

/** The field that an update adds to, as in `{ $inc: { stock } }`, `inc("stock", 1)` or `{ stock: { increment } }`. */
function steppedBy(operators: readonly string[], call: LibraryCall): string | undefined {
  const names = call.args.flatMap((arg) => namesIn(arg));
  const at = names.findIndex((name) => operators.includes(name));
  if (at >= 0) return names[names[at]?.endsWith('crement') ? at - 1 : at + 1] ?? '';
  const changes = [call.args.at(-1), givenAs(builtFrom(call.args), ['data', '$set'])];
  const entries = (value: Value | undefined): [string, Value][] => {
    const known = value && definite(value);
    return known?.kind === 'map' ? entriesOf(known) : [];
  };
  return steppedIn(changes.flatMap(entries));
}

/** A lock's fencing token must only grow, so drawing another does no harm. */
const FENCING = /(?<![gG]eo[-_]?)[fF]enc(ing|e[-_]?([kK]ey|[tT]oken|[cC]ounter))/;

function incrementWrite({ operators }: IncrementModel, call: LibraryCall): Write | undefined {
  if (FENCING.test(textOf(call.site))) return undefined;
  if (operators) {
    const field = steppedBy(operators, call);
    return field === undefined || isAppliedOnce(call) ? undefined : increment(tableOf(call), field);
  }
  if (isCompared(call) || isAppliedOnce(call)) return undefined;
  return increment(call.args.map(stringOf).find((name) => name && !/^-?\d/.test(name)));
}

function mayHideKey({ keyCarrier = 0, lastCarrier = Infinity }: RemoteModel, call: LibraryCall): boolean {
  const built = new Construction(() => false);
  for (const arg of call.args.slice(keyCarrier, lastCarrier + 1)) built.add(arg);
  return built.unresolved || built.roots.length > 0;
}

const isDryRun = ({ args }: LibraryCall): boolean =>
  [args[1], givenAs(builtFrom(args.slice(1)), ['dryRun'])].some((flag) => constantOf(flag)?.value === true);

function remoteWrite(model: RemoteModel, call: LibraryCall): Write | undefined {
  const { kind, keys, keyArgument, only } = model;
  const [request] = call.args;
  const names = only && request?.kind === 'library' ? [...(request.routes[0]?.path ?? []), ...namesIn(request)] : [];
  if (only && !names.some((name) => only.test(name))) return undefined;
  if (model.dryRuns && isDryRun(call)) return undefined;
  const placed = keyArgument === undefined ? undefined : call.args[keyArgument];
  const key = (keys && givenAs(builtFrom(call.args), keys)) ?? (placed && !isNull(placed) ? placed : undefined);
  if (key ? isStable(key) : keys && mayHideKey(model, call)) return undefined;
  return { kind, repeat: 'repeats', keyColumns: [], hasFreshKey: key && true };
}

export function writeOf(model: WriteModel, call: LibraryCall): Write | undefined {
  const annotations = call.scope.run.frames.flatMap(({ fn }) => fn.annotations);
  if (annotations.some(({ name }) => isDedupAspect(name))) return undefined;
  switch (model.kind) {
    case 'sql':
      return sqlWrite(model, call);
    case 'row':
      return rowWrite(model, call);
    case 'tracked':
      return trackedWrite(call);
    case 'increment':
      return incrementWrite(model, call);
    case 'claim':
      return undefined;
    default:
      return remoteWrite(model, call);
  }
}
