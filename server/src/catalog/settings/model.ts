/** `duration` and `size` take Spring's units. `number` is JavaScript's. */
export type SettingType =
  | ('short' | 'int' | 'long' | 'double' | 'number')
  | ('boolean' | 'string' | 'password' | 'list' | 'class')
  | ('duration' | 'size' | 'enum' | 'map' | 'object' | 'function');

/** One setting, as the newest version of its library defines it. */
export interface SettingSpec {
  name: string;
  type: SettingType;
  /** A list's is its items, joined by commas. */
  default?: string | number | boolean;
  unit?: 'ms' | 'bytes';
  min?: number;
  max?: number;
  /** All that it accepts, beside what `pattern` matches. */
  values?: readonly string[];
  pattern?: RegExp;
  ignoresCase?: true;
  /** The first version to have it, if not all do, and the first to lack it again. */
  since?: string;
  until?: string;
  /** How it differed before some versions, the oldest first. */
  earlier?: readonly ({ before: string } & Partial<SettingSpec>)[];
  /** The Java client's key that one of Boot's sets. */
  clientKey?: string;
}

export type Details = Omit<SettingSpec, 'name' | 'type' | 'default'>;

export const spec =
  (type: SettingType, usual: Details = {}) =>
  (name: string, fallback?: SettingSpec['default'], details: Details = {}): SettingSpec => ({
    name,
    type,
    default: fallback,
    unit: name.endsWith('.ms') ? 'ms' : name.endsWith('.bytes') ? 'bytes' : undefined,
    ...usual,
    ...details,
  });

export const allSince = (since: string, specs: SettingSpec[]): SettingSpec[] =>
  specs.map((each) => ({ ...each, since }));

export const byName = (specs: readonly SettingSpec[]): ReadonlyMap<string, SettingSpec> =>
  new Map(specs.map((each) => [each.name, each]));
