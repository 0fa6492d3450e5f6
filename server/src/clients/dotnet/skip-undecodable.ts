import type { FunctionDecl, Variable } from '../../program/form';
import type { Run } from '../../program/interpreter/run';
import { type LibraryCall, writtenCall } from '../../program/values';
import { functionAround, isStatement, nodesAround, typeAround } from '../../program/walk';
import { type Edit, replace } from '../../text/edit';
import { contains, textOf } from '../../text/source';
import { SOURCES } from '../../workspace/stacks';
import { remedyOf } from '../config/value-faults';
import type { Failures } from '../facts/failure-facts';
import { failuresIn } from '../loops/facts';
import type { PollLoop } from '../loops/poll-loop';
import { textsWith } from '../mentions';
import { freshName } from '../skipping';

/** The fix that logs and skips a record which is not JSON. */

/** A declaration that does nothing but parse, so that catching its failure hides no other. */
const PARSES =
  /^(var|[\w.]+\??) (\w+) =\s*((?:[\w.]*Json(?:Serializer|Convert))\.Deserialize(?:Object)?<([\w.]+)>\([\w.!]+(?:, [\w.]+)?\)(!?));$/;
const LIBRARIES = ['System.Text.Json', 'Newtonsoft.Json'];
const MESSAGE = 'Skipping a record that cannot be decoded';

/** What `var` stood for. A `?` marks a class that may be null, but would make another type of a struct. */
function spelledOut(run: Run, { site }: LibraryCall, type: string, isAsserted: boolean): string {
  const { workspace } = run.program;
  const checksNulls = workspace
    .matching(/(\.csproj|\/Directory\.Build\.props)$/)
    .filter((path) => site.source.path.startsWith(path.slice(0, path.lastIndexOf('/') + 1)))
    .some((path) => workspace.source(path)?.text.includes('<Nullable>enable'));
  const isClass = (): boolean =>
    ['class', 'record'].some((kind) => textsWith(run, `${kind} ${type}`, SOURCES.csharp.extensions).length > 0);
  return checksNulls && !isAsserted && isClass() ? `${type}?` : type;
}

function loggerIn(fn: FunctionDecl, { scope: { unit } }: LibraryCall): Variable | undefined {
  const fields = (typeAround(unit, fn)?.fields ?? []).filter(
    (field) => field.static || !/\bstatic\b/.test(textOf({ ...fn, end: fn.bodyStart })),
  );
  const isLogger = ({ type }: Variable): boolean => type?.name === 'ILogger' && type.args.length > 0;
  // A field wins over the primary constructor's parameter that it was copied from.
  return fn.params.find(isLogger) ?? fields.findLast(isLogger);
}

function catchAround({ run, call }: PollLoop, parse: LibraryCall): Edit[] | undefined {
  const {
    site,
    scope: { unit, language },
  } = parse;
  const { source } = site;
  const fn = functionAround(unit, site);
  const around = nodesAround(unit, site).filter(isStatement);
  const [loop, statement] = [around.findLast(({ kind }) => kind === 'loop' || kind === 'each'), around.at(-1)];
  if (!loop || !statement || !writtenCall(site) || !contains(loop, call) || !contains(fn, loop)) return undefined;
  const [, declared, name, value = '', type = '', asserted] = PARSES.exec(textOf(statement)) ?? [];
  const margin = source.indentAt(statement.start);
  if (!name || source.lineAt(statement.start).start + margin.length !== statement.start) return undefined;
  const library = LIBRARIES[Number(value.includes('JsonConvert'))];
  const imported = LIBRARIES.filter((each) =>
    unit.imports.some(({ from, start, end }) => from === each && end > start),
  );
  const failure = imported.join() === library ? 'JsonException' : `${library}.JsonException`;
  const [error, logger] = [freshName(fn, 'e', 'ex', 'failure'), loggerIn(fn, parse)];
  const lines = language.writer.indent(source, [
    `${declared === 'var' ? spelledOut(run, parse, type, asserted === '!') : declared} ${name};`,
    'try',
    '{',
    `\t${name} = ${value};`,
    '}',
    // A record with no value gives the second.
    `catch (Exception ${error}) when (${error} is ${failure} || ${error} is ArgumentNullException)`,
    '{',
    logger
      ? `\t${logger.name}.LogError(${error}, "${MESSAGE}");`
      : `\tConsole.Error.WriteLine($"${MESSAGE}: {${error}}");`,
    '\tcontinue;',
    '}',
  ]);
  return [replace(statement, lines.join(`\n${margin}`))];
}

export const failuresOf = (loop: PollLoop): Failures =>
  failuresIn(loop, (parse) => remedyOf('Log and skip a record that cannot be decoded', catchAround(loop, parse)));
