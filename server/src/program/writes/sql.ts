import type { SqlModel } from '../../catalog/write-model';
import { sameName } from '../../schema/keys';
import { flattenScript, readMapper } from '../../schema/mybatis';
import { PIECE, readStatement, type SqlValue, type Statement } from '../../schema/statement';
import { sampleOf } from '../builtins/lists';
import type { TypeDecl } from '../form';
import { evaluate } from '../interpreter/expressions';
import { scopeAt } from '../interpreter/modules';
import { concatenate } from '../interpreter/operators';
import { perRun } from '../interpreter/run';
import { definite } from '../marks';
import { memberOf } from '../objects/members';
import { typeScope } from '../objects/types';
import {
  type Constant,
  constant,
  constantOf,
  force,
  type Known,
  type LibraryCall,
  numberOf,
  unknown,
  type Value,
} from '../values';
import { builtFrom, callsBefore, givenAs } from './arguments';

/** The SQL that a call runs, and the values bound to it. */

const namespacesIn = (text: string): string[] =>
  /<mapper\s[^>]{0,200}namespace\s*=\s*["']([\w.$]+)/.exec(text)?.slice(1) ?? [];

/** The XML mapper that implements an interface. */
export const mapperOf = perRun((run, type: TypeDecl) => {
  const { program, modules } = run.application;
  const { namespace } = scopeAt(run, type).unit;
  const [path] = program.workspace.index(
    { extensions: ['.xml'], modules },
    namespacesIn,
  )(`${namespace ?? ''}.${type.name}`);
  const source = path === undefined ? undefined : program.workspace.source(path);
  return source && readMapper(source);
});

function declaredSql({ declaration: fn, scope: { run } }: LibraryCall): Known | undefined {
  if (!fn?.owner) return undefined;
  const annotation = fn.annotations.find(({ name }) =>
    /(^|\.)(Query|NativeQuery|Select|Insert|Update|SqlUpdate)$/.test(name),
  );
  const site = annotation?.elements.get('value');
  if (!site) {
    const mapped = mapperOf(run, fn.owner)?.statements.get(fn.name);
    return mapped && { ...constant(mapped.sql, mapped.site), bare: true };
  }
  // As written: here `#{…}` is a parameter, not an expression for the framework to fill in.
  const scope = typeScope(run, fn.owner);
  const lines = run.quietly(() => force(evaluate(scope, site)));
  if (lines.kind !== 'list') return lines;
  const parts = lines.items.flatMap((line) => [line, constant(' ', site)]);
  return force(concatenate(parts, site));
}

const isSql = (value: Known): boolean => value.kind === 'text' || typeof constantOf(value)?.value === 'string';

/** The text that a call runs, and the arguments that may be bound to it. */
function textAndArguments({ preparedBy }: SqlModel, call: LibraryCall): [Known | undefined, Value[]] {
  if (call.declaration) return [declaredSql(call), call.args];
  const before = callsBefore(call);
  const prepared = before.find(({ name, args }) => preparedBy?.includes(name) && args[0]);
  if (prepared) {
    const positional = before.filter(({ name, args }) => name === 'params' || (name === 'param' && args.length === 1));
    return [prepared.args[0], [...positional.toReversed().flatMap(({ args }) => args), ...call.args]];
  }
  const [first, ...rest] = call.args;
  // A template that a library's tag has wrapped.
  if (first?.kind === 'library')
    return [/^(sql|text)$/i.test(first.madeBy?.name ?? '') ? first.madeBy?.args[0] : undefined, rest];
  if (first?.kind !== 'map') return [first, rest];
  const text = (first.entries.get('text') ?? first.entries.get('sql'))?.value;
  return [text && force(text), rest.length > 0 ? rest : [memberOf(first, 'values', call)]];
}

export interface BoundStatement {
  statement: Statement;
  /** With a mark for each part that is not known. */
  sql: string;
  /** The value that holds the text. */
  text: Known;
  valueOf: (value: SqlValue) => Value;
}

const isLiteral = (part: Value): part is Constant => constantOf(part) !== undefined;

export function statementOf(model: SqlModel, call: LibraryCall): BoundStatement | undefined {
  const [text, given] = textAndArguments(model, call);
  if (!text || !isSql(text)) return undefined;
  const parts = text.kind === 'text' ? text.parts : [text];
  const joined = parts.map((part) => (isLiteral(part) ? String(part.value) : PIECE)).join('');
  // The text keeps its length, so that a fix finds its place.
  const sql = model.percent ? joined.replace(/%s\b/g, '? ').replace(/%\((\w+)\)s/g, ':$1   ') : joined;
  const pieces = parts.filter((part) => !isLiteral(part));
  const valueOf = (value: SqlValue): Value => {
    switch (value.kind) {
      case 'parameter': {
        const args = given.map(definite);
        return value.name === undefined ? boundAt(value.index, args, call) : boundAs(value.name, args, call);
      }
      case 'piece':
        return pieces[value.index] ?? unknown();
      case 'constant':
        return constant(0, call.site);
      default:
        return unknown(value.kind === 'fresh' ? { fresh: true } : {});
    }
  };
  return { statement: readStatement(sql.includes('<script>') ? flattenScript(sql) : sql), sql, text, valueOf };
}

/** The value of `:name` or `#{name.member}`: a parameter by that name, a setter's argument, or a lone object's member. */
function boundAs(name: string, args: Known[], call: LibraryCall): Value {
  const [head = '', ...path] = name.split('.');
  const position = call.declaration?.params.findIndex((param) => sameName(param.name, head)) ?? -1;
  const [only, ...more] = args;
  const isHolder = more.length === 0 && (only?.kind === 'map' || only?.kind === 'instance');
  const root =
    args[position] ??
    (isHolder ? memberOf(only, head, call) : givenAs(builtFrom([call.receiver, ...args]), [head])) ??
    unknown();
  return path.reduce((value, member) => memberOf(value, member, call), root);
}

/** The value of `?` or `$1`: a setter's argument, an item of a lone list, or an argument. */
function boundAt(index: number | undefined, args: Known[], call: LibraryCall): Value {
  if (index === undefined) return unknown();
  const setter = callsBefore(call).find(
    (each) => /^(set|param$|bind)/.test(each.name) && each.args.length > 1 && numberOf(each.args[0]) === index + 1,
  );
  if (setter?.args[1]) return setter.args[1];
  const [only, ...more] = args;
  if (only?.kind !== 'list' || more.length > 0)
    return (args.some(({ kind }) => kind === 'function') ? undefined : args[index]) ?? unknown();
  // A batch is a list of rows.
  const sample = definite(sampleOf(only));
  const row = sample.kind === 'list' ? sample : only;
  return (row.extent === 'exact' ? row.items[index] : undefined) ?? unknown();
}
