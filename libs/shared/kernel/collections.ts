/** What a map or a cache holds under the key. If that is nothing, it is made and kept first. */
export function getOrInsert<Key, Value>(
  store: { get(key: Key): Value | undefined; set(key: Key, value: NoInfer<Value>): unknown },
  key: Key,
  make: () => NoInfer<Value>,
): Value {
  let value = store.get(key);
  if (value === undefined) store.set(key, (value = make()));
  return value;
}

/** As `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** A set, written as words. */
export function setOf(words: string): ReadonlySet<string> {
  return new Set(words.match(/\S+/g));
}

/** The items in order, `size` at a time. */
export function* chunks<Item>(items: readonly Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** Starts a new group at each item that `starts` accepts. It is asked about every item, in order. */
export function splitBefore<Item>(
  items: readonly Item[],
  starts: (item: Item, index: number) => boolean,
): Item[][] {
  const groups: Item[][] = [];
  items.forEach((item, index) => {
    if (starts(item, index) || index === 0) groups.push([]);
    groups.at(-1)?.push(item);
  });
  return groups;
}

/** The result of work that yields between its steps, where nothing else waits for a turn. */
export function finish<Result>(work: Generator<void, Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}
