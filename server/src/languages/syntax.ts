import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type * as TreeSitter from 'web-tree-sitter';
import { type Source, withoutLoneReturns } from '../text/source';
import type { SyntaxNode } from './node';
import { recover } from './recover';
import { copyTree, treatmentsOf, type Runtime, type Treatment } from './tree';

export type { SyntaxNode } from './node';
export { MAX_DEPTH, TooDeep } from './tree';

// Node has it, but only the browser's type library declares it.
declare const WebAssembly: { Module: new (bytes: Uint8Array) => object };

interface Engine {
  api: typeof TreeSitter;
  runtime: Runtime;
  /** A grammar's memory is never given back, so each is loaded once. */
  loaded: Map<string, Grammar>;
}

interface Grammar {
  parser: TreeSitter.Parser;
  treatments: Treatment[];
}

let started: Promise<Engine> | undefined;

async function startEngine(folder: string): Promise<Engine> {
  // Its ES module build needs `import.meta`, which a CommonJS bundle lacks.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const api = require('web-tree-sitter') as typeof TreeSitter;
  // Emscripten adds the runtime's exports to the options that it is given.
  const options = { locateFile: (name: string) => join(folder, name) };
  await api.Parser.init(options);
  return { api, runtime: options as typeof options & Runtime, loaded: new Map() };
}

/** Parses source text with the tree-sitter grammars in a folder, each loaded when first needed. */
export class Grammars {
  private constructor(
    private readonly engine: Engine,
    private readonly folder: string,
  ) {}

  static async start(folder: string): Promise<Grammars> {
    return new Grammars(await (started ??= startEngine(folder)), folder);
  }

  /** @throws TooDeep */
  parse(name: string, source: Source): SyntaxNode {
    const grammar = this.engine.loaded.get(name) ?? this.#load(name);
    const { root, hasError } = this.#parseText(grammar, source, source.text);
    return hasError ? recover(root, (text) => this.#parseText(grammar, source, text).root) : root;
  }

  #parseText({ parser, treatments }: Grammar, source: Source, text: string): { root: SyntaxNode; hasError: boolean } {
    const tree = parser.parse(withoutLoneReturns(text));
    if (!tree) throw new Error('The parser has no grammar.');
    try {
      return { root: copyTree(this.engine.runtime, tree, treatments, source), hasError: tree.rootNode.hasError };
    } finally {
      tree.delete();
    }
  }

  #load(name: string): Grammar {
    const { Language, Parser } = this.engine.api;
    const bytes = readFileSync(join(this.folder, `tree-sitter-${name}.wasm`));
    const language = Language.loadSync(new WebAssembly.Module(bytes));
    const grammar = { parser: new Parser().setLanguage(language), treatments: treatmentsOf(language) };
    this.engine.loaded.set(name, grammar);
    return grammar;
  }
}
