import { isAlias, isMap, isScalar, isSeq, type Scalar, type YAMLMap } from 'yaml';
import type { Site, Source } from '../text/source';
import { checkDepth, type ConfigFile, type Entry, keyCounter, Refusal } from './document';
import { joinKey } from './keys';
import { YamlTree } from './yaml-tree';

const MAX_ALIASED_VALUES = 50_000;

interface Member {
  keySite: Site;
  value: unknown;
  /** Reached through an alias, so the file's size does not bound how often. */
  aliased: boolean;
}

export function readYaml(source: Source): ConfigFile {
  const tree = new YamlTree(source);
  const mistakes = [...tree.mistakes];
  const counted = keyCounter();
  let aliasedValues = 0;

  function charge(site: Site): void {
    if (++aliasedValues <= MAX_ALIASED_VALUES) return;
    throw new Refusal(site, `its aliases expand to more than ${MAX_ALIASED_VALUES.toLocaleString('en')} values`);
  }

  /** A map's own keys replace merged ones whole, and an earlier merged map wins over a later one. */
  function membersOf(map: YAMLMap.Parsed, aliased: boolean, depth: number): Map<string, Member> {
    checkDepth(depth, tree.siteOf(map));
    const members = new Map<string, Member>();
    const own = new Set<string>();
    for (const { key, value } of map.items) {
      const { name, keySite } = tree.keyOf(key);
      if (aliased) charge(keySite);
      if (name === '<<') {
        const merged = tree.resolve(value);
        for (const item of isSeq(merged) ? merged.items : [merged]) {
          const base = tree.resolve(item);
          charge(keySite);
          if (!isMap(base)) continue;
          for (const [name, member] of membersOf(base, true, depth + 1)) {
            if (!members.has(name)) members.set(name, member);
          }
        }
      } else if (value || map.flow) {
        if (own.has(name) && !aliased) {
          mistakes.push({ site: keySite, message: `"${name}" is in this map twice. Merge the two.` });
        }
        own.add(name);
        members.set(name, { keySite, value, aliased });
      }
    }
    return members;
  }

  function flatten(key: string, member: Member, depth: number, entries: Entry[]): void {
    const { keySite } = member;
    const node = tree.resolve(member.value);
    const aliased = member.aliased || isAlias(member.value);
    checkDepth(depth, keySite);
    if (isMap(node)) {
      for (const [name, child] of membersOf(node, aliased, depth))
        flatten(joinKey(key, name), child, depth + 1, entries);
    } else if (isSeq(node) && node.items.length > 0) {
      for (const [index, value] of node.items.entries()) {
        if (aliased) charge(keySite);
        flatten(`${key}[${index}]`, { keySite, value, aliased }, depth + 1, entries);
      }
    } else if (node && key !== '') {
      entries.push(counted({ key, value: isScalar(node) ? valueOf(node) : '', site: tree.siteOf(node), keySite }));
    }
  }

  const documents = tree.documents.map(({ contents, range: [start, , end] }) => {
    const entries: Entry[] = [];
    flatten('', { keySite: { source, start, end: start }, value: contents, aliased: false }, 0, entries);
    return { source, start, end, entries };
  });
  return { documents, mistakes };
}

/** Unquoted text means what it does in YAML 1.1, which Spring reads. */
function valueOf({ type, source: text }: Scalar.Parsed): string {
  if (type !== 'PLAIN') return text;
  if (/^(~|null)$/i.test(text)) return '';
  if (/^(true|yes|on)$/i.test(text)) return 'true';
  if (/^(false|no|off)$/i.test(text)) return 'false';
  return /^-?[1-9][\d_]*$/.test(text) ? text.replaceAll('_', '') : text;
}
