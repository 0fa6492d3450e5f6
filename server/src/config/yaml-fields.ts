import { isMap, isScalar, isSeq, type ParsedNode } from 'yaml';
import type { Mistake, Site } from '../text/source';
import { quote, unknownName } from './advice';
import { relaxed } from './keys';
import type { YamlTree } from './yaml-tree';

export interface Field {
  name: string;
  keySite: Site;
  /** Undefined where the value is left empty. */
  node: ParsedNode | undefined;
  /** The value, or the key of an empty one. */
  site: Site;
}

/** Reads a YAML file that people write by hand. What has the wrong shape becomes a mistake, with an example of the right one. */
export class FieldReader {
  constructor(
    protected readonly tree: YamlTree,
    private readonly mistakes: Mistake[],
  ) {}

  protected section(parent: Field, example: string, readers: Record<string, (field: Field) => void>): void {
    for (const field of this.map(parent, example)) {
      const name = this.known('key', field, Object.keys(readers));
      if (name) readers[name]?.(field);
    }
  }

  protected known(kind: string, { name, keySite }: Field, names: readonly string[]): string | undefined {
    const known = names.find((known) => relaxed(known) === relaxed(name));
    if (!known) this.report(keySite, unknownName(kind, name, names));
    return known;
  }

  protected map({ name, node, site }: Field, example: string): Field[] {
    if (node && !isMap(node)) this.report(site, `${name} must hold keys and values, such as "${example}".`);
    const fields = new Map<string, Field>();
    for (const { key, value } of isMap(node) ? node.items : []) {
      const { name, keySite } = this.tree.keyOf(key);
      const field = this.field(name, keySite, value);
      if (fields.has(field.name))
        this.report(field.keySite, `${quote(field.name)} is in this map twice. Merge the two.`);
      fields.set(field.name, field);
    }
    return [...fields.values()];
  }

  protected list(field: Field, example: string): string[] {
    return this.items(field, example).map(textIn);
  }

  protected items({ name, keySite, node }: Field, example: string): Field[] {
    return (isSeq(node) ? node.items : [node]).flatMap((value) => {
      const item = this.field(name, keySite, value);
      if (item.node && !isScalar(item.node))
        this.report(item.site, `${name} must be a list of text, such as ${example}.`);
      return textIn(item) ? item : [];
    });
  }

  protected field(name: string, keySite: Site, value: unknown): Field {
    const node = this.tree.resolve(value);
    const isEmpty = !node || (isScalar(node) && node.type === 'PLAIN' && /^(~|null|)$/.test(node.source));
    return isEmpty
      ? { name, keySite, node: undefined, site: keySite }
      : { name, keySite, node, site: this.tree.siteOf(node) };
  }

  protected report(site: Site, message: string): void {
    this.mistakes.push({ site, message });
  }
}

export const textIn = ({ node }: Field): string => (isScalar(node) ? node.source.trim() : '');
