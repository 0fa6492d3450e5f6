import type { Source } from '../text/source';
import { sections, type Tables } from './tables';

/** Keys in SQLAlchemy's and Django's models, and in Alembic's migrations. */

const HEAD = /^class (\w+)\(|\b(?:create_table|Table)\(\s*["'](\w+)/gm;
/** `name = Column(`, `name = models.CharField(` or `Column("name"`. */
const COLUMN =
  /^[ \t]+(\w+)(?::[^=\r\n]+|[ \t]*)=[ \t]*[\w.]*(?:Column|mapped_column|Field|ForeignKey)\((?:\s*["'](\w+)["']\s*,)?|\bColumn\(\s*["'](\w+)/gm;
const COMPOUND =
  /(?:Unique|PrimaryKey)Constraint\(([^)]*)|unique_together\s*=\s*([^=]*?[\])])\s*$|\bIndex\(\s*["']\w+["']([^)]*)unique\s*=\s*True/gm;
const ALTERED =
  /\bcreate_(?:unique_constraint|primary_key|(index))\((?:[^,]*),\s*["'](\w+)["']\s*,\s*\[([^\]]*)\]([^)]*)/g;

const quotedIn = (text: string): string[] =>
  Array.from(text.replace(/\bname\s*=[^,]*/, '').matchAll(/["'](\w+)["']/g), ([, name = '']) => name);

export function readPythonModels(source: Source, tables: Tables): void {
  for (const { head, text } of sections(source.text, [...source.text.matchAll(HEAD)])) {
    const site = { source, start: head.index, end: head.index + head[0].length };
    const table = /(?:__tablename__|db_table)\s*=\s*["'](\w+)/.exec(text)?.[1] ?? head[1] ?? head[2] ?? '';
    for (const { head: column, text: options } of sections(text, [...text.matchAll(COLUMN)])) {
      for (const name of [column[1], column[2], column[3]].filter((each) => each !== undefined)) {
        if (/\b(unique|primary_key)\s*=\s*True/.test(options.split(/Index\(/)[0] ?? ''))
          tables.addKey(table, [name], site);
      }
    }
    for (const [, ...lists] of text.matchAll(COMPOUND)) tables.addKey(table, quotedIn(lists.join('')), site);
  }
  for (const { 0: whole, 1: isIndex, 2: table = '', 3: columns = '', 4: options = '', index } of source.text.matchAll(
    ALTERED,
  )) {
    if (!isIndex || /unique\s*=\s*True/.test(options))
      tables.addKey(table, quotedIn(columns), { source, start: index, end: index + whole.length });
  }
}
