import type { Annotation, Expr, Field, TypeDecl } from '../../program/form';
import { nameOf } from '../../program/walk';
import { calledName } from '../../program/written';
import { type Site, textOf } from '../../text/source';
import * as build from '../build';

/** What dataclasses, pydantic and their kin add to a class that only lists its fields. */

/** The function by which a settings class reads a variable of the environment. */
export const SETTING = '%setting';

const MODELS = /(^|\.)(dataclass|define|frozen|BaseModel|SQLModel|BaseSettings|NamedTuple)$|^attr\.(s|attrs)$/;

function option(call: Expr | undefined, ...names: string[]): Expr | undefined {
  const last = call?.kind === 'call' || call?.kind === 'new' ? call.args.at(-1) : undefined;
  const entries = last?.kind === 'object' && last.named ? last.entries : [];
  return entries.find(({ key }) => key?.kind === 'literal' && names.includes(String(key.value)))?.value;
}

/** Looks through `field(default=…)` and `Field(…)`. */
function defaultOf({ init }: Field): Expr | undefined {
  if ((init?.kind !== 'call' && init?.kind !== 'new') || !/^(field|ib|attrib)$/i.test(nameOf(init.callee) ?? ''))
    return init;
  const factory = option(init, 'default_factory');
  if (factory) return build.methodCall(factory, factory, '__call__');
  return option(init, 'default') ?? init.args.find((arg) => arg.kind !== 'object' || !arg.named);
}

function fromEnvironment(field: Field, prefix: string): Expr {
  const alias = option(field.init, 'alias', 'validation_alias', 'env');
  const name = alias?.kind === 'literal' ? String(alias.value) : prefix + field.name;
  const args = [build.literal(field, name.toUpperCase()), defaultOf(field) ?? build.opaque(field)];
  return build.call(field, build.name(field, SETTING), args, field);
}

const isColumn = ({ init }: Field): boolean => /^(Column|mapped_column)$/.test(init ? calledName(init) : '');

function annotation(at: Site, name: string, value?: Expr): Annotation {
  return { ...build.site(at), name, nameSite: build.site(at), elements: new Map(value ? [['value', value]] : []) };
}

/** Says of a SQLAlchemy model what annotations say of a JPA entity. */
function mapColumns(type: TypeDecl): void {
  const table = type.fields.find(({ name }) => name === '__tablename__')?.init;
  if (table) type.annotations.push(annotation(table, 'Table', table));
  type.fields = type.fields.filter(isColumn);
  for (const field of type.fields) {
    if (option(field.init, 'primary_key')) field.annotations.push(annotation(type.nameSite, 'Id'));
    field.init = undefined;
  }
}

/** The same of a Django model. A key that spans columns is not read, and so is taken to refuse any second insert. */
function mapDjangoFields(type: TypeDecl): void {
  const siteIn = (at: Site, pattern: RegExp): Site | undefined => {
    const match = pattern.exec(textOf(at));
    return match
      ? { source: at.source, start: at.start + match.index, end: at.start + match.index + match[0].length }
      : undefined;
  };
  const spanning = siteIn(type, /unique_together|UniqueConstraint/);
  if (spanning) type.annotations.push(annotation(spanning, 'Unique'));
  for (const field of type.fields) {
    const unique = field.init && siteIn(field.init, /unique *= *True|OneToOneField/);
    if (unique) field.annotations.push(annotation(unique, 'Unique'));
    if (option(field.init, 'primary_key')) field.annotations.push(annotation(type.nameSite, 'Id'));
  }
}

export function completeModel(type: TypeDecl): void {
  if (type.source.text.includes('django')) mapDjangoFields(type);
  const kinds = [...type.annotations, ...type.supertypes].map(({ name }) => name);
  // A mixin's keys are not traced to the tables that take them.
  const isTable = type.fields.some(isColumn) && type.fields.some(({ name }) => name === '__tablename__');
  if (isTable) mapColumns(type);
  else if (!kinds.some((name) => MODELS.test(name))) return;
  const isSettings = kinds.some((name) => name.endsWith('BaseSettings'));
  const prefix = /\benv_prefix["']?\s*[=:]\s*["'](\w*)/.exec(textOf(type))?.[1] ?? '';
  // The rest are assigned by its methods.
  const fields = type.fields.filter(
    (field) => !type.methods.some(({ start, end }) => start <= field.start && field.end <= end),
  );
  for (const field of fields) field.init = isSettings ? fromEnvironment(field, prefix) : defaultOf(field);
  if (type.methods.some(({ kind }) => kind === 'constructor')) return;
  const at = type.nameSite;
  const params = fields.map(({ name, type: hint }) => build.variable(at, name, hint));
  const body = fields.map(({ name }) => {
    const kept = build.member(at, build.self(at), name, at);
    const given = isTable ? build.name(at, name) : build.operator(at, '??', [build.name(at, name), kept]);
    return build.evaluate(at, build.assign(at, build.member(at, build.self(at), name, at), given));
  });
  if (type.methods.some(({ name }) => name === '__post_init__'))
    body.push(build.evaluate(at, build.methodCall(at, build.self(at), '__post_init__')));
  build.addSynthetic(type, at, '__init__', params, body).kind = 'constructor';
}
