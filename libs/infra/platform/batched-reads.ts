import { chunks, getOrInsert } from '#libs/shared/kernel';

interface Batching<Key, Value> {
  /** Keys with one id are read once, and their callers share the value. */
  idOf: (key: Key) => string;
  maxKeys: number;
  /** Gives one value for each key, in order. */
  read: (orgId: string, keys: Key[]) => Promise<Value[]>;
}

interface Asked<Key, Value> {
  key: Key;
  waiting: ((value: Promise<Value>) => void)[];
}

/**
 * Joins the reads that one org asks for in the same tick, as the commands of a batch do. It keeps nothing and waits
 * for nothing: each read begins after it was asked for, so it is as fresh as one of its own would be.
 */
export class BatchedReads<Key, Value> {
  private readonly asked = new Map<string, Map<string, Asked<Key, Value>>>();

  constructor(private readonly batching: Batching<Key, Value>) {}

  load(orgId: string, key: Key): Promise<Value> {
    const batch = getOrInsert(this.asked, orgId, () => {
      // This runs once every promise that can go on has done so.
      queueMicrotask(() => process.nextTick(() => this.send(orgId)));
      return new Map();
    });
    const { waiting } = getOrInsert(batch, this.batching.idOf(key), () => ({ key, waiting: [] }));
    return new Promise((resolve) => waiting.push(resolve));
  }

  private send(orgId: string): void {
    const batch = [...(this.asked.get(orgId)?.values() ?? [])];
    this.asked.delete(orgId);
    for (const some of chunks(batch, this.batching.maxKeys)) {
      const keys = some.map(({ key }) => key);
      const values = this.batching.read(orgId, keys);
      for (const [index, { waiting }] of some.entries()) {
        const value = values.then((all) => all[index] as Value);
        for (const resolve of waiting) resolve(value);
      }
    }
  }
}
