import { perNode } from '../text/once';
import type { Site, Source } from '../text/source';

export interface IniOption {
  /** In lower case. */
  key: string;
  keySite: Site;
  value: string;
  site: Site;
  /** The value is all on its line, and holds nothing that a parser's options could make a comment or a reference. */
  isPlain: boolean;
}

const LINE = /^([ \t]*)(?:\[([^\]\r\n]+)\]|([^\s#;=:][^=:\r\n]*)[=:][ \t]*(.*)|[^\s#;])/gm;

/** An INI file's sections as Python's `configparser` reads them: each has the options of `DEFAULT` before its own. */
export const readIni = perNode((source: Source): Map<string, IniOption[]> => {
  const sections = new Map<string, IniOption[]>();
  let options: IniOption[] = [];
  let margin = 0;
  for (const { 0: line, 1: indent = '', 2: title, 3: name, 4: rest = '', index } of source.text.matchAll(LINE)) {
    const last = options.at(-1);
    if (last && indent.length > margin) {
      last.isPlain = false;
      continue;
    }
    margin = indent.length;
    if (title !== undefined) sections.set(title, (options = []));
    if (name === undefined) continue;
    // TOML's keys may come before any title.
    if (sections.size === 0) sections.set('', options);
    const [key, value] = [name.trimEnd(), rest.trimEnd()];
    const siteAt = (start: number, text: string): Site => ({ source, start, end: start + text.length });
    options.push({
      key: key.toLowerCase(),
      keySite: siteAt(index + margin, key),
      value,
      site: siteAt(index + line.length - rest.length, value),
      isPlain: !/%|\$\{|\s[#;]/.test(value),
    });
  }
  const defaults = sections.get('DEFAULT') ?? [];
  return new Map([...sections].map(([title, own]) => [title, own === defaults ? own : [...defaults, ...own]]));
});
