/** A value that is worked out when it is first asked for. */
export function lazily<V>(compute: () => V): () => V {
  let known: { value: V } | undefined;
  return () => (known ??= { value: compute() }).value;
}

/** Memoises a function of an object that never changes, such as one version of a file or a piece of the common form. */
export function perNode<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const cache = new WeakMap<K, V>();
  return (key) => {
    const known = cache.get(key);
    if (known !== undefined || cache.has(key)) return known as V;
    const value = compute(key);
    cache.set(key, value);
    return value;
  };
}

/** Memoises a function of a name. It forgets none, so it suits names that are written in code, for as long as that lasts. */
export function perKey<V extends object>(compute: (key: string) => V): (key: string) => V {
  const cache = new Map<string, V>();
  return (key) => {
    let value = cache.get(key);
    if (!value) cache.set(key, (value = compute(key)));
    return value;
  };
}
