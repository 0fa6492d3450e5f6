import type { SettingSpec } from '../../catalog/settings/model';
import type { SettingEntry } from '../../clients/config/files';
import type { Site, Source } from '../../text/source';

/** A setting, as the newest version of the library that reads it defines it. */
export interface Key {
  reader: 'client' | 'boot' | 'kafkajs' | 'framework';
  spec: SettingSpec;
  /** It is for one of Spring's containers. */
  inSpring?: boolean;
  /** What reads it or hands it on, with the client's keys to which that gives defaults of its own. */
  framework?: { name: string; defaults: Readonly<Record<string, string>> };
}

/** A setting as a file spells it. */
export interface Written extends Key {
  keySite: Site;
  value?: Site;
  entry?: SettingEntry;
  /** The setting is made from this value, which may be only a part of it. */
  isIndirect?: boolean;
  /** For an option that no consumer's settings list: the offset of the name of the method that is given it. */
  givenTo?: number;
}

export interface Candidate extends Key {
  label: string;
  /** What follows it, such as `=`. */
  suffix?: string;
  isConstant?: true;
}

/** What may stand in place of the word being typed. */
export type Opening = { word: Site } & ({ keys: Candidate[] } | { setting: Key });

/** One way to write settings. Both functions read text, not a tree, so that they work on a half-typed line. */
export interface Dialect {
  written(source: Source): Written[];
  openingAt(source: Source, offset: number): Opening | undefined;
}

/** The word of which `typed` is the part before the cursor. */
export function wordAt(source: Source, offset: number, typed: string, rest = /^[\w.-]*/): Site {
  const after = source.text.slice(offset, source.lineAt(offset).end);
  return { source, start: offset - typed.length, end: offset + (rest.exec(after)?.[0].length ?? 0) };
}

/** Nothing is completed further along a line, or a string, than this: the patterns that read one backtrack. */
export const MAX_TYPED = 500;

export const lineBefore = (source: Source, offset: number): string =>
  source.text.slice(source.lineAt(offset).start, offset);

export const lineAfter = ({ source, end }: Site): string => source.text.slice(end, source.lineAt(end).end);

export const touches = ({ start, end }: Site, offset: number): boolean => start <= offset && offset <= end;
