import type { Expr, ExprOf } from '../program/form';
import type { Program } from '../program/program';
import { force, type Known, type Value } from '../program/values';
import { nodesAround } from '../program/walk';
import { flattenScript } from '../schema/mybatis';
import { PIECE } from '../schema/statement';
import { type Edit, insert } from '../text/edit';
import { type Site, textOf } from '../text/source';

/** Edits SQL where the code spells it out: in literals, joined or not, in a template string, or in a mapper file. */

/** A run of SQL as it is written, without its quotes. */
interface Spelling extends Site {
  /** The character that must be escaped inside it, if any. */
  quote?: string;
  /** It is escaped by writing it twice, as in C#'s verbatim strings. */
  doubles?: boolean;
}

/** What is written, and is not SQL: an escape for white space, and MyBatis's wrapping. */
const NOT_SQL = String.raw`\\[nrts\r\n]|</script>|\]\]>|<!--[^]*?-->`;
const CHARACTER = new RegExp(String.raw`${NOT_SQL}|\\?(\S)`, 'g');

/** `template` is the string of which the literal is a bare piece, if it is one. */
function spellingOf(literal: ExprOf<'literal'>, template: Site | undefined): Spelling {
  const { source, start, end } = literal;
  const [, prefix = '', quotes = ''] = /^([$@]*)("{3,}|.)/.exec(textOf(template ?? literal)) ?? [];
  const doubles = prefix.includes('@');
  const width = doubles ? 1 : quotes.length;
  const quote = width > 1 ? undefined : quotes.charAt(0);
  if (template) return { source, start, end, quote, doubles };
  return { source, start: start + prefix.length + width, end: end - width, quote, doubles };
}

/** The text that a call only fills in or trims. */
function templateOf({ callee, args }: ExprOf<'call'>): Expr | undefined {
  if (callee.kind !== 'member') return undefined;
  if (callee.name === 'format') return args[0];
  return ['formatted', 'trim', 'strip', 'stripIndent', 'trimIndent', 'trimMargin'].includes(callee.name)
    ? callee.object
    : undefined;
}

/** The parts that an expression joins, in order; `undefined` for each that is no literal. */
function spellingsIn(expr: Expr, around?: Site): (Spelling | undefined)[] {
  if (expr.kind === 'literal') return [typeof expr.value === 'string' ? spellingOf(expr, around) : undefined];
  const template = expr.kind === 'call' ? templateOf(expr) : undefined;
  if (template) return spellingsIn(template);
  if (expr.kind === 'list') return expr.items.flatMap((item) => spellingsIn(item));
  if (expr.kind !== 'operator' || (expr.operator !== '+' && expr.operator !== 'concat')) return [undefined];
  return expr.operands.flatMap((operand) => spellingsIn(operand, isTemplate(expr) ? expr : undefined));
}

const isTemplate = (site: Site): boolean =>
  site.source.text[site.start] === '`' ||
  (/\.(kt|cs)$/.test(site.source.path) && 'operator' in site && site.operator === 'concat');

function spellingsAt(program: Program, site: Site): (Spelling | undefined)[] {
  if (site.source.path.endsWith('.xml')) return [site];
  const unit = program.unitAt(site);
  // In code, a constant's site is the expression that gave it.
  if (!unit || !('kind' in site)) return [undefined];
  const parent = nodesAround(unit, site).at(-2);
  return spellingsIn(site as Expr, parent?.kind === 'operator' && isTemplate(parent) ? parent : undefined);
}

/** The literals with which a text ends, up to the first thing before them that is not written out. */
function closingSpellings(program: Program, parts: readonly Known[]): Spelling[] {
  const sites = parts.map((part) => (part.kind === 'constant' ? part.site : undefined));
  const spellings = sites.flatMap((site, i) => {
    if (!site) return [undefined];
    // The pieces of a format string share its site.
    return sites.includes(site, i + 1) ? [] : spellingsAt(program, site);
  });
  return spellings.slice(spellings.lastIndexOf(undefined) + 1) as Spelling[];
}

export interface SqlText {
  /** What follows the offset. */
  tail: string;
  /** Adds a clause, which starts with a space, at the offset. */
  add(clause: string): Edit;
}

/** An offset in the SQL that a value holds, if the rest of the SQL is written out. */
export function sqlTextAt(program: Program, text: Value, offset: number): SqlText | undefined {
  const known = force(text);
  const parts = (known.kind === 'text' ? known.parts : [known]).map(force);
  const sql = parts.map((part) => (part.kind === 'constant' ? String(part.value) : PIECE)).join('');
  const tail = flattenScript(sql).slice(offset);
  const spellings = closingSpellings(program, parts);
  // White space differs between the code and the value, so the place is found by counting the other characters.
  const characters = spellings.flatMap((spelling) =>
    [...textOf(spelling).matchAll(CHARACTER)].flatMap(({ 0: written, 1: character, index }) =>
      character ? { character, spelling, end: spelling.start + index + written.length } : [],
    ),
  );
  const wanted = tail.replace(/\s/g, '');
  const count = characters.length - wanted.length;
  const following = characters.slice(Math.max(0, count)).map(({ character }) => character);
  const previous = characters[count - 1];
  const spelling = previous?.spelling ?? spellings[0];
  if (!spelling || following.join('') !== wanted) return undefined;
  const { source, start, quote, doubles } = spelling;
  const at = previous?.end ?? start;
  const spansLines = source.lineAt(at).start > start;
  return {
    tail,
    add(clause): Edit {
      const escaped = quote ? clause.replaceAll(quote, (doubles ? quote : '\\') + quote) : clause;
      return insert(source, at, spansLines ? `\n${source.indentAt(at)}${escaped.trimStart()}` : escaped);
    },
  };
}
