import { conflictIn } from '../text/conflict';
import { textOf, type Source } from '../text/source';
import { applyRepairs, findDangling, findRepairs, originalOffsets, type Repair } from './mend';
import { need, type SyntaxNode } from './node';
import { Unreadable } from './tree';

type Parse = (text: string) => SyntaxNode;

interface Reading {
  root: SyntaxNode;
  /** How many functions and methods are whole, apart from those inside others or passed to a call. */
  functions: number;
  /** How much text is not understood, or was left out. */
  lost: number;
}

/** What text that is left out of a half-typed file counts, against text that is misread. */
const HALF_TYPED_WORTH = 1 / 20;

/** A longer file is not parsed again, which would take seconds. It is refused if this share of it is not understood. */
const MAX_MENDED_KB = 250;
const MAX_LOST = 0.1;

const FUNCTION = /^((method|constructor|function)_(declaration|definition|expression)|arrow_function)$/;

/**
 * Finds the best reading of a file with syntax errors: as written, with its brackets mended, or also without one of
 * the lines that may be half typed. That takes at most five more parses.
 * @throws Unreadable
 */
export function recover(asWritten: SyntaxNode, parse: Parse): SyntaxNode {
  const { source } = asWritten;
  const conflict = conflictIn(source);
  if (conflict) throw new Unreadable(`line ${source.position(conflict.site.start).line + 1}: ${conflict.message}`);
  let best = assess(asWritten, 0);
  if (source.text.length > MAX_MENDED_KB * 1000) {
    if (best.lost <= source.text.length * MAX_LOST) return asWritten;
    throw new Unreadable(`it has syntax errors, and is larger than the ${MAX_MENDED_KB} KB that can be mended`);
  }
  const repairs = findRepairs(source.text);
  if (repairs.length > 0) best = better(assess(parseRepaired(source.text, repairs, parse), 0), best);
  if (best.lost === 0) return best.root;

  const error = firstError(best.root);
  const halfTyped = findDangling(source.text) ?? repairs[0]?.at;
  const suspects = [halfTyped, error?.start, error?.end, error && endOfCodeBefore(source, error.start)];
  const lines = new Set(suspects.flatMap((offset) => (offset === undefined ? [] : source.position(offset).line)));
  for (const line of lines) {
    const [start, end] = extentOf(source, line);
    const text =
      source.text.slice(0, start) + source.text.slice(start, end).replace(/\S/g, ' ') + source.text.slice(end);
    const without = assess(parseRepaired(text, findRepairs(text), parse), (end - start) * HALF_TYPED_WORTH);
    // With no sign of typing, the fault may be the grammar's, and code is left out only to win back a function.
    if (halfTyped !== undefined || without.functions > best.functions) best = better(best, without);
  }
  return best.root;
}

/** The first wins a tie. */
function better(first: Reading, second: Reading): Reading {
  return (second.functions - first.functions || first.lost - second.lost) > 0 ? second : first;
}

function assess(root: SyntaxNode, leftOut: number): Reading {
  const reading = { root, functions: 0, lost: leftOut };
  function visit(node: SyntaxNode, isNested: boolean): void {
    if (node.type === 'ERROR') reading.lost += node.end - node.start;
    else {
      const isFunction = FUNCTION.test(node.type);
      if (isFunction && !isNested && isSound(node)) reading.functions++;
      for (const child of node.children) visit(child, isNested || isFunction || node.type === 'arguments');
    }
  }
  visit(root, false);
  return reading;
}

/** Statements that lost their function can read as one, such as a method called `if`. */
function isSound(fn: SyntaxNode): boolean {
  const brokenHeader = fn.children.some((part) => part.field !== 'body' && firstError(part));
  return !brokenHeader && !/^(if|for|while|switch|catch|try|return)$/.test(textOf(need(fn, 'name')));
}

function parseRepaired(text: string, repairs: Repair[], parse: Parse): SyntaxNode {
  const root = parse(applyRepairs(text, repairs));
  const offsets = originalOffsets(text, repairs);
  function relocate(node: SyntaxNode): void {
    node.start = offsets[node.start] ?? text.length;
    node.end = offsets[node.end] ?? text.length;
    for (const child of node.children) relocate(child);
  }
  relocate(root);
  return root;
}

/** Of nested errors, the innermost is the nearest to the cause. */
function firstError(node: SyntaxNode): SyntaxNode | undefined {
  for (const child of node.children) {
    const error = firstError(child);
    if (error) return error;
  }
  return node.type === 'ERROR' ? node : undefined;
}

const endOfCodeBefore = (source: Source, offset: number): number =>
  source.text.slice(0, source.lineAt(offset).start).trimEnd().length;

/** A line together with the block that it opens or closes, by indentation. */
function extentOf(source: Source, line: number): [start: number, end: number] {
  const lines = source.text.split(/\r\n|\r|\n/);
  const indentOf = (at: number): number => lines[at]?.search(/\S/) ?? 0;
  const closes = (at: number): boolean => /^\s*[)\]}]/.test(lines[at] ?? '');
  const indent = indentOf(line);
  const isInside = (at: number): boolean => at in lines && (indentOf(at) > indent || indentOf(at) < 0);
  let first = line;
  let last = line;
  if (closes(line)) {
    while (isInside(first - 1)) first--;
    // The line that opened the block may be gone altogether.
    if (indentOf(first - 1) === indent && !/[;}]\s*$/.test(lines[first - 1] ?? ';')) first--;
  } else {
    while (isInside(last + 1) || (closes(last + 1) && indentOf(last + 1) === indent)) last++;
  }
  return [source.offset({ line: first, character: 0 }), source.offset({ line: last + 1, character: 0 })];
}
