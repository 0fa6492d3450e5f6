import type { Stmt } from '../../program/form';
import { scopeAt } from '../../program/interpreter/modules';
import { setNamedArgument } from '../../program/named-arguments';
import { constantOf, writtenCall } from '../../program/values';
import { functionAround, isStatement, nodesAround, nodesIn } from '../../program/walk';
import { holderOf, isCall, receiverOf, unitOf } from '../../program/written';
import { type Edit, replace } from '../../text/edit';
import { contains, type Site, textOf } from '../../text/source';
import { optionAt } from '../kafkajs/options';
import type { Otherwise } from '../loops/resuming';
import { entryOf } from '../settings';
import type { PythonLoop } from './loop';

/** Edits to a Python consumer's settings and loop. */

/** Changes a setting where it is written, or adds it to the dict or the named arguments that hold the others. */
export function setOption(
  { run, config, made }: PythonLoop,
  key: string,
  value: string | number | boolean,
): Edit[] | undefined {
  const entry = entryOf(config, key);
  const known = constantOf(entry);
  if (known?.bare) return known.derived ? undefined : [replace(known.site, String(value))];
  const site = known?.site ?? config.site;
  const unit = run.program.unitAt(site);
  if (!unit || (entry && (!known || known.derived || known.assumed))) return undefined;
  const { writer } = scopeAt(run, site).language;
  const text =
    typeof value === 'string'
      ? writer.string(site.source, value)
      : typeof value === 'boolean'
        ? value
          ? 'True'
          : 'False'
        : String(value);
  if (known) return [replace(known.readAs ?? site, text)];
  const around = nodesAround(unit, site);
  const literal = around.find((node) => node === site && node.kind === 'object');
  if (literal?.kind === 'object' && !literal.named)
    return [writer.addEntry(literal, `${writer.string(site.source, key)}: ${text}`)];
  const call = literal ? around.findLast(isCall) : made && writtenCall(made.site);
  // Settings that cannot be seen may hold the key too, and Python refuses one that is given twice.
  return call && !config.openedAt && !key.includes('.') ? setNamedArgument(writer, call, key, text) : undefined;
}

export function removeOption({ run }: PythonLoop, keySite: Site): Edit[] | undefined {
  const option = optionAt(run, keySite);
  return option && !textOf(keySite.source.lineAt(keySite.start)).includes('#') ? [option.remove()] : undefined;
}

/** The test by which a loop passes over a poll that gave nothing to handle. */
const isIdleTest = (stmt: Stmt, record: string): boolean =>
  stmt.kind === 'if' &&
  new RegExp(String.raw`^(${record} is None|not ${record}|${record}\.error\(\))$`).test(textOf(stmt.test));

/** The block whose end each handled record comes to: past the tests for an empty poll, with no other way out. */
function handlingBlock(body: Stmt[], record: string): Stmt[] | undefined {
  const last = body.at(-1);
  const others = body.filter((stmt) => !isIdleTest(stmt, record));
  if (nodesIn(others, false).some((node) => node.kind === 'exit' && node.how !== 'throw')) return undefined;
  if (last?.kind === 'if' && isIdleTest(last, record))
    return last.otherwise.length > 0 ? handlingBlock(last.otherwise, record) : undefined;
  const allLeave = body.every(
    (stmt) =>
      !isIdleTest(stmt, record) ||
      (stmt.kind === 'if' && stmt.otherwise.length === 0 && stmt.then.at(-1)?.kind === 'exit'),
  );
  return allLeave ? body : undefined;
}

/** Adds a call on the consumer at the end of each pass. `write` is given the name of what the poll gave. */
export function afterWork(
  { run, call, polling }: PythonLoop,
  write: (polled: string) => string,
  needsRecord = false,
): Edit[] | undefined {
  const unit = unitOf(run, call);
  const around = nodesAround(unit, call).filter(isStatement);
  const loop = around.findLast((node) => node.kind === 'loop' || node.kind === 'each');
  if (!loop || polling.fn !== functionAround(unit, call) || polling.fn.generator) return undefined;
  const iterates = loop.kind === 'each' && loop.iterable === call;
  const own = around.at(-1);
  const polled = iterates
    ? loop.variable.name
    : own?.kind === 'declare' && loop.body.includes(own)
      ? own.variable.name
      : holderOf(run, call)?.name;
  const client = iterates ? call : receiverOf(call);
  if (!polled || polled.startsWith('%') || !client || isCall(client) || (!iterates && own && !loop.body.includes(own)))
    return undefined;
  const block = handlingBlock(loop.body, polled);
  const last = block?.at(-1);
  const isChecked = nodesIn(loop.body).some((node) => node.kind === 'call' && textOf(node) === `${polled}.error()`);
  if (!block?.[0] || !last || !contains(loop, last) || (needsRecord && !isChecked)) return undefined;
  const statement = { source: last.source, start: block[0].start, end: last.end };
  const isAwaited = (iterates ? textOf(loop) : textOf(own ?? call)).match(/^async for|= await /) !== null;
  return [
    scopeAt(run, call).language.writer.statementAfter(
      statement,
      `${isAwaited ? 'await ' : ''}${textOf(client)}.${write(polled)}`,
    ),
  ];
}

export const elseResume: Otherwise = (consumer, partitions) => ['else:', `\t${consumer}.resume(${partitions})`];
