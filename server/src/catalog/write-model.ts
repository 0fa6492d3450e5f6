import type { CodeRecipe } from './model';

/** What a call changes. A database call without a model is a read. */
export type WriteModel = SqlModel | RowModel | TrackedModel | IncrementModel | ClaimModel | RemoteModel;

/** SQL text, in an argument of this call or of the one that prepared it, an annotation or a mapper file. */
export interface SqlModel {
  kind: 'sql';
  preparedBy?: readonly string[];
  /** Its parameters may be written `%s` and `%(name)s`. */
  percent?: true;
}

/** A row or document given as a value. Its table is named by the value's class, or else by the call and its receiver. */
export interface RowModel {
  kind: 'row';
  /** Under a key that is taken, `insert` fails and `save` overwrites. `update` never adds a row. */
  mode: 'insert' | 'save' | 'update';
  /** The option that holds the data. */
  under?: string;
  /** The data was given to the calls that led to this one, as in `new Order(data).save()`. */
  builtUp?: true;
  idFields?: readonly string[];
  /** Options and chained calls that make it skip or overwrite a row that is there. */
  guards?: readonly string[];
}

/** It saves the rows that were added to its context before, as EF Core does. */
interface TrackedModel {
  kind: 'tracked';
}

/** An increment; with `operators`, only where the arguments hold one of those keys or calls. */
export interface IncrementModel {
  kind: 'increment';
  operators?: readonly string[];
}

/** A change that is harmless twice. Its result, such as a count of rows, may tell the first time from the second. */
interface ClaimModel {
  kind: 'claim';
}

/** A payment, or a message to a person. */
export interface RemoteModel {
  kind: 'payment' | 'message';
  /** The methods and options that pass an idempotency key. */
  keys?: readonly string[];
  /** The first argument that may hold the key. */
  keyCarrier?: number;
  /** The last, where others follow. */
  lastCarrier?: number;
  /** The argument that is itself the key. */
  keyArgument?: number;
  /** A `true` beside the message asks only whether it is valid. */
  dryRuns?: true;
  /** Where one method does many things, the command or endpoint that its request must name. */
  only?: RegExp;
  fixes?: readonly CodeRecipe[];
}
