import type { Language, Tree } from 'web-tree-sitter';
import type { Source } from '../text/source';
import type { SyntaxNode } from './node';

/** The deepest syntax tree that is read. */
export const MAX_DEPTH = 1000;

/** A link of a chain such as `a + b + ...` or `a.b().c()...` counts as this much of a level, as it takes less stack. */
const LINK_DEPTH = 1 / 3;

/** Code that Pollwise declines to read. The message says why. */
export class Unreadable extends Error {}

export class TooDeep extends Unreadable {
  constructor() {
    super(`Its code is nested more than ${MAX_DEPTH} levels deep.`);
  }
}

type CursorCall =
  | ('new' | 'delete' | 'goto_first_child' | 'goto_next_sibling' | 'goto_parent')
  | ('current_node_type_id' | 'current_field_id' | 'start_index' | 'end_index');

/**
 * The runtime's own exports. They keep the cursor in one buffer, which `TreeCursor` copies in and out at every call;
 * going without it takes a quarter off the time of a parse. Nothing else may use the runtime during a walk.
 */
export type Runtime = Record<
  `_ts_tree_cursor_${CursorCall}_wasm` | '_ts_tree_root_node_wasm',
  (tree: number) => number
>;

/** What the copy does with a node, so that it asks the runtime no more than it must. */
export type Treatment = 'skip' | 'token' | 'comment' | 'leaf' | 'branch';

const PUNCTUATION = /^[(){}[\];,.:]$/;
const LEAF = /^((type_|property_)?identifier|this|string|regex|(string|decimal_integer|null)_literal|number)$/;

/** Shared by all leaves, and never added to. */
const NONE: never[] = [];

/** By type id. */
export function treatmentsOf(language: Language): Treatment[] {
  // Python's strings may hold expressions.
  const hasRichStrings = language.types.includes('string_start');
  return language.types.map((type, id) => {
    if (!language.nodeTypeIsNamed(id)) return PUNCTUATION.test(type) ? 'skip' : 'token';
    if (type.endsWith('comment')) return 'comment';
    if (hasRichStrings && /^(string|line_continuation$)/.test(type)) return type === 'string' ? 'branch' : 'skip';
    if (type === 'string_literal' && language.types.includes('interpolation')) return 'branch';
    return LEAF.test(type) ? 'leaf' : 'branch';
  });
}

/** Copies a tree out of WebAssembly's memory. The text that was parsed begins at `offset` in the source. */
export function copyTree(
  runtime: Runtime,
  tree: Tree,
  treatments: Treatment[],
  source: Source,
  offset: number,
): SyntaxNode {
  const {
    _ts_tree_cursor_goto_first_child_wasm: gotoFirstChild,
    _ts_tree_cursor_goto_next_sibling_wasm: gotoNextSibling,
    _ts_tree_cursor_goto_parent_wasm: gotoParent,
    _ts_tree_cursor_current_node_type_id_wasm: typeId,
    _ts_tree_cursor_current_field_id_wasm: fieldId,
    _ts_tree_cursor_start_index_wasm: startIndex,
    _ts_tree_cursor_end_index_wasm: endIndex,
  } = runtime;
  const address = (tree as unknown as { 0: number })[0];
  const { types, fields } = tree.language;
  const comments: SyntaxNode[] = [];

  function copyNode(type: string, leaf: boolean): SyntaxNode {
    const field = fields[fieldId(address)] ?? undefined;
    const start = offset + startIndex(address);
    return {
      source,
      start,
      end: offset + endIndex(address),
      type,
      field,
      children: leaf ? NONE : [],
      tokens: leaf ? NONE : [],
    };
  }

  function copyComment(): SyntaxNode {
    const comment = copyNode('comment', true);
    if (source.text[comment.end - 1] === '\r') comment.end--;
    return comment;
  }

  function copyChildren(parent: SyntaxNode, depth: number): void {
    if (!gotoFirstChild(address)) return;
    if (depth > MAX_DEPTH) throw new TooDeep();
    do {
      const id = typeId(address);
      const type = types[id] ?? 'ERROR';
      const treatment = treatments[id] ?? 'branch';
      if (treatment === 'token') parent.tokens.push(type);
      else if (treatment === 'comment') comments.push(copyComment());
      else if (treatment !== 'skip') {
        const node = copyNode(type, treatment === 'leaf');
        if (treatment === 'branch') copyChildren(node, depth + (node.start === parent.start ? LINK_DEPTH : 1));
        // An empty node is one that the parser made up to recover from an error.
        if (node.end > node.start) parent.children.push(node);
      }
    } while (gotoNextSibling(address));
    gotoParent(address);
  }

  runtime._ts_tree_root_node_wasm(address);
  runtime._ts_tree_cursor_new_wasm(address);
  try {
    const root = copyNode(types[typeId(address)] ?? 'ERROR', false);
    copyChildren(root, 1);
    root.children = root.children.concat(comments);
    return root;
  } finally {
    runtime._ts_tree_cursor_delete_wasm(address);
  }
}
