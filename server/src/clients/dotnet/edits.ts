import { CONFIG_ENUMS } from '../../catalog/dotnet/kafka';
import type { Stmt } from '../../program/form';
import { scopeAt } from '../../program/interpreter/modules';
import type { Run } from '../../program/interpreter/run';
import { constantOf, type MapValue, writtenCall } from '../../program/values';
import { functionAround, isStatement, nodesAround, nodesIn } from '../../program/walk';
import { calledName, holderOf, isCall, receiverOf, unitOf } from '../../program/written';
import { type Edit, insert, removeStatement, replace } from '../../text/edit';
import { contains, type Site, textOf } from '../../text/source';
import { optionAt } from '../kafkajs/options';
import type { PollLoop } from '../loops/poll-loop';
import { entryOf } from '../settings';
import { propertyOf } from './config';

/** Edits to a .NET consumer's settings and loop. */

type Setting = string | number | boolean;

const memberFor = (property: string, value: Setting): string | undefined =>
  Object.entries(CONFIG_ENUMS[property] ?? {}).find(([, text]) => text === value)?.[0];

function spelled(property: string, value: Setting): string {
  const member = memberFor(property, value);
  return member ? `${property}.${member}` : JSON.stringify(value);
}

function addOption(run: Run, config: MapValue, key: string, value: Setting): Edit[] | undefined {
  const property = propertyOf(key);
  if (config.configure) return config.configure(key, memberFor(property, value) ?? String(value));
  const made = writtenCall(config.site);
  if (made?.kind !== 'new' || config.openedAt) return undefined;
  const isTyped = calledName(made) === 'ConsumerConfig';
  if (made.fields?.kind !== 'object')
    return isTyped ? [insert(made.source, made.end, ` { ${property} = ${spelled(property, value)} }`)] : undefined;
  const [name, text] = [key, value].map((part) => JSON.stringify(String(part)));
  const last = made.fields.entries.at(-1);
  const pair = last && textOf(last).startsWith('{') ? `{ ${name}, ${text} }` : `[${name}] = ${text}`;
  if (!isTyped && calledName(made) !== 'Dictionary') return undefined;
  const entry = isTyped ? `${property} = ${spelled(property, value)}` : pair;
  return [scopeAt(run, made).language.writer.addEntry(made.fields, entry)];
}

/** Changes a setting where it is written, or adds it beside the others. */
export function setOption(run: Run, config: MapValue, key: string, value: Setting): Edit[] | undefined {
  const entry = entryOf(config, key);
  if (!entry) return addOption(run, config, key, value);
  const [known, property] = [constantOf(entry), propertyOf(key)];
  const keySite = config.entries.get(key)?.writings?.at(-1)?.keySite;
  if (!known || !keySite || known.assumed) return undefined;
  const isProperty = !textOf(keySite).includes(key);
  const member = isProperty ? memberFor(property, value) : undefined;
  if (known.derived && !member) return undefined;
  if (known.bare) return [replace(known.site, member ?? String(value))];
  const text = typeof known.value === 'string' && !member ? JSON.stringify(String(value)) : spelled(property, value);
  return [replace(known.readAs ?? known.site, text)];
}

export function removeOption(run: Run, keySite: Site): Edit[] | undefined {
  const unit = run.program.unitAt(keySite);
  const option = optionAt(run, keySite);
  if (option) return [option.remove()];
  const statement = unit && nodesAround(unit, keySite).findLast(isStatement);
  const isAlone = statement?.kind === 'evaluate' && /[;{}]\s*$/.test(keySite.source.text.slice(0, statement.start));
  return isAlone ? [removeStatement(statement)] : undefined;
}

/** The block in which the statement that polls stands. */
function blockOf(body: Stmt[], own: Stmt): Stmt[] | undefined {
  if (body.includes(own)) return body;
  const holder = body.find((stmt) => contains(stmt, own));
  return holder?.kind === 'try' || holder?.kind === 'block' ? blockOf(holder.body, own) : undefined;
}

/** Adds a call on the consumer, with the record, where each record's handling ends. */
export function afterWork({ run, call, polling }: PollLoop, config: MapValue, method: string): Edit[] | undefined {
  const unit = unitOf(run, call);
  const around = nodesAround(unit, call).filter(isStatement);
  const [loop, own] = [around.findLast(({ kind }) => kind === 'loop'), around.at(-1)];
  const [record, client] = [holderOf(run, call)?.name, receiverOf(call)];
  if (loop?.kind !== 'loop' || !own || !record || !client || isCall(client)) return undefined;
  if (polling.fn !== functionAround(unit, call) || polling.fn.generator) return undefined;
  const block = blockOf(loop.body, own);
  const rest = block?.slice(block.indexOf(own) + 1) ?? [];
  const idle = new RegExp(
    String.raw`^(${record}(\?\.Message)? (==|is) null|${record}\.(IsPartitionEOF|Message (==|is) null))$`,
  );
  const testsOf = (stmt: Stmt): string[] =>
    stmt.kind === 'if' && stmt.otherwise.length === 0 && stmt.then.at(-1)?.kind === 'exit'
      ? textOf(stmt.test).split(/\s*\|\|\s*/)
      : [''];
  const skips = rest.filter((stmt) => testsOf(stmt).every((test) => idle.test(test)));
  const work = rest.filter((stmt) => !skips.includes(stmt));
  const tests = skips.flatMap(testsOf).join();
  // Both methods throw for a result without a message: one that timed out, or the end of a partition.
  const mayTimeOut = isCall(call) && call.args.some((arg) => !/token|^ct$|cancel/i.test(textOf(arg)));
  const mayEnd = entryOf(config, 'enable.partition.eof') !== undefined || config.openedAt !== undefined;
  if ((mayTimeOut && !tests.includes('null')) || (mayEnd && !/EOF|Message/.test(tests))) return undefined;
  const last = work.at(-1);
  const isLast = (stmt: Stmt): boolean =>
    stmt.start <= (last?.end ?? 0) || !nodesIn([stmt]).some((node) => node.kind === 'name' && node.name === record);
  if (
    !last ||
    !loop.body.every(isLast) ||
    nodesIn(work, false).some((node) => node.kind === 'exit' && node.how !== 'throw')
  )
    return undefined;
  return [scopeAt(run, call).language.writer.statementAfter(last, `${textOf(client)}.${method}(${record})`)];
}
