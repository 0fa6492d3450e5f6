import { type Edit, insert } from '../text/edit';
import type { Mistake, Site, Source } from '../text/source';

export interface Entry {
  /** Flat and dotted, as spelled. List items are `key[0]`. */
  key: string;
  value: string;
  /** The value's text, inside any quotes. For a YAML alias, the anchored value. */
  site: Site;
  keySite: Site;
  /** Its value is in a Secret, or is set only at deployment. `value` is then empty. */
  unknown?: true;
  /** Writing over `site` would not give it another value. */
  derived?: true;
  /** What could override it. */
  assumed?: string;
  /** It is a container's variable or option, whose key is not spelled as in a file. */
  deployed?: true;
}

/** One of the parts that `---` or `#---` split a file into, with its range. */
export interface ConfigDocument extends Site {
  source: Source;
  entries: Entry[];
  /** Its keys are the names of variables. */
  ofVariables?: true;
}

export interface ConfigFile {
  /** Empty only where the file is refused or of no known format. */
  documents: ConfigDocument[];
  mistakes: Mistake[];
}

const MAX_DEPTH = 64;

/** Thrown by a reader to give up on a file that is past a limit. */
export class Refusal extends Error {
  constructor(
    readonly site: Site,
    reason: string,
  ) {
    super(`This file is not read: ${reason}.`);
  }
}

export function checkDepth(depth: number, site: Site): void {
  if (depth > MAX_DEPTH) throw new Refusal(site, `it nests more than ${MAX_DEPTH} levels deep`);
}

const MAX_KEY_MILLIONS = 20;

/** Counts a file's flat keys. Each repeats those above it, so the file's size does not bound their length. */
export function keyCounter(): (entry: Entry) => Entry {
  let length = 0;
  return (entry) => {
    length += entry.key.length;
    if (length <= MAX_KEY_MILLIONS * 1e6) return entry;
    throw new Refusal(
      entry.keySite,
      `its keys, written in full, have more than ${MAX_KEY_MILLIONS} million characters`,
    );
  };
}

export const singleDocument = (source: Source, entries: Entry[]): ConfigDocument[] => [
  { source, start: 0, end: source.text.length, entries },
];

/** Adds lines at a document's end. Where that is the end of a line, the line end is there already. */
export function appendTo({ source, end }: ConfigDocument, lines: string): Edit {
  if (source.position(end).character === 0) return insert(source, end, `${lines}\n`);
  return insert(source, source.lineAt(end).end, `\n${lines}`);
}
