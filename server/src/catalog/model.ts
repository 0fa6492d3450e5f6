import type { WriteModel } from './write-model';

/** The shapes of the catalog's data. The catalog knows libraries; it holds no logic about code. */

/**
 * Calls are matched by resolved name. A value descends from a type (a qualified class, an annotation on a declared
 * client, or an npm module) along a path of members and calls: `new Pool().query` is `pg`, path `Pool`, method `query`.
 */
export interface CallPattern {
  /** A pattern stands for generated types, such as gRPC stubs. */
  types: readonly (string | RegExp)[];
  /** A constructor is called `new`; calling a module or a function value itself is the empty name. */
  methods: readonly string[] | RegExp;
  /** One of these must be on the path. */
  via?: readonly (string | RegExp)[];
  /** None of these may be on the path. */
  notVia?: readonly string[];
}

/** The method that a loop calls on what it iterates. */
export const ITERATE = 'iterate over';

type EffectKind = ('sleep' | 'wait' | 'remote' | 'database' | 'computation') | ('poll' | 'commit' | 'heartbeat');

/** A call that takes time, changes the world or talks to the broker. */
export interface EffectEntry extends CallPattern {
  kind: EffectKind;
  /** How messages name the library or client. */
  library: string;
  /** Returns a promise or future at once, and takes time only for whoever waits on that. */
  async?: true;
  /** Sends a record to Kafka. */
  sends?: true;
  /** The argument, as written, that is told how a send ended: a callback or a channel. */
  reportsTo?: number;
  /** Awaiting the call only queues its work, and gives the future of that. */
  queuesFirst?: true;
  /** Its leading parameters, where arguments may be given by name. */
  parameters?: readonly string[];
  /** What a poll gives, where code may ask each record whether it is null or an error: one, a list, or a list a partition. */
  gives?: 'record' | 'records' | 'partitions';
  /** Stops an event loop while it runs, if it runs on one. */
  blocksLoop?: true;
  /** For a sleep, the argument that gives its length, and that argument's unit if it is not milliseconds. */
  duration?: { argument: number; unitMs?: number };
  timeout?: TimeoutModel;
  write?: WriteModel;
}

export interface TimeoutModel {
  /** Methods and option keys that bound the wait for an answer, wherever the client or request is built. */
  setters?: readonly string[];
  /** A setter that is given null lifts the limit, and does not leave the default. */
  nullLifts?: true;
  /** The unit of a bare number given to a setter, if not milliseconds. */
  unitMs?: number;
  /** The call's own argument that is a timeout. Named arguments need no mention: they are options. */
  argument?: number;
  /** The call's own arguments that may hold a timeout: an options object or a request. Negative counts from the end. */
  options?: readonly number[];
  /** The call's own argument that is taken to be a URL, unless it is seen to be an options object or a request. */
  address?: number;
  /**
   * Methods whose arguments may bring a timeout with them, so that an unresolved one leaves the timeout unknown.
   * `post:2` starts at the third argument.
   */
  carriers?: readonly string[];
  /** The call waits for whatever it is given, and is judged only where that descends from this type. */
  origin?: string;
  /** Methods given code to run around each request. Most such code logs or signs; some sets a timeout. */
  interceptors?: readonly string[];
  /** Addresses that name no server, where a call that built the client was given one. */
  localAddresses?: RegExp;
  /** Methods that ask whether the wait is over, so that code which calls one is taken not to wait. */
  probes?: readonly string[];
  /** A future that is declared to give one of these types fails by itself in time, whoever made it. */
  boundedResults?: readonly string[];
  /** Several calls on one object wait for the same answer, so only the first is judged. */
  firstCallOnly?: true;
  /** A timeout belongs to the call alone, so it does not matter that the client's construction is unseen. */
  perCall?: true;
  /** Builders that the framework injects with no timeout of their own. */
  blankTypes?: readonly string[];
  /** Spring keys that set it; `{name}` is a declared client's name. Bare numbers are milliseconds. */
  settings?: readonly string[];
  /** Text whose presence in the service shows that a timeout may be set for all clients at once. */
  globalHints?: readonly string[];
  /** Text without which the client is built outside the repository, so that its timeout is unknown. */
  builtBy?: readonly string[];
  /** The same as `globalHints`, for a client whose construction is unseen or the framework's. */
  unseenHints?: readonly string[];
  /** What the library does when nothing is set. Absent: it waits for ever. */
  defaultMs?: number | 'bounded';
  /** Defaults that hold instead. The first that applies is taken. */
  variants?: readonly TimeoutVariant[];
  /** Ways to add a timeout; the first that applies is offered. */
  fixes?: readonly CodeRecipe[];
}

