import type { CallExpr } from '../../program/form';
import { scopeAt } from '../../program/interpreter/modules';
import type { LibraryCall } from '../../program/values';
import { functionAround, nodesAround } from '../../program/walk';
import { type Edit, replace } from '../../text/edit';
import { textOf } from '../../text/source';
import { atLeast } from '../../workspace/versions';
import { versionsOf } from '../config/versions';
import type { Remedy } from '../consumer';
import { freshName, loggerOf, statementEvaluating } from '../skipping';
import type { Loop } from './loop';

const UNDECODABLE = 'org.apache.kafka.common.errors.RecordDeserializationException';

/** Rewrites the statement round a call, which stands directly in a loop, so that a failure goes on to the next pass. */
function catching(
  { run }: Loop,
  call: CallExpr,
  over: 'loop' | 'each',
  type: string,
  lines: (name: string) => string[],
): Edit | undefined {
  const { unit, language } = scopeAt(run, call);
  const fn = functionAround(unit, call);
  const around = nodesAround(unit, call).filter((node) => node.start >= fn.bodyStart);
  const loop = around.findLast((node) => node.kind === over);
  if (!loop || !/^(for|while|do)\b[^]*\}$/.test(textOf(loop))) return undefined;
  const bodies = around
    .slice(around.indexOf(loop))
    .flatMap((node) => (node.kind === over || node.kind === 'try' ? node.body : []));
  const statement = statementEvaluating(unit, call, bodies);
  if (!statement) return undefined;
  const { source } = statement;
  const name = freshName(fn, 'e', 'ex', 'failure');
  const margin = source.indentAt(statement.start);
  const written = (all: string[]): Edit => replace(statement, language.writer.indent(source, all).join(`\n${margin}`));
  const handler = (...last: string[]): string[] => [
    `} catch (${type} ${name}) {`,
    ...[...lines(name), ...last].map((line) => `\t${line}`),
    '}',
  ];
  const inner = (code: string): string[] =>
    code
      .split(/\r\n|\r|\n/)
      .map((line) => line.trim() && `\t${line.startsWith(margin) ? line.slice(margin.length) : line}`);
  if (statement.kind !== 'declare')
    return statement.kind === 'exit' ? undefined : written(['try {', ...inner(textOf(statement)), ...handler()]);
  const [, held, attempt] = /^(va[lr] [^=]*?)\s*=\s*([^]*)$/.exec(textOf(statement)) ?? [];
  // Kotlin's `try` has a value.
  if (attempt && language.writer.fromJava)
    return written([`${held} = try {`, ...inner(attempt), ...handler('continue;')]);
  const [, declared, value] = /^([^=]*?)\s*=\s*([^]*;)$/.exec(textOf(statement)) ?? [];
  if (!declared || !value || /\b(var|val)\b/.test(declared)) return undefined;
  const head = `${declared.replace(/^final\s+/, '')};`;
  return written([head, 'try {', ...inner(`${statement.variable.name} = ${value}`), ...handler('continue;')]);
}

function report({ run, call }: Loop, what: string, failure: string): string {
  const logger = loggerOf(scopeAt(run, call).unit);
  return logger
    ? `${logger}.error("Skipping " + ${what}, ${failure});`
    : `System.err.println("Skipping " + ${what} + ": " + ${failure});`;
}

const skip = (edits: (Edit | undefined)[] | undefined): Remedy[] =>
  edits?.every((edit) => edit !== undefined)
    ? [{ title: 'Log and skip a record that cannot be decoded', keepsBehaviour: false, edits }]
    : [];

/** The exception has said where the record is since kafka-clients 3.0. */
export function seekPast(loop: Loop): Remedy[] {
  const { run, call } = loop;
  const { unit, language } = scopeAt(run, call);
  const { clients } = versionsOf(run.program.workspace.modules, run.application.modules[0]);
  if (call.callee.kind !== 'member' || !atLeast(clients, '3.0')) return [];
  const consumer = textOf(call.callee.object);
  const edit = catching(loop, call, 'loop', 'RecordDeserializationException', (e) => [
    report(loop, `${e}.topicPartition() + "@" + ${e}.offset()`, e),
    `${consumer}.seek(${e}.topicPartition(), ${e}.offset() + 1);`,
  ]);
  const imports = language.writer.addImports(unit, [UNDECODABLE]);
  return skip(imports && [...imports, edit]);
}

/** Only where the parser is called directly in the loop over the records, and its result declared. */
export function catchAround(loop: Loop, { site, scope }: LibraryCall): Remedy[] {
  const around = nodesAround(scope.unit, site);
  const each = around.findLast((node) => node.kind === 'each');
  const isOverRecords = each?.kind === 'each' && /ConsumerRecord$/.test(each.variable.type?.name ?? '');
  if (
    !isOverRecords ||
    site.source !== loop.call.source ||
    !around.some((node) => node.kind === 'declare' && node.variable.init === site)
  )
    return [];
  const record = each.variable.name;
  const place = `${record}.topic() + "-" + ${record}.partition() + "@" + ${record}.offset()`;
  return skip([catching(loop, site as CallExpr, 'each', 'Exception', (e) => [report(loop, place, e)])]);
}
