/** The parser's runtime and its grammars, from the project's root. A build has each beside its bundles. */
export const grammarFiles = [
  'web-tree-sitter/web-tree-sitter.wasm',
  'tree-sitter-java/tree-sitter-java.wasm',
  'tree-sitter-typescript/tree-sitter-typescript.wasm',
  'tree-sitter-typescript/tree-sitter-tsx.wasm',
  'tree-sitter-python/tree-sitter-python.wasm',
  'tree-sitter-go/tree-sitter-go.wasm',
  'tree-sitter-c-sharp/tree-sitter-c_sharp.wasm',
  '@tree-sitter-grammars/tree-sitter-kotlin/tree-sitter-kotlin.wasm',
].map((file) => `node_modules/${file}`);
