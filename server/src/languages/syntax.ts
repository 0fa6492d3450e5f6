import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type * as TreeSitter from 'web-tree-sitter';
import { type Site, type Source, textOf, withoutLoneReturns } from '../text/source';
import type { SyntaxNode } from './node';
import { MAX_PARSE_SECONDS, parseLimit } from './parse-limit';
import { recover } from './recover';
import { copyTree, treatmentsOf, type Runtime, type Treatment, Unreadable } from './tree';

export type { SyntaxNode } from './node';
export { MAX_DEPTH, TooDeep, Unreadable } from './tree';

// Node has it, but only the browser's type library declares it.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => object;
};

const compile = (folder: string, name: string): object => new WebAssembly.Module(readFileSync(join(folder, name)));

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
  const options = {
    // Left to itself it would wait, and Node would first see all its optimising compiler's work to the end.
    instantiateWasm(imports: object, receive: (instance: object, module: object) => void): undefined {
      const module = compile(folder, 'web-tree-sitter.wasm');
      receive(new WebAssembly.Instance(module, imports), module);
    },
  };
  await api.Parser.init(options);
  return { api, runtime: options as typeof options & Runtime, loaded: new Map() };
}

const PIECE_LENGTH = 256;

/** Rows and columns are never read. */
const NOWHERE = { row: 0, column: 0 };

function rangesBetween(gaps: readonly Site[], part: Site): TreeSitter.Range[] {
  const ranges: TreeSitter.Range[] = [];
  let from = part.start;
  for (const { start, end } of [...gaps.toSorted((a, b) => a.start - b.start), { start: part.end, end: part.end }]) {
    // The last is kept even if it is empty, as no ranges at all would mean the whole text.
    if (start > from || start === part.end)
      ranges.push({
        startIndex: from - part.start,
        endIndex: start - part.start,
        startPosition: NOWHERE,
        endPosition: NOWHERE,
      });
    from = Math.max(from, end);
  }
  return ranges;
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

  /** @throws Unreadable */
  parse(name: string, source: Source): SyntaxNode {
    const grammar = this.#grammar(name);
    const limit = parseLimit();
    const { root, hasError } = this.#parseText(grammar, limit, source, source.text);
    return hasError ? recover(root, (text) => this.#parseText(grammar, limit, source, text).root) : root;
  }

  /**
   * A part of a file by itself, less its `gaps`, which may overlap. None where that has a syntax error.
   * @throws Unreadable
   */
  parsePart(name: string, part: Site, gaps: readonly Site[] = []): SyntaxNode | undefined {
    const ranges = gaps.length > 0 ? rangesBetween(gaps, part) : undefined;
    const { root, hasError } = this.#parseText(
      this.#grammar(name),
      parseLimit(),
      part.source,
      textOf(part),
      part.start,
      ranges,
    );
    return hasError ? undefined : root;
  }

  #grammar(name: string): Grammar {
    return this.engine.loaded.get(name) ?? this.#load(name);
  }

  #parseText(
    { parser, treatments }: Grammar,
    progressCallback: () => boolean,
    source: Source,
    text: string,
    offset = 0,
    includedRanges?: TreeSitter.Range[],
  ): { root: SyntaxNode; hasError: boolean } {
    const input = withoutLoneReturns(text);
    // Each piece that the parser is given is copied, gaps and all.
    const tree = parser.parse(includedRanges ? (at): string => input.slice(at, at + PIECE_LENGTH) : input, null, {
      includedRanges,
      progressCallback,
    });
    if (!tree) {
      // It would otherwise take up this text again, whatever it is given next.
      parser.reset();
      throw new Unreadable(`it takes more than ${MAX_PARSE_SECONDS} s to parse`);
    }
    try {
      return {
        root: copyTree(this.engine.runtime, tree, treatments, source, offset),
        hasError: tree.rootNode.hasError,
      };
    } finally {
      tree.delete();
    }
  }

  #load(name: string): Grammar {
    const { Language, Parser } = this.engine.api;
    const language = Language.loadSync(compile(this.folder, `tree-sitter-${name}.wasm`));
    const grammar = { parser: new Parser().setLanguage(language), treatments: treatmentsOf(language) };
    this.engine.loaded.set(name, grammar);
    return grammar;
  }
}
