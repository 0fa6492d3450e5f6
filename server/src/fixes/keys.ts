import type { Repeat } from '../analysis/repeats';
import type { Expr, Stmt, TypeDecl, Variable } from '../program/form';
import { evaluate } from '../program/interpreter/expressions';
import type { Scope } from '../program/interpreter/scope';
import { marksOf } from '../program/marks';
import { objectOf } from '../program/objects/typed';
import { ancestryOf } from '../program/objects/types';
import { force, type Known, type LibraryCall, writtenCall } from '../program/values';
import { functionsOf, type Node, nodesAround, nodesIn } from '../program/walk';
import { capitalised } from '../text/names';
import { contains, textOf } from '../text/source';

/** Business keys that a fix can offer. An offset is none: it changes on retry topics, replays and resends. */

const MAX_KEYS = 4;
const POSITION = /offset|partition|topic|timestamp/i;
const IDENTIFIER =
  /(^|[^a-z])(id|ID|key|ref|reference|number|no|uuid)\W*$|[a-z](Id|ID|Key|Ref|Reference|Number|No|Uuid|UUID)\W*$|\.Id$/;
/** What an event is about outlives it, and has other events. */
const OF_THE_EVENT = /event|message|msg|request|transaction|txn?|biz|idempot|dedup|payment/i;
const OF_A_PARTY = /user|customer|account|tenant|product|merchant|owner|member|client/i;

function rankOf(key: string): number {
  const name = key.slice(key.lastIndexOf('.') + 1);
  if (OF_THE_EVENT.test(name)) return 0;
  return OF_A_PARTY.test(name) ? 2 : 1;
}

/** Those that are named like identifiers, the likeliest to be unique to the event first. */
export const likeliestKeys = (names: readonly string[]): string[] =>
  [...new Set(names)]
    .filter((name) => IDENTIFIER.test(name) && !POSITION.test(name))
    .sort((a, b) => rankOf(a) - rankOf(b))
    .slice(0, MAX_KEYS);

/** The name, numbered if the service has it already: two writes that shared one would take each other for repeats. */
export function unusedName({ scope: { run, language } }: LibraryCall, name: string, separator: string): string {
  const { program, modules } = run.application;
  const scope = { extensions: [...language.extensions, '.sql'], modules };
  let unused = name;
  for (let n = 2; program.workspace.mentioning(unused, scope).length > 0; n++) unused = name + separator + String(n);
  return unused;
}

/** The variable that a member or a getter is read from, if evaluating the expression again is harmless. */
function rootOf(expr: Node): string | undefined {
  if (expr.kind === 'name') return expr.name;
  if (expr.kind === 'member' || (expr.kind === 'index' && expr.index.kind === 'literal')) return rootOf(expr.object);
  const isGetter = expr.kind === 'call' && expr.args.length === 0 && expr.callee.kind === 'member';
  return isGetter ? rootOf(expr.callee) : undefined;
}

export const isPlainRead = (expr: Expr): boolean => rootOf(expr) !== undefined;

function blocksOf(node: Node): Stmt[][] {
  if (node.kind === 'if') return [node.then, node.otherwise];
  if (node.kind === 'switch') return node.cases.map(({ body }) => body);
  if (node.kind === 'try') return [node.body, ...node.catches.map(({ body }) => body), node.finally];
  return node.kind === 'block' || node.kind === 'loop' || node.kind === 'each' ? [node.body] : [];
}

/** The parameters and local variables that can be named where a call is. */
function variablesAt({ scope: { unit }, site }: LibraryCall): Variable[] {
  const functions = functionsOf(unit).filter((fn) => contains(fn, site));
  const around = nodesAround(unit, site);
  const declared = [...functions.map((fn) => fn.body ?? []), ...around.flatMap(blocksOf)]
    .filter((block) => block.some((stmt) => contains(stmt, site)))
    .flat()
    .flatMap((stmt) => (stmt.kind === 'declare' && stmt.end <= site.start ? stmt.variable : []));
  const looped = around.flatMap((node) => (node.kind === 'each' ? node.variable : []));
  return [...functions.flatMap((fn) => fn.params), ...looped, ...declared].filter(({ name }) => !name.startsWith('%'));
}

const valueOf = (scope: Scope, expr: Expr): Known => force(scope.run.quietly(() => evaluate(scope, expr)));

function isFromRecord(value: Known): boolean {
  const { record, fresh } = marksOf([value]);
  return record === true && !fresh;
}

/** How each field of a type is read. */
function accessorsOf({ run, language }: Scope, type: TypeDecl): string[] {
  const { types } = ancestryOf(run, type);
  const fields = types.flatMap((each) => each.fields).filter((field) => !field.static);
  if (!language.classScoped) return fields.map(({ name }) => name);
  const getters = types.flatMap(({ methods }) => methods).filter((fn) => fn.params.length === 0 && !fn.private);
  const hasProperties = language.readMember !== undefined && !language.extensions.includes('.java');
  return fields.flatMap(({ name }) =>
    getters
      .filter((fn) => fn.name === name || fn.name === `get${capitalised(name)}`)
      .map((fn) => (hasProperties ? name : `${fn.name}()`)),
  );
}

/** The fields of an event, whose id the handler may so far have had no use for. */
function fieldsOf(scope: Scope, variable: Expr & { name: string }): string[] {
  const event = scope.run.quietly(() => objectOf(valueOf(scope, variable)));
  return event.kind === 'instance' && event.origin === 'data' && isFromRecord(event)
    ? accessorsOf(scope, event.type).map((accessor) => `${variable.name}.${accessor}`)
    : [];
}

/** Code for identifiers from the record that can be written where the call is. */
export function keyExpressions({ effect: { call }, write }: Repeat): string[] {
  const { scope, site } = call;
  const variables = variablesAt(call).map((variable) => ({ ...variable, kind: 'name' as const }));
  const own = nodesIn(writtenCall(site)?.args ?? [], false);
  const nodes = [...own, ...nodesIn(scope.frame.fn.body ?? [], false).filter(({ end }) => end <= site.start)];
  const callees = new Set<Node>(nodes.flatMap((node) => (node.kind === 'call' ? node.callee : [])));
  const reads = nodes.filter(
    (node): node is Expr => !callees.has(node) && variables.some(({ name }) => name === rootOf(node)),
  );
  const codeOf = (node: Node): string => (node.kind === 'name' ? node.name : textOf(node));
  const keys = [
    ...[...reads, ...variables].filter((expr) => isFromRecord(valueOf(scope, expr))).map(codeOf),
    ...variables.flatMap((variable) => fieldsOf(scope, variable)),
  ];
  // An increment's arguments name the row that many events change, not the event.
  const ofTheRow = write.kind === 'increment' ? own.map(codeOf) : [];
  return likeliestKeys(
    keys.filter((key) => /^[\w$]+(\??\.[\w$]+(\(\))?|\[["']\w+["']\])*$/.test(key) && !ofTheRow.includes(key)),
  );
}
