import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const ts = createRequire(import.meta.url)('typescript');

/**
 * Names the usual prototype in each object that begins with a spread, which changes no meaning. Without it, the
 * V8 of Node 20 gives every result of `{ ...value, more }` a hidden class of its own: that takes fifteen times as long,
 * and defeats the inline caches of all code that reads it.
 */
export function withSharedShapes(text) {
  if (!/\{\s*\.\.\./.test(text)) return text;
  const starts = [];
  const file = ts.createSourceFile('file.ts', text, {
    languageVersion: ts.ScriptTarget.Latest,
    jsDocParsingMode: ts.JSDocParsingMode.ParseNone,
  });
  const visit = (node) => {
    const [first, second] = ts.isObjectLiteralExpression(node) ? node.properties : [];
    if (second && ts.isSpreadAssignment(first)) starts.push(first.pos);
    node.forEachChild(visit);
  };
  visit(file);
  return [0, ...starts].map((start, index) => text.slice(start, starts[index])).join('__proto__:Object.prototype,');
}

export const sharedShapes = {
  name: 'shared-shapes',
  setup(bundler) {
    bundler.onLoad({ filter: /server.src.*\.ts$/ }, ({ path }) => ({
      contents: withSharedShapes(readFileSync(path, 'utf8')),
      loader: 'ts',
    }));
  },
};
