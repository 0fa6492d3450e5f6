import type { Field, TypeDecl } from '../../program/form';
import { scopeAt } from '../../program/interpreter/modules';
import { perRun, type Run } from '../../program/interpreter/run';
import { definite } from '../../program/marks';
import { readField } from '../../program/objects/fields';
import { dataInstance } from '../../program/objects/instances';
import { objectOf, typed } from '../../program/objects/typed';
import { assume, constant, defer, force, type Instance, stringOf, unknown, type Value } from '../../program/values';
import { textOf } from '../../text/source';
import { inConfigFiles } from './config-files';
import { type Decoding, decodingsIn } from './decoders';
import { asSetting, variableOf } from './setting-values';
import { inViper } from './viper';

/** A struct that a decoder fills has, in each field, what its tags pick from the environment or from a file. */

const MAX_DEPTH = 5;
/** Only for such a struct are the decoders looked for. */

const mayBeSettings = (type: TypeDecl): boolean =>
  /conf|cfg|setting|kafka|^(env|spec)/i.test(type.name) ||
  /`.*\b(mapstructure|yaml|toml|koanf|env\w*):"/.test(textOf(type));

/** Where a field stands: in what the decoders of one struct are given, by the fields that lead to it. */
interface Place {
  decodings: Decoding[];
  path: Field[];
}

const tagOf = (field: Field, name: string): string | undefined =>
  new RegExp(String.raw`[\` ]${name}:"([^"]*)"`).exec(/`[^`]*`$/.exec(textOf(field))?.[0] ?? '')?.[1];

/** An option within a tag, as in `env:"PORT, default=80"`. */
const optionOf = (field: Field, name: string): string | undefined =>
  new RegExp(String.raw`, *${name}=([^,]*)`).exec(tagOf(field, 'env') ?? tagOf(field, 'json') ?? '')?.[1];

const nameIn = (field: Field, tags: readonly string[]): string | undefined =>
  tags.map((tag) => tagOf(field, tag)?.split(',')[0]?.trim()).find((name) => name);

function keyOf({ tags = [], under }: Decoding, path: Field[]): string {
  const isInline = (field: Field): boolean =>
    tags.some((tag) => /,(squash|inline)/.test(tagOf(field, tag) ?? '')) || (field.final && tags[0] === 'json');
  const names = path.filter((field) => !isInline(field)).map((field) => nameIn(field, tags) ?? field.name);
  return [under, ...names].filter(Boolean).join('.').toLowerCase();
}

/** The variables that may give the last field of a path, the first that is set winning. */
function variablesOf({ derivesNames, under }: Decoding, path: Field[], leaf: Field): string[] {
  const own = nameIn(leaf, [derivesNames ? 'envconfig' : 'env']);
  if (!derivesNames) {
    const prefixes = path.map((field) => nameIn(field, ['envPrefix', 'env-prefix']) ?? optionOf(field, 'prefix') ?? '');
    return own ? [prefixes.join('') + own] : [];
  }
  const spelled = (field: Field): string =>
    nameIn(field, ['envconfig']) ??
    (tagOf(field, 'split_words') === 'true'
      ? field.name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, '_')
      : field.name);
  const whole = [under, ...path.filter(({ final }) => !final).map(spelled)].filter(Boolean).join('_');
  return [whole, own ?? whole].map((name) => name.toUpperCase());
}

function leafAt(run: Run, { decodings, path }: Place, leaf: Field, written: Value | undefined): Value {
  const type = /^[\w, ]+?\s+\*?([\w.[\]]+)\s*(?:`|$)/.exec(textOf(leaf))?.[1] ?? '';
  const variables = decodings.flatMap((decoding) =>
    variablesOf(decoding, path, leaf).map((name) => ({
      name,
      value: variableOf(name, { scope: scopeAt(run, decoding.call), site: leaf }),
    })),
  );
  const set = variables.find(({ value }) => stringOf(value));
  if (set) return asSetting(set.value, type, set.name);
  const ofFiles = decodings.filter(({ tags }) => tags);
  for (const decoding of ofFiles) {
    const [{ call, tags }, key] = [decoding, keyOf(decoding, path)];
    const value = tags?.[0] === 'mapstructure' ? inViper(run, call, key) : inConfigFiles(run, call.source, key);
    if (value) return asSetting(value, type, `the setting ${key}`);
  }
  const [variable] = variables;
  const source = variable?.name ?? `the setting ${leaf.name}`;
  const fallback =
    ['envDefault', 'env-default', 'default'].map((tag) => tagOf(leaf, tag)).find(Boolean) ?? optionOf(leaf, 'default');
  if (fallback) return asSetting({ ...constant(fallback, leaf), derived: true }, type, source);
  if (written && force(written).kind !== 'unknown') return assume(written, source);
  // As from `os.Getenv`. Beside a file, it may be in one that is out of sight.
  return variable && ofFiles.length === 0 && type === 'string' ? variable.value : unknown();
}

