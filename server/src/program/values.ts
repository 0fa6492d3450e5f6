import type { Route } from '../catalog';
import type { Edit } from '../text/edit';
import type { Site } from '../text/source';
import type { CallExpr, ExprOf, FunctionDecl, Literal, TypeDecl, TypeRef } from './form';
import type { Cell } from './interpreter/heap';
import type { Scope } from './interpreter/scope';
import type { Step } from './steps';

export type Value =
  | (Constant | Text | Unknown | Choice | Deferred)
  | (MapValue | ListValue | Pending)
  | (Instance | TypeValue | ModuleValue | FunctionValue | Native | Library);

/** What is known of a value whose content is not. */
export interface Marks {
  /** It comes from the record, so a redelivery gives it again. */
  record?: true;
  /** It differs at each delivery: a random id, the time. */
  fresh?: true;
  /** It answers a look-up in a store, and is true where the thing is there, is not there, or has some state. */
  lookup?: 'found' | 'absent' | 'state';
}

export interface Constant {
  kind: 'constant';
  /** A duration is its milliseconds. */
  value: Literal;
  /** Where it was written. */
  site: Site;
  /** The name by which it was last read, where that is a constant's or a variable's. */
  readAs?: ExprOf<'name' | 'member'>;
  /** The site is bare text, in a config file or inside a string, not an expression. */
  bare?: true;
  /** Writing another value over the site would not do what it seems to. */
  derived?: true;
  duration?: true;
  /** What could override it, such as an environment variable. */
  assumed?: string;
}

/** A string of which only some parts are known. */
export interface Text {
  kind: 'text';
  parts: Value[];
}

/** A type as written, with the scope that gives it meaning. It is resolved, and its file parsed, only if it is used. */
export interface TypeUse {
  ref: TypeRef;
  scope: Scope;
}

export interface Unknown {
  kind: 'unknown';
  marks: Marks;
  type?: TypeUse;
  /** The names by which it was injected, which choose among implementations. */
  qualifiers?: string[];
  /** It is the number of records in the poll, or says that there is one more. */
  countsRecords?: true;
  /** It is the one record that a poll gave. A poll is taken to be full, so it is neither null nor an error. */
  polled?: true;
  /** A framework gave it, and never gives null. */
  present?: true;
  /** It was read from this member of a stored thing, and `stepped` if something was then added to it. */
  stored?: { name: string; stepped?: true };
  /** It is a record as its client gives it, not something made from one. */
  isRecord?: true;
  part?: RecordPart;
  /** The object that stands for it, once a member has been used. */
  standIn?: Value;
}

/** It is the offset, topic or partition of a record. */
export interface RecordPart {
  name: 'offset' | 'topic' | 'partition';
  /** Where it was read. */
  site: Site;
  /** It was read from a record as its client gives it. */
  certain?: true;
  /** What has been added to it. */
  plus: number;
  /** It has been converted to a number. */
  numeric?: true;
  /** Where something was added to it before any such conversion. */
  rawSum?: Site;
  /** It is the greatest of several values, or the one that some other choice picked. */
  among?: 'highest' | 'others';
}

export interface Choice {
  kind: 'choice';
  options: Value[];
}

/** A value worked out only if it is needed, so that files that no consumer uses are never parsed. */
export interface Deferred {
  kind: 'deferred';
  compute: () => Value;
  value?: Known;
}

export type Known = Exclude<Value, Deferred>;

export interface MapValue {
  kind: 'map';
  born: number;
  site: Site;
  entries: Map<string, Cell>;
  /** Values under keys that are not known. */
  others: Value[];
  /** It is one entry of another map, with its key and value under the names that read them. */
  pair?: true;
  /** It is the named arguments of a call. */
  named?: true;
  /** Answers for keys that it lacks, as the environment does. */
  missing?: (key: string, site: Site) => Value;
  /** Where entries that cannot be seen came in. */
  openedAt?: Site;
  /** The last call that put an entry, whatever happened; a new entry can follow it. */
  lastPut?: CallExpr;
  /** Names the config that feeds it, which other maps may share. */
  holder?: string;
  /** Adds a key to the config file that feeds it. */
  configure?: (key: string, value: string) => Edit[] | undefined;
}

export interface ListValue {
  kind: 'list';
  /** All the items if the extent is exact; otherwise samples. */
  items: Value[];
  /** `records` has one item for each record of the poll; `partitions` one for each partition. */
  extent: 'exact' | 'unknown' | 'records' | 'some-records' | 'partitions';
  /** It is an `Optional` around its one item. */
  optional?: true;
}