/** A default that depends on the transport beneath a client. All the conditions that it states must hold. */
export interface TimeoutVariant {
  /** One of these is built into the client. */
  types?: readonly string[];
  /** One of these is in the manifest. */
  libraries?: readonly string[];
  since?: readonly [library: string, version: string];
  before?: readonly [library: string, version: string];
  /** Absent: it waits for ever. */
  defaultMs?: number | 'bounded';
}

/**
 * An edit, as data. In its text `{ms}` and `{seconds}` stand for the timeout, `{key}` for a business key's
 * expression, `{operation}` for a name of the call, and `{variable}` for the variable that takes the call's result.
 */
export interface CodeRecipe {
  /** The call to edit: the effect's own, or the one of this name (`new` for a constructor) that built its client. */
  at?: string;
  /** It applies only to a call with this many arguments. */
  arguments?: number;
  /** It applies only where one of these types is the edited call's. */
  types?: readonly string[];
  /** It applies only from, or only before, this version of a library. */
  since?: readonly [library: string, version: string];
  before?: readonly [library: string, version: string];
  /** It applies only where this checked exception is already caught or declared. */
  throws?: string;
  edit:
    | { argument: string }
    | { option: string; position: number }
    | { named: string; value: string }
    | { property: string; value: string }
    /** What is called on, where it is written as one of `of`. */
    | { receiver: string; of: readonly string[] }
    | { chainBefore: string }
    | { chainAfter: string }
    | { statementAfter: string }
    | { setting: readonly string[]; value: string };
  imports?: readonly string[];
  /** Lines of a member that the edit needs in its class. */
  member?: readonly string[];
}

/** A call that runs a function given to it. */
export interface CallbackEntry extends CallPattern {
  /** `decorates` returns a function that runs it. */
  runs: 'elsewhere' | 'here' | 'decorates';
  /** The type of the future or promise that it returns for work run elsewhere, if it returns one. */
  future?: string;
  /** The function is given the `rest` of the call's arguments, or the tuple that follows it or is named `args`. */
  forwards?: 'rest' | 'args';
  /** It runs again and again. */
  repeats?: true;
  /** It runs inside a database transaction. */
  transaction?: true;
  /** The function's first parameter is the receiver, as a transaction's client is. */
  passesReceiver?: true;
  retry?: RetryModel;
}

/** Names are setters, option keys, annotation elements or (after `settingsPrefix`) Spring keys. */
export interface RetryModel {
  attempts: readonly string[];
  /** Names that count the retries, not the attempts. */
  retries?: readonly string[];
  delay: readonly string[];
  multiplier: readonly string[];
  maxDelay: readonly string[];
  defaults: { attempts: number; delayMs: number; multiplier: number; maxDelayMs?: number };
  /** `{name}` is the annotation's `name`. */
  settingsPrefixes?: readonly string[];
}

/** What an annotation on a method, or its class, does to calls that come through the framework's proxy. */
export interface AnnotationEntry {
  /** It does nothing in an application whose start, the word `in`, can be seen, and that has none of the words `by`. */
  enabled?: { in: string; by: readonly string[] };
  types: readonly string[];
  runs?: 'elsewhere';
  transaction?: true;
  retry?: RetryModel;
}

/** A call that takes no time, but steers a consumer or its work. */
export interface SignalEntry<Name extends string> extends CallPattern {
  signal: Name;
}
