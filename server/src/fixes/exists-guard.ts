import type { Repeat } from '../analysis/repeats';
import type { Expr, Field, Stmt, TypeDecl } from '../program/form';
import { namedArgument } from '../program/named-arguments';
import { type LibraryCall, writtenCall } from '../program/values';
import { nameOf, nodesIn } from '../program/walk';
import { type Edit, insert } from '../text/edit';
import { capitalised, simpleName } from '../text/names';
import { type Site, textOf } from '../text/source';
import { type Fix, fixOf } from './fix';
import { isPlainRead, likeliestKeys } from './keys';
import { snakeCase, uniqueIndex } from './migrations';
import { soleStatement } from './statements';

const KEY_TYPES = /^(String|UUID|Long|long|Integer|Int|int)$/;

const isKotlin = ({ source }: Site): boolean => source.path.endsWith('.kt');

const annotationOf = ({ annotations }: Field | TypeDecl, name: string): Field['annotations'][number] | undefined =>
  annotations.find((annotation) => simpleName(annotation.name) === name);

function columnOf(field: Field): string {
  const named = annotationOf(field, 'Column')?.elements.get('name');
  return snakeCase(named?.kind === 'literal' ? String(named.value) : field.name);
}

/** What an entity that is made in place is given for a field, by its constructor or its builder. */
function argumentFor(made: Expr, entity: TypeDecl, field: string): Expr | undefined {
  if (made.kind === 'call' && made.callee.kind === 'member')
    return made.callee.name === field ? made.args[0] : argumentFor(made.callee.object, entity, field);
  if (made.kind !== 'new' && !(made.kind === 'call' && nameOf(made.callee) === entity.name)) return undefined;
  if (made.args.some((arg) => arg.kind === 'object' && arg.named)) return namedArgument(made, field)?.value;
  const [only, another] = entity.methods.filter(
    ({ kind, params }) => kind === 'constructor' && params.length === made.args.length,
  );
  return another ? undefined : made.args[only?.params.findIndex(({ name }) => name === field) ?? -1];
}

/** Code that gives the value of a field of the saved entity. */
function keyOf(saved: Expr, entity: TypeDecl, field: string): string | undefined {
  const getter = `get${capitalised(field)}`;
  if (
    saved.kind === 'name' &&
    !isKotlin(entity) &&
    entity.methods.some((method) => method.name === getter && !method.private)
  )
    return `${saved.name}.${getter}()`;
  const property = isKotlin(entity) ? entity.fields.find(({ name }) => name === field) : undefined;
  if (saved.kind === 'name' && property && !/\b(private|protected)\b/.test(textOf(property)))
    return `${saved.name}.${field}`;
  const argument = argumentFor(saved, entity, field);
  return argument && isPlainRead(argument) ? textOf(argument) : undefined;
}

/** Whether later code reads the id that the save generates, which a skipped save would leave null. */
function readsIdAfter({ scope }: LibraryCall, statement: Stmt, saved: Expr, entity: TypeDecl): boolean {
  const getters = entity.fields
    .filter((field) => annotationOf(field, 'Id'))
    .flatMap(({ name }) => [name, `get${capitalised(name)}`]);
  return nodesIn(scope.frame.fn.body ?? []).some(
    (node) =>
      node.start > statement.end &&
      node.kind === 'member' &&
      getters.includes(node.name) &&
      nameOf(node.object) === nameOf(saved),
  );
}

function declareQuery({ scope }: LibraryCall, repository: TypeDecl, query: string, field: Field): Edit[] | undefined {
  if (repository.methods.some(({ name }) => name === query)) return [];
  const { writer } = scope.language;
  const type = field.type?.name ?? '';
  const unit = scope.run.program.unitAt(repository);
  const imports = unit && writer.addImports(unit, type === 'UUID' ? ['java.util.UUID'] : []);
  if (!imports) return undefined;
  if (!isKotlin(repository))
    return [writer.addMember(repository, [`boolean ${query}(${type} ${field.name});`]), ...imports];
  const line = `fun ${query}(${field.name}: ${type}): Boolean`;
  const { source, end } = repository;
  // An interface may have no body yet.
  const body = /\s*\}$/.exec(textOf(repository));
  const [indented] = writer.indent(source, [`\t${line}`]);
  const member = body
    ? insert(source, end - body[0].length, `\n${indented}${/[\r\n]/.test(body[0]) ? '' : '\n'}`)
    : insert(source, end, ` {\n${indented}\n}`);
  return [member, ...imports];
}

/** Asks a Spring Data JPA repository whether the row is there, with a unique index behind it for races. */
export function existsGuards({ effect: { call }, write: { entity, target, keyColumns } }: Repeat): Fix[] {
  const { callee, args: [saved] = [] } = writtenCall(call.site) ?? {};
  const statement = soleStatement(call);
  const repository = call.receiver.owner;
  if (!entity || !annotationOf(entity, 'Entity') || repository?.kind !== 'interface') return [];
  if (!statement || !saved || callee?.kind !== 'member' || !/^save(AndFlush)?$/.test(call.name)) return [];
  const extension = isKotlin(call.site) ? '.kt' : '.java';
  if (![call.site, repository, entity].every(({ source }) => source.path.endsWith(extension))) return [];
  if (readsIdAfter(call, statement, saved, entity)) return [];
  const fields = entity.fields.filter(
    (field) =>
      keyColumns.includes(field.name) && KEY_TYPES.test(field.type?.name ?? '') && !/:\s*\w+\?/.test(textOf(field)),
  );
  const likeliest = likeliestKeys(fields.map(({ name }) => name));
  return fields
    .filter(({ name }) => likeliest.includes(name))
    .flatMap((field) => {
      const query = `existsBy${capitalised(field.name)}`;
      const key = keyOf(saved, entity, field.name);
      const declaration = declareQuery(call, repository, query, field);
      if (key === undefined || !declaration) return [];
      const index = uniqueIndex(call.scope.run, call.site, snakeCase(target ?? entity.name), columnOf(field));
      return fixOf(`Save only if no ${entity.name} has this ${field.name} (adds a unique index in ${index.file})`, [
        call.scope.language.writer.guard(statement, `!${textOf(callee.object)}.${query}(${key})`),
        ...declaration,
        ...index.edits,
      ]);
    });
}
