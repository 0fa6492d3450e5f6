import { isMap, isScalar, isSeq, type ParsedNode, visit } from 'yaml';
import { perNode } from '../../text/once';
import type { Mistake, Site, Source } from '../../text/source';
import { type Entry, Refusal } from '../document';
import { YamlTree } from '../yaml-tree';

/** What some other tool fills in before the file is deployed. */
const TEMPLATED = /\{\{|^(#\{.*\}#?|<[^<>]+>|__\w+__)$/;

const TEMPLATE_ADVICE =
  'It is a template, not YAML. Name its rendered output instead, such as that of "helm template", or the chart\'s values files.';

const membersOf = new WeakMap<ParsedNode, Map<string, Part>>();

/** A place in a YAML file, which may be empty. It follows aliases and merges. */
export class Part {
  readonly #node: ParsedNode | undefined;

  constructor(
    private readonly tree: YamlTree,
    node: unknown,
    readonly keySite: Site,
  ) {
    this.#node = tree.resolve(node);
  }

  get site(): Site {
    return this.#node ? this.tree.siteOf(this.#node) : this.keySite;
  }

  get exists(): boolean {
    return this.#node !== undefined && (!isScalar(this.#node) || this.text !== undefined);
  }

  /** Undefined for anything but a scalar that is not null. */
  get text(): string | undefined {
    const node = this.#node;
    return isScalar(node) && !(node.type === 'PLAIN' && /^(~|null|)$/.test(node.source)) ? node.source : undefined;
  }

  get items(): Part[] {
    return isSeq(this.#node) ? this.#node.items.map((item) => new Part(this.tree, item, this.keySite)) : [];
  }

  /** Its items, or itself where one is written without brackets. */
  get listed(): Part[] {
    return this.text === undefined ? this.items : [this];
  }

  get members(): ReadonlyMap<string, Part> {
    const node = this.#node;
    if (!isMap(node)) return new Map();
    let members = membersOf.get(node);
    if (members) return members;
    // Stored first, so that a map which merges itself ends.
    membersOf.set(node, (members = new Map<string, Part>()));
    for (const { key, value } of node.items) {
      const { name, keySite } = this.tree.keyOf(key);
      const part = new Part(this.tree, value, keySite);
      if (name !== '<<') members.set(name, part);
      else
        for (const base of [part, ...part.items])
          for (const [merged, each] of base.members) if (!members.has(merged)) members.set(merged, each);
    }
    return members;
  }

  at(...path: string[]): Part {
    return path.reduce<Part>(
      (part, key) => part.members.get(key) ?? new Part(this.tree, undefined, part.keySite),
      this,
    );
  }

  /** Itself as the value of a variable. */
  entry(key: string, keySite = this.keySite): Entry {
    const { text = '', site } = this;
    const isPlain = (!this.exists || this.text !== undefined) && !TEMPLATED.test(text);
    if (!isPlain) return unknownEntry(key, keySite);
    return { key, value: text, site, keySite, ...(site.end - site.start !== text.length && { derived: true }) };
  }
}

/** Its site is its name, so that nothing ever points at a secret. */
export const unknownEntry = (key: string, keySite: Site): Entry => ({
  key,
  value: '',
  site: keySite,
  keySite,
  unknown: true,
});

/** `{{ name }}` parses as a map whose key is a map. */
function hasMapAsKey({ documents }: YamlTree): boolean {
  let found = false;
  for (const document of documents) visit(document, { Pair: (_, { key }) => void (found ||= isMap(key)) });
  return found;
}

/** A file's documents. One that does not parse has none, as no tool would deploy it. */
export const partsOf = perNode((source: Source): { documents: Part[]; mistake?: Mistake } => {
  const start = { source, start: 0, end: 0 };
  try {
    const tree = new YamlTree(source);
    const [mistake] = tree.mistakes;
    const isTemplate = mistake !== undefined && /\{[{%][- .]/.test(source.text);
    if (isTemplate || (source.text.includes('{{') && hasMapAsKey(tree))) {
      const at = source.text.search(/\{[{%]/);
      return { documents: [], mistake: { site: { source, start: at, end: at + 2 }, message: TEMPLATE_ADVICE } };
    }
    if (mistake) return { documents: [], mistake };
    return { documents: tree.documents.map(({ contents }) => new Part(tree, contents, start)) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { documents: [], mistake: { site: error.site, message: error.message } };
  }
});