function structOf(run: Run, owner: TypeDecl, field: Field): TypeDecl | undefined {
  const object = objectOf(typed(unknown(), field.type, scopeAt(run, owner)));
  return object.kind === 'instance' && object.type.kind === 'class'
    ? object.type
    : owner.types.find(({ name }) => name === field.name);
}

/** `written` has what the struct held before it was decoded. */
const fieldsAt = (run: Run, type: TypeDecl, { decodings, path }: Place, written: (Value | undefined)[]): Value[] =>
  type.fields.map((field, i) =>
    defer(() => {
      const [place, own, struct] = [{ decodings, path: [...path, field] }, written[i], structOf(run, type, field)];
      if (!struct) return leafAt(run, place, field, own);
      const before = own && definite(own);
      const held = struct.fields.map(({ name }) =>
        before?.kind === 'instance' ? defer(() => readField(run, before, name)) : undefined,
      );
      const made = dataInstance(run, struct, {});
      for (const [j, value] of fieldsAt(run, struct, place, held).entries())
        made.fields.set(struct.fields[j]?.name ?? '', { value, born: 0 });
      return made;
    }),
  );

const decodingsOf = (run: Run, type: TypeDecl): Decoding[] =>
  mayBeSettings(type) ? decodingsIn(run, type).filter((each) => each.type === type) : [];

export const isDecoded = (run: Run, type: TypeDecl): boolean => decodingsOf(run, type).length > 0;

/** Each place that a struct has within those that are decoded. */
const placesOf = perRun((run, wanted: TypeDecl): Place[] => {
  const within = (type: TypeDecl, place: Place): Place[] =>
    type.fields.flatMap((field) => {
      const struct =
        place.path.length < MAX_DEPTH && !place.path.includes(field) ? structOf(run, type, field) : undefined;
      const inner = { ...place, path: [...place.path, field] };
      return struct === wanted ? inner : struct ? within(struct, inner) : [];
    });
  const roots = new Set(decodingsIn(run, wanted).map(({ type }) => type));
  return [...roots].flatMap((root) => within(root, { decodings: decodingsOf(run, root), path: [] }));
});

/** The fields of a struct once it is decoded. One whose making was not seen may be a part of what is. */
export function decodedFields(
  run: Run,
  { type, origin }: Instance,
  written: (Value | undefined)[],
): (Value | undefined)[] {
  const decodings = decodingsOf(run, type);
  const isPart = origin === 'shared' && mayBeSettings(type);
  const [place, ...others] = decodings.length > 0 ? [{ decodings, path: [] }] : isPart ? placesOf(run, type) : [];
  // One struct may be decoded from several keys.
  const isAmbiguous = others.length > 0 || new Set(decodings.map(({ under }) => under)).size > 1;
  return place && !isAmbiguous ? fieldsAt(run, type, place, written) : written;
}
