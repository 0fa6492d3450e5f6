import { readKeys, sameName, type UniqueKey } from '../../schema/keys';
import { perNode } from '../../text/once';
import { contains, textOf } from '../../text/source';
import type { Module } from '../../workspace/modules';
import type { Unit } from '../form';
import { perRun } from '../interpreter/run';
import type { Scope } from '../interpreter/scope';
import { marksOf } from '../marks';
import { force, isNull, type LibraryCall, type Value } from '../values';
import { isStatement, nodesAround } from '../walk';
import { builtFrom } from './arguments';
import type { Columns } from './rows';
import { extensionsIn } from '../../workspace/stacks';

/** The unique keys that the project shows: in migrations, schemas, and the code that makes tables or indexes. */

const SCHEMA_FILES = /\.(sql|ddl|cql|prisma)$/;
const ROWS_ALONE = /(?:data|seeds?|inserts?)\.sql$/i;
const CODE = /\.(java|kt|[cm]?[jt]sx?)$/;
const DDL =
  /create\s+(table|unique)|createTable|databaseChangeLog|(unique|primary_key)=True|UniqueConstraint\(|unique_together|create_(table|unique)/i;

const withDdl = (text: string): string[] => (DDL.test(text) ? ['ddl'] : []);

/** Schema files of the application, and those that belong to no application, such as a shared `db` folder's. */
export const schemaFilesOf = perRun((run, extensions: readonly string[]): string[] => {
  const { program, modules } = run.application;
  const { workspace } = program;
  const ecosystem = modules[0]?.ecosystem ?? 'jvm';
  const isAnothers = perNode((module: Module) => {
    if (modules.some(({ folder }) => `${folder}/`.startsWith(`${module.folder}/`))) return false;
    return workspace.matching(CODE).some((path) => path.startsWith(`${module.folder}/src/`));
  });
  return [
    ...workspace.matching(SCHEMA_FILES).filter((path) => !isAnothers(workspace.modules.of(path, ecosystem))),
    ...workspace.index({ extensions: [...extensions, '.xml', '.yaml', '.yml'], modules }, withDdl)('ddl'),
  ];
});

/** A class or model is named in the singular, and its table often in the plural. */
export const stemOf = (name: string): string => name.replace(/(ies|y|e?s|e)$/i, '');

export function keysOfTable({ run, language }: Scope, names: readonly string[]): UniqueKey[] {
  return schemaFilesOf(run, extensionsIn(language.ecosystem))
    .flatMap((path) => run.program.workspace.source(path) ?? [])
    .flatMap((source) => readKeys(source).keys)
    .filter(({ table }) => names.some((name) => sameName(table, name) || sameName(stemOf(table), stemOf(name))));
}

/** Whether a schema file, such as a dump that is too large, cannot be read. Any table may then have any key. */
export const hasUnreadSchema = ({ run, language }: Scope): boolean =>
  schemaFilesOf(run, extensionsIn(language.ecosystem)).some(
    (path) => !ROWS_ALONE.test(path) && !run.program.workspace.source(path),
  );

/** Whether a value is the same at each delivery, for all that is known. A stored id, or else a new one, is. */
export function isStable(value: Value | undefined): boolean {
  if (!value || isNull(force(value))) return false;
  const { fresh, lookup } = marksOf([force(value)]);
  return !fresh || lookup !== undefined;
}

function valueIn(columns: Columns, column: string): Value | undefined {
  // A relation's column is its field's name and `_id`.
  const isNamed = (name: string): boolean => sameName(name, column) || sameName(`${name}id`, column);
  return [...columns].find(([name]) => isNamed(name.replace(/\W/g, '')))?.[1];
}

/**
 * Whether a second insert of these columns would meet the first in a key. A column that is left out gets the same
 * default each time, unless it is the row's id or the key is `generated`.
 */
export function collides(key: readonly string[], columns: Columns, generated = false): boolean {
  const given = key.flatMap((column) => valueIn(columns, column) ?? []);
  const getsFreshValue = (column: string): boolean => !valueIn(columns, column) && (generated || column === 'id');
  return given.length > 0 && given.every(isStable) && !key.some(getsFreshValue);
}

const KEY_IN_CODE = /\b(unique|primaryKey)\s*:\s*(?!false)\S|\b(unique|uniqueIndex|primaryKey)\(/g;
const KEY_OPTION = /^["']?(unique|primaryKey|index)\b/;

/** The words of each field's definition or statement that declares a key, whichever object mapper it is written for. */
const keysInCode = perNode((unit: Unit): string[][] =>
  [...unit.source.text.matchAll(KEY_IN_CODE)].flatMap(({ index }) => {
    const site = { source: unit.source, start: index, end: index + 1 };
    if (unit.comments.some((comment) => contains(comment, site))) return [];
    const holders = nodesAround(unit, site).flatMap((node) => {
      if (node.kind !== 'object') return isStatement(node) ? [textOf(node)] : [];
      return node.entries.filter((entry) => contains(entry, site)).map(textOf);
    });
    const holder = holders.findLast((text) => !KEY_OPTION.test(text));
    // What is declared by an annotation stands in no statement but its class's.
    return holder === undefined || /^(export|class|@)/.test(holder) ? [] : [holder.match(/\w+/g) ?? []];
  }),
);

/** Whether a schema or an index made in code has a key that a second insert of these columns would meet. */
export function hasKeyInCode(call: LibraryCall, tables: readonly string[], columns: Columns): boolean {
  const { program, modules } = call.scope.run.application;
  const among = { extensions: extensionsIn(call.scope.language.ecosystem), modules };
  const defining = builtFrom([call.receiver]).calls.map(({ site }) => site.source.path);
  const isAbout = (path: string): boolean => {
    const text = program.workspace.source(path)?.text.toLowerCase() ?? '';
    return tables.length === 0 || tables.some((table) => text.includes(stemOf(table).toLowerCase()));
  };
  return ['unique', 'primaryKey']
    .flatMap((word) => program.workspace.mentioning(word, among))
    .filter((path) => defining.includes(path) || isAbout(path))
    .flatMap((path) => program.unit(path) ?? [])
    .flatMap(keysInCode)
    .some((words) => {
      const named = words.flatMap((word) => [...columns.keys()].filter((column) => sameName(column, word)));
      return collides(named, columns);
    });
}
