import type { Site } from '../text/source';
import type { Entry } from './document';

/** A value is unknown where its placeholders expand past this many characters, or nest deeper than this. */
const MAX_LENGTH = 10_000;
const MAX_DEPTH = 32;

export interface Interpolated {
  /** Undefined where a placeholder has no source and no fallback, is cyclic or random, or is left to Maven. */
  value: string | undefined;
  /** The text to edit to change the value: a whole-value placeholder leads to its source, or to its fallback. */
  site: Site;
  /** False where the value is pieced together, or `site` cannot be exact. */
  editable: boolean;
  /** The entry in which `site` lies. */
  source?: Entry;
  /** The name of the placeholder whose fallback was used. */
  assumed?: string;
}

/** The entries that give a name its value: one, a list's items, or none. */
export type LookUp = (name: string) => readonly Entry[];

interface Text {
  text: string;
  site: Site;
  /** Whether `site` covers `text` character for character. */
  exact: boolean;
  source?: Entry;
}

/** Expands one value's `${name:fallback}` placeholders, each entry at most once. */
export class Expansion {
  readonly #entries = new Map<Entry, Interpolated>();
  #depth = 0;

  constructor(private readonly lookUp: LookUp) {}

  ofText(text: string, site: Site): Interpolated {
    return this.#expand(textAt(text, site));
  }

  /** A list's items are joined by commas. */
  ofEntries(first: Entry, entries: readonly Entry[]): Interpolated {
    if (entries.length === 1) return this.#ofEntry(first);
    const items = entries.map((entry) => this.#ofEntry(entry));
    return join(items, ',', { site: first.site, source: first });
  }

  #ofEntry(entry: Entry): Interpolated {
    const known = this.#entries.get(entry);
    if (known) return known;
    const text = { ...textAt(entry.value, entry.site), source: entry };
    // What a cycle finds when it comes back here.
    this.#entries.set(entry, unknown(text));
    const result = entry.unknown ? unknown(text) : this.#expand(text);
    // A whole value can be replaced whatever its escapes. An empty one may lack the space that YAML needs before it.
    if (result.value === entry.value) result.editable = entry.value !== '';
    if (entry.derived && result.source === entry) result.editable = false;
    if (entry.assumed) result.assumed ??= entry.assumed;
    this.#entries.set(entry, result);
    return result;
  }

  #expand(whole: Text): Interpolated {
    const { text, site, exact, source } = whole;
    if (/@[\w.-]+@/.test(text)) return unknown(whole);
    if (!text.includes('${')) return { value: text, site, editable: exact, ...(source && { source }) };
    if (text.length > MAX_LENGTH || this.#depth >= MAX_DEPTH) return unknown(whole);

    const pieces: Interpolated[] = [];
    const literal = (start: number, end?: number): void => {
      const value = text.slice(start, end);
      if (value) pieces.push({ value, site, editable: false, ...(source && { source }) });
    };
    let done = 0;
    this.#depth++;
    for (const { start, colon, end } of placeholdersIn(text)) {
      // Gradle's `expand` takes the backslash away.
      literal(done, text[start - 1] === '\\' ? start - 1 : start);
      const fallback = colon === undefined ? undefined : slice(whole, colon + 1, end - 1);
      pieces.push(this.#placeholder(slice(whole, start + 2, colon ?? end - 1), fallback) ?? unknown(whole));
      done = end;
    }
    this.#depth--;
    literal(done);
    return pieces.length === 1 && pieces[0] ? pieces[0] : join(pieces, '', whole);
  }

  #placeholder(nameText: Text, fallback: Text | undefined): Interpolated | undefined {
    const { value: name, assumed } = this.#expand(nameText);
    if (name === undefined || name.startsWith('random.')) return undefined;
    const entries = this.lookUp(name);
    if (entries[0]) return { ...this.ofEntries(entries[0], entries), ...(assumed && { assumed }) };
    return fallback && { ...this.#expand(fallback), assumed: name };
  }
}

/** The outermost closed placeholders, each with the colon that starts its fallback. */
function* placeholdersIn(text: string): Generator<{ start: number; colon: number | undefined; end: number }> {
  let start = 0;
  let colon: number | undefined;
  let depth = 0;
  for (const { 0: mark, index } of text.matchAll(/\$?\{|[:}]/g)) {
    if (depth === 0) {
      if (mark === '${') [start, colon, depth] = [index, undefined, 1];
    } else if (mark === ':') {
      if (depth === 1) colon ??= index;
    } else if (mark !== '}') depth++;
    else if (--depth === 0) yield { start, colon, end: index + 1 };
  }
}

const textAt = (text: string, site: Site): Text => ({ text, site, exact: site.end - site.start === text.length });

const slice = (whole: Text, start: number, end: number): Text => ({
  ...whole,
  text: whole.text.slice(start, end),
  site: whole.exact
    ? { source: whole.site.source, start: whole.site.start + start, end: whole.site.start + end }
    : whole.site,
});

type Place = Pick<Text, 'site' | 'source'>;

const unknown = ({ site, source }: Place): Interpolated => ({
  value: undefined,
  site,
  editable: false,
  ...(source && { source }),
});

function join(pieces: readonly Interpolated[], separator: string, place: Place): Interpolated {
  const length = pieces.reduce((sum, { value }) => sum + (value?.length ?? Infinity), 0);
  if (length > MAX_LENGTH) return unknown(place);
  const assumed = pieces.find((piece) => piece.assumed)?.assumed;
  return { ...unknown(place), value: pieces.map(({ value }) => value).join(separator), ...(assumed && { assumed }) };
}
