import { computed, type ReadonlySignal } from '@preact/signals-core';

type Same<V> = (a: V, b: V) => boolean;

/** How many keys of one family are kept although nothing may depend on them any more. */
const RECENT_KEYS = 1024;

export const sameItems = <T>(a: readonly T[], b: readonly T[]): boolean =>
  a === b || (a.length === b.length && a.every((item, index) => item === b[index]));

/**
 * A value that is computed again only when something it read has changed. Where `same` finds the new value equal to
 * the old, the old one is kept, and so is everything computed from it.
 */
export function trackedValue<V>(compute: () => V, same?: Same<V>): () => V {
  const cell = cellOf(compute, same);
  return () => cell.value;
}

/** A `trackedValue` for each key. One is forgotten with its key, or once it is neither recent nor depended on. */
export function tracked<K, V>(compute: (key: K) => V, same?: Same<V>): (key: K) => V {
  const byObject = new WeakMap<object, ReadonlySignal<V>>();
  const byPrimitive = new RecentOrReachable<K, ReadonlySignal<V>>();
  return (key) => {
    const isObject = (typeof key === 'object' && key !== null) || typeof key === 'function';
    let cell = isObject ? byObject.get(key) : byPrimitive.get(key);
    if (!cell) {
      cell = cellOf(() => compute(key), same);
      if (isObject) byObject.set(key, cell);
      else byPrimitive.set(key, cell);
    }
    return cell.value;
  };
}

function cellOf<V>(compute: () => V, same: Same<V> | undefined): ReadonlySignal<V> {
  if (!same) return computed(compute);
  let last: { value: V } | undefined;
  return computed(() => {
    const value = compute();
    if (!last || !same(last.value, value)) last = { value };
    return last.value;
  });
}

/** Typing looks up a new name at each keystroke, so a plain map would grow for as long as the editor is open. */
class RecentOrReachable<K, V extends object> {
  readonly #recent = new Map<K, V>();
  readonly #older = new Map<K, WeakRef<V>>();
  #purgeAt = RECENT_KEYS;

  get(key: K): V | undefined {
    return this.#recent.get(key) ?? this.#older.get(key)?.deref();
  }

  set(key: K, value: V): void {
    if (this.#recent.size >= RECENT_KEYS) this.#age();
    this.#recent.set(key, value);
  }

  #age(): void {
    if (this.#older.size >= this.#purgeAt) {
      for (const [key, reference] of this.#older) if (!reference.deref()) this.#older.delete(key);
      this.#purgeAt = this.#older.size * 2;
    }
    for (const [key, value] of this.#recent) this.#older.set(key, new WeakRef(value));
    this.#recent.clear();
  }
}