/** A promise or future. */
export interface Pending {
  kind: 'pending';
  work: Step[];
  result: Value;
  /** How many waits had happened when it began: if there are more by the time it is awaited, it overlapped them. */
  waitsBefore: number;
  /** It has been waited for already. */
  settled?: true;
  /** Its work is the project's code, on another thread. */
  threaded?: boolean;
  /** It fails by itself after this long: an amount, and perhaps a unit. */
  limit?: Value[];
  /** Its library type, if not the usual one. */
  type?: string;
}

export interface Instance {
  kind: 'instance';
  born: number;
  type: TypeDecl;
  fields: Map<string, Cell>;
  /** The scope around an inner, local or anonymous class. */
  outer?: Scope;
  /** `made` by code that was followed; `shared` if it is a long-lived object found by type; `data` from outside. */
  origin: 'made' | 'shared' | 'data';
  marks: Marks;
  /** Runs its constructor, the first time that a field is needed. */
  construct?: () => void;
  /** The part of it that a library class provides. */
  base?: Library;
}

export interface TypeValue {
  kind: 'type';
  type: TypeDecl;
  outer?: Scope;
}

export interface ModuleValue {
  kind: 'module';
  scope: Scope;
}

export interface FunctionValue {
  kind: 'function';
  fn: FunctionDecl;
  outer?: Scope;
  self?: Value;
  /** Of a generator: the arguments that it was called with, and once it runs, what takes its items. */
  suspended?: Value[];
  yields?: Value;
  /** Its decorators have been applied already. */
  bare?: true;
}

/** A function that Pollwise models itself. */
export interface Native {
  kind: 'native';
  call: (args: Value[], at: CallSite) => Value;
}

export interface CallSite {
  /** A `CallExpr`, unless the call is implied. */
  site: Site | CallExpr;
  scope: Scope;
}

/** Something of a library's, known by how it was reached and what was done to it. */
export interface Library {
  kind: 'library';
  routes: Route[];
  parent?: Library;
  /** The call that returned it. */
  madeBy?: LibraryCall;
  uses: LibraryCall[];
  /** An object whose construction is unseen, as opposed to a class or module itself. */
  opaque?: true;
  marks: Marks;
  declared?: TypeUse;
  /** The project's type that extends it, or that it implements from a declaration. */
  owner?: TypeDecl;
}

export interface LibraryCall extends CallSite {
  receiver: Library;
  name: string;
  args: Known[];
  result?: Library;
  /** Its result was dropped, so it was made to change the receiver. */
  discarded?: true;
  /** The project's declaration of a method that the library implements. */
  declaration?: FunctionDecl;
}

export const unknown = (marks: Marks = {}): Unknown => ({ kind: 'unknown', marks });

export const record = (): Unknown => ({ ...unknown({ record: true }), isRecord: true });

export const constant = (value: Literal, site: Site): Constant => ({ kind: 'constant', value, site });

export const defer = (compute: () => Value): Deferred => ({ kind: 'deferred', compute });

export const native = (call: Native['call']): Native => ({ kind: 'native', call });

export const list = (items: Value[], extent: ListValue['extent'] = 'exact'): ListValue => ({
  kind: 'list',
  items,
  extent,
});

const NO_PATH: string[] = [];

export const library = (...types: string[]): Library => ({
  kind: 'library',
  routes: types.map((type) => ({ type, path: NO_PATH })),
  uses: [],
  marks: {},
});

export function force(value: Value): Known {
  if (value.kind !== 'deferred') return value;
  if (!value.value) {
    value.value = unknown(); // What a cycle sees.
    value.value = force(value.compute());
  }
  return value.value;
}

export function constantOf(value: Value | undefined): Constant | undefined {
  const known = value && force(value);
  return known?.kind === 'constant' && known.value !== null ? known : undefined;
}

export function stringOf(value: Value | undefined): string | undefined {
  const known = constantOf(value);
  return known && String(known.value);
}

export function numberOf(value: Value | undefined): number | undefined {
  const text = stringOf(value)?.trim();
  return text && Number.isFinite(Number(text)) ? Number(text) : undefined;
}

export const isNull = (value: Value | undefined): boolean => value?.kind === 'constant' && value.value === null;

export const isCallable = (value: Value): boolean => value.kind === 'function' || value.kind === 'native';

export function assume<V extends Value>(value: V, reason: string | undefined): V {
  if (!reason) return value;
  if (value.kind === 'deferred') return defer(() => assume(force(value), reason)) as V;
  return value.kind === 'constant' && !value.assumed ? { ...value, assumed: reason } : value;
}

/** The expression of a call, where the source spells it out. */
export const writtenCall = (site: Site | CallExpr): CallExpr | undefined => ('argsSite' in site ? site : undefined);
