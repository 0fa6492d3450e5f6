import type { Alias, CST, Document, ErrorCode, Node, ParsedNode, YAMLError } from 'yaml';
import { Composer, isAlias, isScalar, Lexer, Parser, visit } from 'yaml';
import { type Mistake, type Site, type Source, textOf, withoutLoneReturns } from '../text/source';
import { checkDepth } from './document';

/** The library's messages repeat the text at fault, here or after a colon. That is often a password that lacks its quotes. */
const UNQUOTING: Partial<Record<ErrorCode, string>> = {
  TAG_RESOLVE_FAILED: 'Text that begins with ! needs quotes',
  BAD_DQ_ESCAPE: 'Invalid escape sequence',
};

/** A file's YAML syntax trees. Every scalar is a string. Throws a Refusal where the file nests too deep. */
export class YamlTree {
  readonly documents: Document.Parsed[];
  readonly mistakes: Mistake[] = [];
  readonly #anchored = new Map<Alias, Node | undefined>();

  constructor(readonly source: Source) {
    // The library's check for repeated keys takes quadratic time.
    const composer = new Composer({ schema: 'failsafe', uniqueKeys: false });
    this.documents = [...composer.compose(this.#tokens(), true, source.text.length)];
    for (const document of this.documents) {
      // Later errors mostly follow from the first.
      const error = document.errors.find((error) => !this.#isForBuild(error));
      if (error) this.mistakes.push(this.#describe(error));
      this.#linkAliases(document);
    }
  }

  /** The node itself, or the one that an alias stands for. */
  resolve(node: unknown): ParsedNode | undefined {
    return ((isAlias(node) ? this.#anchored.get(node) : node) ?? undefined) as ParsedNode | undefined;
  }

  /** A node's text, less quotes, a block scalar's header and the space around it. */
  siteOf(node: ParsedNode): Site {
    const { source } = this;
    const [start, end] = node.range;
    const text = source.text.slice(start, end);
    const type = isScalar(node) ? node.type : undefined;
    if (type?.startsWith('QUOTE')) return { source, start: start + 1, end: Math.max(start + 1, end - 1) };
    const header = type?.startsWith('BLOCK') ? (/^.*\s*/.exec(text)?.[0].length ?? 0) : 0;
    return { source, start: start + header, end: start + Math.max(header, text.trimEnd().length) };
  }

  /** A word still being typed on the line above runs into a key. This is the key without it. */
  keyOf(key: ParsedNode): { name: string; keySite: Site } {
    const keySite = this.siteOf(key);
    const node = this.resolve(key);
    // Spring brackets a key that is not text, so an unquoted `[a.b]`, which is a list, names `[a.b]` and not `a.b`.
    if (!isScalar(node)) return { name: `[${textOf(keySite)}]`, keySite };
    const lines = textOf(keySite).split(/[\r\n]/);
    const name = lines.length > 1 && node.type === 'PLAIN' ? lines.at(-1)?.trimStart() : undefined;
    return name ? { name, keySite: { ...keySite, start: keySite.end - name.length } } : { name: node.source, keySite };
  }

  *#tokens(): Generator<CST.Token> {
    const parser = new Parser();
    for (const lexeme of new Lexer().lex(withoutLoneReturns(this.source.text))) {
      yield* parser.next(lexeme);
      checkDepth(parser.stack.length - 2, { source: this.source, start: parser.offset, end: parser.offset });
    }
    yield* parser.end();
  }

  /** The library searches the whole document for each alias; this takes one pass for all. */
  #linkAliases(document: Document.Parsed): void {
    const anchors = new Map<string, Node>();
    visit(document, {
      Value: (_key, node) => {
        if (node.anchor) anchors.set(node.anchor, node);
      },
      Alias: (_key, alias) => {
        this.#anchored.set(alias, anchors.get(alias.source));
        if (anchors.has(alias.source)) return;
        const message = 'No anchor of its name comes before this alias. If it is text, put it in quotes.';
        this.mistakes.push({ site: this.siteOf(alias as Alias.Parsed), message });
      },
    });
  }

  /** Maven replaces `@token@`, and Gradle `\$`, before any YAML parser sees them. */
  #isForBuild({ code, pos }: YAMLError): boolean {
    if (code === 'BAD_DQ_ESCAPE') return this.source.text.startsWith('\\${', pos[0]);
    const token = /@[\w.-]+@/y;
    token.lastIndex = pos[0];
    return code === 'BAD_SCALAR_START' && token.test(this.source.text);
  }

  #describe({ code, message, pos }: YAMLError): Mistake {
    const { source } = this;
    const line = source.lineAt(Math.min(pos[0], source.text.length));
    const start = Math.min(pos[0], line.end);
    const site = { source, start, end: Math.min(pos[1], line.end) };
    return code === 'TAB_AS_INDENT' || /^ *\t/.test(textOf(line))
      ? { site, message: 'YAML cannot be indented with tabs. Use spaces.' }
      : { site, message: `This is not valid YAML: ${UNQUOTING[code] ?? message.replace(/: .*/s, '')}.` };
  }
}
