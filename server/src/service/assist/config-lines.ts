import { formatOf, readConfig } from '../../config/entries';
import { relaxed, relaxedWords, sharedLength } from '../../config/keys';
import { type Site, type Source, textOf } from '../../text/source';
import { type Candidate, type Key, lineAfter, lineBefore, MAX_TYPED, type Opening, touches, wordAt } from './dialect';

/** What may be typed on a line of a .properties or YAML file. */

export interface Vocabulary {
  keyOf: (key: string) => Key | undefined;
  /** Every key in full, given what has been typed of one. */
  keys: (begun: string) => Candidate[];
  /** What is typed already and left out of the labels, whose ends an editor would otherwise cut off. */
  section: RegExp;
  /** Most of a YAML file is not about Kafka. This is the part that is. */
  root: RegExp;
}

/** The indented `key:` lines around a line. The parser cannot tell, while the line is half typed. */
function yamlParent(source: Source, offset: number, indent: number): string {
  const path: string[] = [];
  for (let line = source.lineAt(offset); indent > 0 && line.start > 0;) {
    line = source.lineAt(line.start - (source.text.endsWith('\r\n', line.start) ? 2 : 1));
    const [, margin = '', content] = /^(\s*)([^\s#].*)?/.exec(textOf(line)) ?? [];
    if (content === undefined || margin.length >= indent) continue;
    indent = margin.length;
    // A list item or a block of text is no place for a setting.
    path.unshift(/^["']?([%\w.,[\]-]+)["']?\s*:\s*(&\S+\s*)?(#.*)?$/.exec(content)?.[1] ?? '?');
  }
  return path.join('.');
}

const isContinued = (source: Source, offset: number): boolean =>
  /(?<!\\)(\\\\)*\\(\r\n|\r|\n)$/.test(source.text.slice(Math.max(0, offset - 64), offset));

const PROPERTY = /^(\s*)()((?:%[\w,-]*)?[\w.[\]-]*)(?:(?:\s*[=:]\s*|(?<=\S)\s+)(?:[\w.,\s]*,\s*)?([\w.:-]*))?$/;
const YAML_ENTRY = /^( *)(["']?)([\w.[\]-]*)(?:["']?\s*:\s+["']?(?:[\w.,\s]*,\s*)?([\w.:-]*))?$/;

/** The keys below `parent`, each by the rest of its name. */
function keysBelow(keys: Candidate[], parent: string, suffix: string): Candidate[] {
  const words = parent === '' ? [] : relaxedWords(parent);
  return keys
    .filter(({ label }) => sharedLength(words, relaxedWords(label)) === words.length)
    .map((key) => ({ ...key, label: key.label.split('.').slice(words.length).join('.'), suffix }))
    .filter(({ label }) => label !== '');
}

function isSetBeside(word: Site): (key: Candidate) => boolean {
  const others = readConfig(word.source)
    .documents.filter((document) => touches(document, word.start))
    .flatMap(({ entries }) => entries.filter(({ keySite }) => !touches(keySite, word.start)));
  const keys = new Set(others.map(({ key }) => relaxed(key)));
  return ({ label }) => keys.has(relaxed(label));
}

export function openingIn(source: Source, offset: number, vocabulary: Vocabulary): Opening | undefined {
  if (source.position(offset).character > MAX_TYPED) return undefined;
  const isYaml = formatOf(source.path) === 'yaml';
  const [line, margin = '', quote = '', key = '', value] =
    (isYaml ? YAML_ENTRY : PROPERTY).exec(lineBefore(source, offset)) ?? [];
  if (line === undefined || (!isYaml && isContinued(source, offset - line.length))) return undefined;
  const around = isYaml ? yamlParent(source, offset, margin.length) : '';
  const below = (rest: string): string => [around, rest].filter(Boolean).join('.');
  if (value !== undefined) {
    const setting = vocabulary.keyOf(below(key));
    return setting && { word: wordAt(source, offset, value, /^[\w.:-]*/), setting };
  }
  const begun = around !== '' && key === '' ? `${around}.` : below(key);
  if (isYaml && !vocabulary.root.test(begun)) return undefined;
  const section = vocabulary.section.exec(key)?.[0] ?? '';
  if (key.startsWith('%') && section === '') return undefined;
  const word = wordAt(source, offset, key.slice(section.length));
  const ending = `${section.endsWith('[') ? ']' : ''}${quote}${isYaml ? ': ' : '='}`;
  const isSet = isSetBeside(word);
  const unset = vocabulary.keys(begun).filter((each) => !isSet(each));
  const parent = below(section.slice(0, -1));
  return { word, keys: keysBelow(unset, parent, lineAfter(word).trim() === '' ? ending : '') };
}
