import { perNode } from '../text/once';
import type { Source } from '../text/source';
import { readBuilderCalls } from './builders';
import { readDdl } from './ddl';
import { readEmbeddedDdl } from './embedded';
import { readXmlChangelog, readYamlChangelog } from './liquibase';
import { readPrisma } from './prisma';
import { readPythonModels } from './python-models';
import { type Schema, Tables } from './tables';

export type { Schema, UniqueKey } from './tables';

/** The primary and unique keys that a file declares. A key that a later migration drops is still listed. */
export const readKeys = perNode((source: Source): Schema => {
  const { path, text } = source;
  const tables = new Tables();
  if (/\.(?:sql|ddl|cql)$/i.test(path)) {
    readDdl(text, tables, (start, end) => ({ source, start, end }));
  } else if (/\.prisma$/i.test(path)) {
    readPrisma(source, tables);
  } else if (/\.(?:xml|ya?ml|json)$/i.test(path)) {
    if (text.includes('databaseChangeLog'))
      (/\.xml$/i.test(path) ? readXmlChangelog : readYamlChangelog)(source, tables);
  } else {
    if (/(?:create|alter)\s+(?:table|unique)/i.test(text)) readEmbeddedDdl(source, tables);
    if (path.endsWith('.py')) readPythonModels(source, tables);
    if (/\.(?:createTable|alterTable|table\(|addIndex|createIndex|addConstraint)/.test(text))
      readBuilderCalls(source, tables);
  }
  return tables.toSchema();
});

const fold = (name: string): string => name.replaceAll('_', '').toLowerCase();

/** Whether a field and a column are one name: `bizId` is `biz_id`. */
export const sameName = (a: string, b: string): boolean => fold(a) === fold(b);
