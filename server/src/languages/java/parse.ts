import { lazily } from '../../text/once';
import type { Site, Source } from '../../text/source';
import { fieldOf, type SyntaxNode } from '../node';
import type { Grammars } from '../syntax';
import { outlineOf } from './outline';

/** Without its dots, an import is one name to the parser, and spans the same text. */
const IMPORTED = /\.(?<=\nimport (?:static )?\w+\.)(?:\w+\.)*(?=[A-Za-z]\w*(?:\.\*)?;)/g;

function methodBodiesIn(node: SyntaxNode, bodies = new Map<number, SyntaxNode>()): Map<number, SyntaxNode> {
  const body = node.type === 'method_declaration' && fieldOf(node, 'body');
  if (body) bodies.set(body.start, body);
  for (const child of node.children) methodBodiesIn(child, bodies);
  return bodies;
}

function importsIn(source: Source): Site[] {
  const head = source.text.slice(0, source.text.indexOf('{'));
  return Array.from(head.matchAll(IMPORTED), ({ index, 0: { length } }) => ({
    source,
    start: index,
    end: index + length,
  }));
}

/**
 * A file's tree, in which most methods' bodies are parsed `later`: a consumer reaches few of the methods of most
 * classes that it names. Wherever there is a doubt or a syntax error, the whole file is parsed instead.
 */
export function parseJava(grammars: Grammars, source: Source): SyntaxNode {
  const whole = lazily(() => grammars.parse('java', source));
  const outline = outlineOf(source);
  if (!outline) return whole();
  const insides = outline.bodies.map(({ start, end }) => ({ source, start: start + 1, end: end - 1 }));
  const file = { source, start: 0, end: source.text.length };
  const root = grammars.parsePart('java', file, [...insides, ...outline.comments, ...importsIn(source)]);
  if (!root) return whole();
  const bodies = methodBodiesIn(root);
  const mended = lazily(() => methodBodiesIn(whole()));
  for (const site of outline.bodies) {
    const body = bodies.get(site.start);
    if (body?.end !== site.end) return whole();
    body.later = () => grammars.parsePart('java', site)?.children[0] ?? mended().get(site.start);
  }
  for (const { start, end } of outline.comments)
    root.children.push({ source, start, end, type: 'comment', field: undefined, children: [], tokens: [] });
  return root;
}
