import type { Entry } from '../../config/entries';
import type { Interpolated, SpringConfig } from '../../config/spring';
import { holds } from '../../config/spring-profiles';
import { mapOf, setWritten } from '../../program/builtins/maps';
import type { Run } from '../../program/interpreter/run';
import { type Constant, constant, type MapValue, unknown, type Value } from '../../program/values';
import type { Edit } from '../../text/edit';
import { type Site, siteKey } from '../../text/source';

export const UNREAD = 'config that could not be read';

/** What an application's config files say under one choice of profiles, whichever framework loads them. */
export type Config = Pick<SpringConfig, keyof SpringConfig>;

const fingerprint = (found: Interpolated | undefined): string =>
  found ? `${found.value ?? ''} ${siteKey(found.site)}` : '';

/** Whether a YAML alias, or a second placeholder in its file, reads this value too, so that an edit would reach further. */
function hasOtherReaders({ source: { text }, start }: Site, entry: Entry | undefined): boolean {
  const isAnchored = /&[\w-]+\s+["']?$/.test(text.slice(Math.max(0, start - 80), start));
  const readers = entry
    ? text
        .split('${' + entry.key)
        .slice(1)
        .filter((rest) => /^[:}]/.test(rest)).length
    : 0;
  return isAnchored || readers > 1;
}

/** One profile's configuration. It remembers what it was asked, so that profiles which answer alike are skipped. */
export class Environment {
  readonly #asked = new Map<string, (config: Config) => string>();
  readonly #namedInCode = new Set<string>();

  /** New keys go under `profile`, where only that one is being checked. */
  constructor(
    readonly config: Config,
    private readonly profile?: string,
  ) {}

  /** Every profile that config files name, or the code seen so far. */
  get profiles(): string[] {
    return [...new Set([...this.config.profiles, ...this.#namedInCode])].filter((name) => name !== 'default').sort();
  }

  answersAlike(other: Config): boolean {
    return [...this.#asked.values()].every((ask) => ask(other) === ask(this.config));
  }

  /** What shows a source that could override anything here. */
  get remote(): Site | undefined {
    this.#asked.set('remote', (config) => String(config.remote !== undefined));
    return this.config.remote ?? this.config.mistakes[0]?.site;
  }

  /** What shows a source that could set what these files leave to a default. */
  get unread(): Site | undefined {
    this.#asked.set('missing', (config) => String(config.missing !== undefined));
    return this.remote ?? this.config.missing;
  }

  get(key: string): Value | undefined {
    this.#asked.set(`get ${key}`, (config) => fingerprint(config.get(key)));
    const found = this.config.get(key);
    return found && this.#valueOf(found);
  }

  under(prefix: string): Map<string, Value> {
    this.#askUnder(prefix);
    return new Map([...this.config.under(prefix)].map(([key, found]) => [key, this.#valueOf(found)]));
  }

  /** Puts the keys under a prefix into a map. */
  putAll(run: Run, map: MapValue, prefix: string): MapValue {
    this.#askUnder(prefix);
    for (const [key, found] of this.config.under(prefix))
      setWritten(run, map, key, this.#valueOf(found), found.entry.keySite);
    return map;
  }

  #askUnder(prefix: string): void {
    this.#asked.set(`under ${prefix}`, (config) =>
      [...config.under(prefix)].map(([key, found]) => key + fingerprint(found)).join(),
    );
  }

  interpolate(text: string, site: Site): Value {
    this.#asked.set(`text ${text}`, (config) => fingerprint(config.interpolate(text, site)));
    return this.#valueOf(this.config.interpolate(text, site));
  }

  add(path: readonly string[], value: string): Edit[] | undefined {
    return this.config.add([...path], value, this.profile);
  }

  /** Whether one of `@Profile`'s expressions holds. */
  accepts(expressions: readonly string[]): boolean {
    const names = expressions.flatMap((expression) => expression.match(/[\w.-]+/g) ?? []);
    // A bean for tests alone is test code.
    for (const name of names) if (!/^(test|mock|stub)/.test(name)) this.#namedInCode.add(name);
    const accepted = ({ active }: Config): boolean => expressions.some((each) => holds(each, active));
    this.#asked.set(`profile ${expressions.join()}`, (config) => String(accepted(config)));
    return accepted(this.config);
  }

  /** Spring's own `Environment`, as code sees it. A deployment may set what the files do not. */
  asMap(run: Run, site: Site): MapValue {
    return { ...mapOf(run, site), missing: (key, at) => this.get(key) ?? { ...constant(null, at), assumed: key } };
  }

  #valueOf({ value, site, editable, assumed, source }: Interpolated): Value {
    if (value === undefined) return unknown();
    const found: Constant = {
      kind: 'constant',
      value,
      site,
      bare: true,
      assumed: assumed ?? (this.remote && UNREAD),
    };
    return editable && !hasOtherReaders(site, source) ? found : { ...found, derived: true };
  }
}
