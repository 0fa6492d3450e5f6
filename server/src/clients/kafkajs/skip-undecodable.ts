import type { Expr } from '../../program/form';
import type { LibraryCall } from '../../program/values';
import { nodesAround, nodesIn } from '../../program/walk';
import { type Edit, insertLinesAbove, replace } from '../../text/edit';
import { textOf } from '../../text/source';
import type { Remedy } from '../consumer';
import { freshName, loggerOf, statementEvaluating } from '../skipping';
import type { Running } from './running';

type Handler = Pick<Running, 'fn' | 'batched'>;

/** Catches a parser's failure, where it is called directly in the handler or in its loop over the messages. */
function catchAround({ fn, batched }: Handler, { site, scope: { unit, language } }: LibraryCall): Edit[] | undefined {
  const around = nodesAround(unit, site);
  const each = around.findLast((node) => node.kind === 'each');
  const body = batched ? (each?.kind === 'each' ? each.body : undefined) : fn?.body;
  const statement = fn && body && statementEvaluating(unit, site as Expr, body);
  if (!statement || statement.kind === 'exit' || (batched && /resolveOffset/.test(textOf(fn)))) return undefined;
  // What is parsed, with its `await` and its cast.
  const parsed =
    around.find((node) => (node.kind === 'await' || node.kind === 'cast') && unwrapped(node) === site) ?? site;
  const { source } = statement;
  const [, own, annotation] =
    /^const\s+([\w$]+)\s*(?::\s*([^=]+?))?\s*=\s*$/.exec(source.text.slice(statement.start, parsed.start)) ?? [];
  const isWhole = own !== undefined && /^\s*;?$/.test(source.text.slice(parsed.end, statement.end));
  const name = isWhole ? own : freshName(fn, 'payload', 'parsed');
  const isCaptured = nodesIn(body).some(
    (node) => node.kind === 'closure' && node.start >= statement.start && textOf(node).includes(name),
  );
  const cast = /\sas\s+([^]+)$/.exec(source.text.slice(site.end, parsed.end))?.[1];
  // TypeScript works out the type of an unannotated `let`, except in closures.
  const type =
    (isWhole ? annotation : undefined) ?? cast ?? (isCaptured && /\.[cm]?tsx?$/.test(source.path) ? 'any' : undefined);
  const error = freshName(fn, 'error', 'err');
  const lines = language.writer.indent(source, [
    `let ${name}${type ? `: ${type}` : ''};`,
    'try {',
    `\t${name} = ${textOf(parsed).replace(/\s*[\r\n]\s*/g, ' ')};`,
    `} catch (${error}) {`,
    `\t${loggerOf(unit) ?? 'console'}.error(${language.writer.string(source, 'Skipping a message that cannot be decoded')}, ${error});`,
    batched ? '\tcontinue;' : '\treturn;',
    '}',
  ]);
  if (/\/\/|`/.test(textOf(parsed))) return undefined;
  return isWhole
    ? [replace(statement, lines.join(`\n${source.indentAt(statement.start)}`))]
    : [insertLinesAbove(statement, lines), replace(parsed, name)];
}

const unwrapped = (expr: Expr): Expr => (expr.kind === 'await' || expr.kind === 'cast' ? unwrapped(expr.value) : expr);

export function skipUndecodable(handler: Handler, parse: LibraryCall): Remedy[] {
  const edits = catchAround(handler, parse);
  return edits ? [{ title: 'Log and skip a message that cannot be decoded', keepsBehaviour: false, edits }] : [];
}
