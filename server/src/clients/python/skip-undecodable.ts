import type { Expr, Stmt } from '../../program/form';
import type { LibraryCall } from '../../program/values';
import { nodesAround, nodesIn } from '../../program/walk';
import { isCall, unitOf } from '../../program/written';
import { type Edit, insertLinesAbove, replace } from '../../text/edit';
import { contains, type Site, textOf } from '../../text/source';
import { remedyOf } from '../config/value-faults';
import type { Remedy } from '../consumer';
import type { Failures } from '../facts/failure-facts';
import { failuresIn } from '../loops/facts';
import { freshName, statementEvaluating } from '../skipping';
import { removeOption } from './edits';
import type { PythonLoop } from './loop';

/** Fixes that log and skip a record which is not JSON. */

const TITLE = 'Log and skip a record that cannot be decoded';

/** One line that does nothing but parse, so that catching its failure hides no other. */
const PARSES = /^(json|orjson|ujson)\.loads\([\w.]+(\(\))?(\.decode\((["'][\w-]+["'])?\))?\)$/;

/** Puts `assignment` before a statement of the loop, or in its place. A record with no value raises the second error. */
function guarded(
  { run, poll }: PythonLoop,
  statement: Stmt,
  assignment: string,
  replaces: boolean,
): Edit[] | undefined {
  const { source } = statement;
  const { writer } = poll.scope.language;
  const logger = /^(\w+) *= *(?:logging\.getLogger|structlog\.get_logger)\(/m.exec(source.text)?.[1];
  const imports = writer.addImports(unitOf(run, statement), logger ? [] : ['logging']);
  const lines = writer.indent(source, [
    'try:',
    `\t${assignment}`,
    `except (ValueError, ${assignment.includes('.decode(') ? 'AttributeError' : 'TypeError'}):`,
    `\t${logger ?? 'logging'}.exception(${writer.string(source, 'Skipping a record that cannot be decoded')})`,
    '\tcontinue',
  ]);
  const margin = source.indentAt(statement.start);
  const edit = replaces ? replace(statement, lines.join(`\n${margin}`)) : insertLinesAbove(statement, lines);
  return imports && [...imports, edit];
}

/** Where the parser is called directly in the loop that has one record a pass. */
function catchAround(loop: PythonLoop, { site, scope: { unit } }: LibraryCall): Edit[] | undefined {
  const loops = nodesAround(unit, site).filter((node) => node.kind === 'each' || node.kind === 'loop');
  const inner = loops.at(-1);
  if (!inner || !PARSES.test(textOf(site)) || !loops.some((each) => contains(each, loop.call))) return undefined;
  const isPerRecord =
    inner.kind === 'each'
      ? textOf(site).includes(`(${inner.variable.name}.`)
      : loop.single && contains(inner, loop.call);
  const statement = isPerRecord ? statementEvaluating(unit, site as Expr, inner.body) : undefined;
  if (statement?.kind !== 'declare' && statement?.kind !== 'evaluate') return undefined;
  const { text } = site.source;
  if (/^\s*;/.test(text.slice(statement.end, statement.end + 9))) return undefined;
  if (statement.end === site.end && /^\w+ *(:[^=\r\n]+)?= *$/.test(text.slice(statement.start, site.start)))
    return guarded(loop, statement, textOf(statement), true);
  const name = freshName(unit.main, 'payload', 'parsed');
  const edits = guarded(loop, statement, `${name} = ${textOf(site)}`, false);
  return edits && [...edits, replace(site, name)];
}

/** Moves a `value_deserializer` into the loop, if the loop only reads the record's members and is the consumer's only one. */
function decodeInLoop(loop: PythonLoop, keySite: Site): Edit[] | undefined {
  const { run, call, made } = loop;
  const unit = unitOf(run, call);
  const each = nodesAround(unit, call).findLast((node) => node.kind === 'each');
  if (each?.kind !== 'each' || each.iterable !== call || !made || !contains(made.site, keySite)) return undefined;
  if (call.kind === 'member' || !contains(loop.polling.fn, made.site)) return undefined;
  const written = made.site.source.text.slice(keySite.end, made.site.end - 1);
  const [, param = '', parse = ''] = /^ *= *lambda (\w+): *([^,\r\n]+?) *(?:[,\r\n]|$)/.exec(written) ?? [];
  const record = each.variable.name;
  const nodes = nodesIn(each.body);
  const isRecord = (node: Expr | Stmt): boolean => node.kind === 'name' && node.name === record;
  const members = nodes.filter((node) => node.kind === 'member' && isRecord(node.object));
  const values = members.filter((node) => textOf(node) === `${record}.value`);
  const [first] = each.body;
  const readers = nodesIn(unit.main.body ?? []).filter(
    (node) =>
      (node.kind === 'each' && textOf(node.iterable) === textOf(call)) ||
      (isCall(node) && /^next\(|\.(poll|getone|getmany)\(/.test(textOf(node))),
  );
  if (!PARSES.test(parse) || !first || record.startsWith('%') || readers.length > 1) return undefined;
  if (nodes.filter(isRecord).length > members.length || values.length === 0) return undefined;
  // A body on the loop's own line has no room.
  if (first.source.indentAt(first.start) === first.source.indentAt(each.start)) return undefined;
  const name = freshName(unit.main, 'payload', 'parsed');
  const moved = parse.replace(new RegExp(String.raw`\(${param}\b`), `(${record}.value`);
  const [removed, edits] = [removeOption(loop, keySite), guarded(loop, first, `${name} = ${moved}`, false)];
  return removed && edits && [...removed, ...edits, ...values.map((value) => replace(value, name))];
}

export const skipInLoop = (loop: PythonLoop, keySite: Site): Remedy[] =>
  remedyOf('Decode in the loop, and log and skip a record that cannot be decoded', decodeInLoop(loop, keySite));

export const failuresOf = (loop: PythonLoop): Failures =>
  failuresIn(loop, (parse) => remedyOf(TITLE, catchAround(loop, parse)));
