// The `pollwise.clusters` setting, which people also write by hand.
import * as v from 'valibot';
import type { ConnectionSettings } from '../../../server/src/lag/connection/settings';
import { addressProblem, mappingProblem } from './addresses';

export type Scope = 'user' | 'workspace';

export interface Entry<Settings = ConnectionSettings> {
  /** Unique among the entries of both scopes. */
  name: string;
  scope: Scope;
  /** As it is written. */
  raw: unknown;
  /** Absent where there is a `problem`. */
  settings?: Settings;
  problem?: string;
}

// No message quotes a value, which could be a password in the wrong place.
export const text = v.pipe(v.string('must be a string'), v.nonEmpty('must not be empty'));
const optionalText = v.optional(text);
const texts = v.record(v.string(), text, 'must be an object');
export const object = <T extends v.ObjectEntries>(
  entries: T,
): v.StrictObjectSchema<T, v.ErrorMessage<v.StrictObjectIssue>> =>
  v.strictObject(entries, ({ expected, path }) => {
    if (expected === 'Object') return 'must be an object';
    if (expected !== 'never') return 'is missing';
    return /password|secret|token$/i.test(String(path?.[0].key))
      ? 'does not belong in settings: remove it, and Pollwise will ask for it'
      : 'is not a setting';
  });

const schema = object({
  name: text,
  bootstrapServers: v.pipe(
    v.array(
      v.pipe(
        text,
        v.check((each) => !addressProblem(each), 'must be host:port'),
      ),
      'must be a list of addresses',
    ),
    v.nonEmpty('must not be empty'),
  ),
  tls: v.optional(object({ trustStore: optionalText, keyStore: optionalText, keyFile: optionalText })),
  sasl: v.optional(
    v.variant(
      'mechanism',
      [
        object({ mechanism: v.picklist(['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512']), username: text }),
        object({
          mechanism: v.literal('OAUTHBEARER'),
          tokenUrl: text,
          clientId: text,
          scope: optionalText,
          extensions: v.optional(texts),
        }),
        object({ mechanism: v.literal('AWS_MSK_IAM'), region: optionalText, profile: optionalText }),
      ],
      ({ expected }) =>
        expected === 'Object'
          ? 'must be an object'
          : 'must be PLAIN, SCRAM-SHA-256, SCRAM-SHA-512, OAUTHBEARER or AWS_MSK_IAM',
    ),
  ),
  addressMap: v.optional(
    v.pipe(
      texts,
      v.check((map) => !mappingProblem(map), 'must map each host:port or host to another'),
    ),
  ),
});

/** A setting that is a list of named entries. */
interface Kind<Settings> {
  setting: string;
  unnamed: string;
  schema: v.GenericSchema<unknown, Settings & { name: string }>;
}

function read<Settings>(
  raw: unknown,
  { setting, unnamed, schema }: Kind<Settings>,
): Pick<Entry<Settings>, 'name' | 'settings' | 'problem'> {
  const result = v.safeParse(schema, raw);
  if (result.success) {
    const { name, ...settings } = result.output;
    return { name, settings: settings as Settings };
  }
  const [issue] = result.issues;
  const path = v.getDotPath(issue);
  return {
    name: v.is(v.object({ name: text }), raw) ? raw.name : unnamed,
    problem: `In ${setting}, ${path ? `"${path}"` : 'each entry'} ${issue.message}.`,
  };
}

/** Something else in place of the list is taken for its one entry, so that it is shown and kept. */
const asList = (value: unknown): unknown[] =>
  Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];

export function freeName(wanted: string, taken: readonly string[]): string {
  let name = wanted;
  for (let number = 2; taken.includes(name); number++) name = `${wanted} (${number})`;
  return name;
}

/** The user's come first, so that a workspace cannot take one's name. */
export function entriesOf<Settings>(values: Record<Scope, unknown>, kind: Kind<Settings>): Entry<Settings>[] {
  const entries: Entry<Settings>[] = [];
  for (const scope of ['user', 'workspace'] as const) {
    for (const raw of asList(values[scope])) {
      const entry = read(raw, kind);
      entries.push({
        ...entry,
        name: freeName(
          entry.name,
          entries.map(({ name }) => name),
        ),
        scope,
        raw,
      });
    }
  }
  return entries;
}

export const readEntries = (values: Record<Scope, unknown>): Entry[] =>
  entriesOf<ConnectionSettings>(values, { setting: 'pollwise.clusters', unnamed: 'Unnamed cluster', schema });

/** The list with `next` in place of `old`. Either may be absent, and all else stays as it was written. */
export function rewritten(value: unknown, old: { raw: unknown } | undefined, next: object | undefined): unknown[] {
  const list = asList(value);
  const index = old ? list.findIndex((raw) => JSON.stringify(raw) === JSON.stringify(old.raw)) : -1;
  return list.toSpliced(index < 0 ? list.length : index, 1, ...(next ? [next] : []));
}
