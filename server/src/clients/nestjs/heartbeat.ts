import { NEST_MICROSERVICES } from '../../catalog/nest';
import type { FunctionDecl } from '../../program/form';
import { scopeAt } from '../../program/interpreter/modules';
import { declaredLibrary, type Run } from '../../program/interpreter/run';
import { nodesIn } from '../../program/walk';
import { type Edit, insert, replace } from '../../text/edit';
import { textOf } from '../../text/source';
import { atLeast } from '../../workspace/versions';
import type { Remedy } from '../consumer';
import { remedyOf } from '../remedy';
import { freshName } from '../skipping';
import { isKafkaContext } from './handlers';

/** The handler's name for its context, and the edits that give it one. */
function contextIn(run: Run, fn: FunctionDecl): { name: string; edits: Edit[] } | undefined {
  const own = fn.params.find(isKafkaContext);
  if (own) return { name: own.name, edits: [] };
  const { source, imports } = scopeAt(run, fn).unit;
  const [payload, another] = fn.params;
  const list = new RegExp(String.raw`import\s*\{[^}]*?(?=,?\s*\}\s*from\s*['"]${NEST_MICROSERVICES}['"])`).exec(
    source.text,
  );
  // Another caller would have no context to give.
  const isCalled = source.text.includes(`this.${fn.name}(`);
  if (!payload || another || !list || isCalled || !source.path.endsWith('.ts') || /\/[/*]/.test(list[0]))
    return undefined;
  const isDecorated = payload.annotations.length > 0;
  const missing = [...(isDecorated ? ['Ctx'] : []), 'KafkaContext'].filter(
    (name) => !imports.some(({ local }) => local === name),
  );
  const name = freshName(fn, 'context', 'kafkaContext');
  const added = missing.map((each) => `, ${each}`).join('');
  return {
    name,
    edits: [
      ...(added ? [insert(source, list.index + list[0].length, added)] : []),
      insert(source, payload.end, `, ${isDecorated ? '@Ctx() ' : ''}${name}: KafkaContext`),
    ],
  };
}

/** Its body's lines. A promise that it returns is awaited, so that the timer outlasts it. */
function linesOf({ source, body = [], bodyStart, end }: FunctionDecl): string[] {
  const returned = nodesIn(body, false).flatMap((node) =>
    node.kind === 'exit' && node.how === 'return' && node.value?.kind === 'call' ? node.value.start : [],
  );
  const cuts = [bodyStart + 1, ...returned, end - 1];
  const text = cuts
    .slice(1)
    .map((cut, i) => source.text.slice(cuts[i], cut))
    .join('await ');
  return text
    .trimEnd()
    .replace(/^[ \t]*\r?\n/, '')
    .split(/\r?\n/);
}

export function heartbeatRemedies(run: Run, fn: FunctionDecl, intervalMs: number): Remedy[] {
  const { source, bodyStart, end } = fn;
  const body = { source, start: bodyStart, end };
  const hasHeartbeat = atLeast(declaredLibrary(run.application, NEST_MICROSERVICES)?.version, '10');
  // Indenting would change a string that spans lines.
  const spansLines = textOf(body)
    .split('`')
    .some((part, i) => i % 2 === 1 && part.includes('\n'));
  const context = fn.async && hasHeartbeat && !spansLines && /^\{[ \t]*\r?\n/.test(textOf(body)) && contextIn(run, fn);
  if (!context) return [];
  const { writer } = scopeAt(run, fn).language;
  const margin = source.indentAt(end - 1);
  const written = (...lines: string[]): string[] => writer.indent(source, lines).map((line) => margin + line);
  const [step = ''] = writer.indent(source, ['\t']);
  const [heartbeat, timer] = [freshName(fn, 'heartbeat', 'sendHeartbeat'), freshName(fn, 'timer', 'heartbeatTimer')];
  const lines = [
    '{',
    ...written(
      '\t// A failed heartbeat fails again after the handler, where KafkaJS deals with it.',
      `\tconst ${heartbeat} = ${context.name}.getHeartbeat();`,
      `\tconst ${timer} = setInterval(() => void ${heartbeat}().catch(() => undefined), ${intervalMs});`,
      '\ttry {',
    ),
    ...linesOf(fn).map((line) => line && step + line),
    ...written('\t} finally {', `\t\tclearInterval(${timer});`, '\t}', '}'),
  ];
  return remedyOf('Send heartbeats while the handler runs (a hung handler then keeps its partitions)', context.edits, [
    replace(body, lines.join('\n')),
  ]);
}
