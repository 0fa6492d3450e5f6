import type { CallExpr, FunctionDecl, ObjectEntry, Stmt, Variable } from '../../program/form';
import { evaluateArguments } from '../../program/interpreter/call-expressions';
import { scopeAt } from '../../program/interpreter/modules';
import type { Scope } from '../../program/interpreter/scope';
import { definite } from '../../program/marks';
import { bodiesOf, type Step } from '../../program/steps';
import { functionAround, nodesAround, nodesIn, statementsOf } from '../../program/walk';
import { appendLines, type Edit, insert, replace } from '../../text/edit';
import { contains, type Site, textOf } from '../../text/source';
import { atLeast } from '../../workspace/versions';
import type { Remedy } from '../consumer';

interface Handler {
  scope: Scope;
  /** The call of `run`. */
  call: CallExpr;
  fn: FunctionDecl | undefined;
  cycle: Step[];
  batched: boolean;
  intervalMs: number;
}

/** The sites of the loops over the batch's messages. */
function recordLoopsIn(steps: Step[], seen = new Set<Step[]>()): Site[] {
  if (seen.has(steps)) return [];
  seen.add(steps);
  return steps.flatMap((step) =>
    step.kind === 'loop' && step.times === 'records'
      ? (step.site ?? [])
      : bodiesOf(step).flatMap((body) => recordLoopsIn(body, seen)),
  );
}

/** Whether a parameter's type, if it has one, is sure to have all of the payload. */
function takesWholePayload(payload: Variable): boolean {
  const isTyped = /^\w+\s*:|\}\s*:/.test(textOf(payload));
  return !isTyped || /(:\s*any|EachBatchPayload)$/.test(textOf(payload));
}

/** How the handler can name one of its payload's functions, and the edits that it needs for that. */
export function payloadFunction(
  { params: [payload], body = [] }: FunctionDecl,
  name: string,
): { name: string; edits: Edit[] } | undefined {
  if (!payload) return undefined;
  const declared = nodesIn(body, false).flatMap((node) => (node.kind === 'declare' ? node.variable : []));
  const taken = declared.find(({ init }) => init?.kind === 'member' && init.name === name);
  if (taken) return { name: taken.name, edits: [] };
  if (!takesWholePayload(payload)) return undefined;
  if (!textOf(payload).startsWith('{')) return { name: `${payload.name}.${name}`, edits: [] };
  const isHidden = nodesIn(body).some((node) => node.kind === 'name' && node.name === name);
  const first = declared.find((variable) => contains(payload, variable));
  if (isHidden || !first) return undefined;
  const { source, start, end } = first;
  const gap = source.lineAt(start).start > payload.start ? `\n${source.indentAt(start)}` : ' ';
  return { name, edits: [insert(source, end, `,${gap}${name}`)] };
}

/** Adds a call to each pass of a loop: last, or first where a pass can end early. */
function inEachPass({ language }: Scope, loop: Stmt, call: string): Edit[] {
  const body = loop.kind === 'each' || loop.kind === 'loop' ? loop.body : [];
  const last = body.at(-1);
  if (!last) return [];
  const skips = nodesIn(body, false).some((node) => node.kind === 'exit' && node.how === 'continue');
  if (!skips && last.kind !== 'exit') return [language.writer.statementAfter(last, call)];
  const { source, start } = loop;
  const opening = /\)\s*\{/.exec(textOf(loop));
  const [line = ''] = language.writer.indent(source, [`\t${call};`]);
  return opening
    ? [insert(source, start + opening.index + opening[0].length, `\n${source.indentAt(start)}${line}`)]
    : [];
}

