import { unitOfTime } from '../../catalog';
import { CREDENTIALS } from '../../catalog/transports';
import { simpleName } from '../../text/names';
import { entriesOf } from '../builtins/maps';
import { isNamed } from '../interpreter/arguments';
import { definite } from '../marks';
import type { Duration } from '../steps';
import {
  constantOf,
  force,
  isNull,
  type Known,
  type Library,
  type LibraryCall,
  type MapValue,
  numberOf,
  type Value,
} from '../values';

const MAX_DEPTH = 12;

/** The argument at which a method's entry in a list such as `['create', 'post:2']` starts, if it has one. */
export function positionIn(names: readonly string[], method: string): number | undefined {
  const match = names.find((each) => each === method || each.startsWith(`${method}:`));
  return match === undefined ? undefined : Number(match.slice(method.length + 1));
}

/** All that was done to build a library's object: the calls on the way to it, and the options that they were given. */
export class Construction {
  /** Nearest to the use first. */
  readonly calls: LibraryCall[] = [];
  /** Objects whose own construction is unseen. */
  readonly roots: Library[] = [];
  /** The object itself, and each library's object that went into it. */
  readonly parts: Library[] = [];
  /** Something that could hold a setting could not be resolved. */
  unresolved = false;
  readonly #settings: { name: string; args: Value[] }[] = [];
  readonly #seen = new Set<Value | LibraryCall>();

  /**
   * `carries` says of a method whether its argument at some position may hold settings. `nests` says whether
   * settings may also lie in the objects inside an options object.
   */
  constructor(
    private readonly carries: (method: string, position: number) => boolean,
    private readonly nests = true,
  ) {}

  /** The arguments of the nearest call or option by one of these names. `name:1` starts at the second argument. */
  find(names: readonly string[], takesNull = false): Value[] | undefined {
    for (const { name, args } of this.#settings) {
      const position = positionIn(names, name);
      if (position !== undefined && args.length > 0 && (takesNull || !args.some(isNullForGood)))
        return args.slice(position);
    }
    return undefined;
  }

  has(type: string): boolean {
    return this.calls.some((call) => call.receiver.routes.some((route) => route.type === type));
  }

  add(value: Value | undefined, depth = 0): this {
    const known = value && definite(value);
    if (!known || this.#seen.has(known) || depth > MAX_DEPTH) return this;
    this.#seen.add(known);
    switch (known.kind) {
      case 'library':
        this.#addLibrary(known, depth);
        break;
      case 'map':
        this.#addOptions(known, depth);
        break;
      case 'constant':
      case 'text':
      case 'list':
        break;
      case 'instance':
        this.unresolved ||= !known.type.supertypes.some(({ name }) => CREDENTIALS.includes(simpleName(name)));
        break;
      default:
        this.unresolved = true;
    }
    return this;
  }

  #addOptions(options: MapValue, depth: number): void {
    this.unresolved ||= options.openedAt !== undefined;
    const entries = entriesOf(options);
    for (const [name, entry] of entries) this.#settings.push({ name, args: [entry] });
    if (!this.nests) return;
    for (const [, entry] of entries) if (force(entry).kind === 'map') this.add(entry, depth + 1);
  }

  #addLibrary(value: Library, depth: number): void {
    this.parts.push(value);
    for (let link: Library | undefined = value; link; link = link.parent) {
      for (const use of link.uses.toReversed()) this.#addChange(use, depth);
      if (link.madeBy) this.#addCall(link.madeBy, depth);
      if (link.opaque) this.roots.push(link);
    }
  }

  #addChange(use: LibraryCall, depth: number): void {
    const changes = use.discarded ?? /^set[A-Z]/.test(use.name);
    if (changes) this.#addCall(use, depth);
    // A getter hands out a part, which may be changed later.
    if (!changes && !/^get[A-Z]/.test(use.name)) return;
    for (const next of use.result?.uses ?? []) this.#addChange(next, depth);
  }

  #addCall(call: LibraryCall, depth: number): void {
    if (this.#seen.has(call)) return;
    this.#seen.add(call);
    this.calls.push(call);
    const [route] = call.receiver.routes;
    this.#settings.push({
      name: call.name === 'new' && route ? simpleName(route.path.at(-1) ?? route.type) : call.name,
      args: call.args,
    });
    for (const [position, arg] of call.args.entries()) {
      if (!this.carries(call.name, position) && !isNamed(arg)) continue;
      // Where types are declared, a value without one is a string or a number.
      if (arg.kind !== 'unknown' || arg.type || !call.scope.language.classScoped) this.add(arg, depth + 1);
    }
  }
}

const isNullForGood = (value: Value): boolean => {
  const known = force(value);
  return isNull(known) && !(known.kind === 'constant' && known.assumed);
};

/** The phases of a request whose limits, in an options object, bound the wait for an answer. */
const ANSWER_PHASES = ['request', 'response', 'socket', 'total', 'timeout', 'read'];

/** The milliseconds in a constant such as `TimeUnit.SECONDS`. */
const unitNamedBy = (value: Known | undefined): number | undefined =>
  value?.kind === 'library' ? unitOfTime(value.routes[0]?.path.at(-1) ?? '') : undefined;

function isUnseenUnit(value: Known | undefined): boolean {
  if (value?.kind === 'unknown') return value.type !== undefined;
  return value?.kind === 'library' && value.opaque === true && value.routes.some(({ type }) => type.endsWith('Unit'));
}

/** A length of time given as a duration, as a number with a unit beside it, or as a number of `unitMs`. */
export function durationOf([amount, unit]: readonly Value[], unitMs = 1, receiver?: Library): Duration | undefined {
  const given = amount && definite(amount);
  if (given?.kind === 'library' && given.madeBy) {
    // `AbortSignal.timeout(5000)`, `Timeout.ofSeconds(5)`
    return durationOf(given.madeBy.args, unitOfTime(given.madeBy.name.replace(/^of/, '')) ?? unitMs);
  }
  // Limits to connect and to read.
  if (given?.kind === 'list') return given.extent === 'exact' ? durationOf(given.items.slice(-1), unitMs) : undefined;
  if (given?.kind === 'map') {
    const phase = entriesOf(given).find(([name]) => ANSWER_PHASES.includes(name));
    return phase && durationOf([phase[1]], unitMs);
  }
  const [known, count] = [constantOf(given), numberOf(given)];
  if (!known || count === undefined) return undefined;
  const { site, assumed } = known;
  if (known.duration) return { ms: count, site, assumed };
  const units = [unit && definite(unit), receiver];
  const named = units.map(unitNamedBy).find((each) => each);
  return !named && units.some(isUnseenUnit) ? undefined : { ms: count * (named ?? unitMs), site, assumed };
}
