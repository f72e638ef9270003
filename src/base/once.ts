/** Works out the answer once for each object that is asked about. */
export function oncePer<K extends object, T>(work: (key: K) => T): (key: K) => T {
  const known = new WeakMap<K, T>();
  return (key) => known.get(key) ?? (known.set(key, work(key)).get(key) as T);
}