function forEachMessage({ scope: { run }, fn, cycle, batched }: Handler): Remedy | undefined {
  const heartbeat = batched && fn?.async ? payloadFunction(fn, 'heartbeat') : undefined;
  if (!fn || !heartbeat) return undefined;
  const scope = scopeAt(run, fn);
  const waits = (stmt: Stmt): boolean => nodesIn([stmt], false).some(({ kind }) => kind === 'await');
  const sites = recordLoopsIn(cycle);
  const loops = statementsOf(scope.unit).filter(
    (stmt) => sites.includes(stmt) && functionAround(scope.unit, stmt) === fn && waits(stmt),
  );
  const beats = loops.flatMap((loop) => inEachPass(scope, loop, `await ${heartbeat.name}()`));
  if (beats.length === 0) return undefined;
  return { title: 'Send a heartbeat for each message', keepsBehaviour: true, edits: [...heartbeat.edits, ...beats] };
}

const WRAPPER = 'withHeartbeat';

function wrapperLines(typed: boolean, intervalMs: number): string[] {
  const types = (text: string): string => (typed ? text : '');
  return [
    '',
    '/** Keeps the consumer in its group while a slow handler runs: KafkaJS has no heartbeat timer of its own. */',
    `function ${WRAPPER}${types('<P>')}(handle${types(': (payload: P) => unknown')}) {`,
    `\treturn async (payload${types(': P & { heartbeat(): Promise<void> }')})${types(': Promise<void>')} => {`,
    '\t\t// A failed heartbeat fails again after the handler, where KafkaJS deals with it.',
    `\t\tconst timer = setInterval(() => void payload.heartbeat().catch(() => undefined), ${intervalMs});`,
    '\t\ttry {',
    '\t\t\tawait handle(payload);',
    '\t\t} finally {',
    '\t\t\tclearInterval(timer);',
    '\t\t}',
    '\t};',
    '}',
  ];
}

/** The entry that names the handler, in the options of `run`, wherever they are written. */
function entryOf({ scope, call }: Handler, key: string): ObjectEntry | undefined {
  const [given] = scope.run.quietly(() => evaluateArguments(scope, call));
  const options = given && definite(given);
  if (options?.kind !== 'map') return undefined;
  return nodesAround(scopeAt(scope.run, options.site).unit, options.site)
    .flatMap((node) => (node === options.site && node.kind === 'object' ? node.entries : []))
    .find((entry) => entry.key?.kind === 'literal' && entry.key.value === key);
}

/** Opens the wrapper's call: around a value, a shorthand name, or a method, which becomes a function. */
function openWrapper(entry: ObjectEntry, key: string): Edit {
  const { source, start, value } = entry;
  const text = textOf(entry);
  if (text === key) return insert(source, start, `${key}: ${WRAPPER}(`);
  const method = /^(async\s+)?\w+\s*(?=\()/.exec(text);
  return method
    ? replace({ source, start, end: start + method[0].length }, `${key}: ${WRAPPER}(${method[1] ?? ''}function `)
    : insert(source, value.start, `${WRAPPER}(`);
}

function byTimer(handler: Handler): Remedy | undefined {
  const { scope, batched, intervalMs } = handler;
  const { program } = scope.run;
  const version = program.workspace.modules.library(program.moduleOf(scope.unit.source.path), 'kafkajs')?.version;
  const key = batched ? 'eachBatch' : 'eachMessage';
  // Before 1.16, only `eachBatch` was given a heartbeat.
  const entry = batched || atLeast(version, '1.16') ? entryOf(handler, key) : undefined;
  if (!entry) return undefined;
  const { source } = entry;
  const isDeclared = source.text.includes(`function ${WRAPPER}`);
  if (source.text.includes(WRAPPER) && !isDeclared) return undefined;
  const wrapper = scope.language.writer.indent(source, wrapperLines(/\.[cm]?tsx?$/.test(source.path), intervalMs));
  return {
    title: 'Send heartbeats while the handler runs (a hung handler then keeps its partitions)',
    keepsBehaviour: false,
    edits: [
      openWrapper(entry, key),
      insert(source, entry.end, ')'),
      ...(isDeclared ? [] : [appendLines(source, wrapper)]),
    ],
  };
}

/** The ways to heartbeat during long work, the least first. */
export const heartbeatRemedies = (handler: Handler): Remedy[] =>
  [forEachMessage(handler), byTimer(handler)].filter((remedy) => remedy !== undefined);
