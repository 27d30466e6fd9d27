import { getOrInsert } from '#libs/shared/kernel';

interface Store<Value> {
  get(key: string): Value | undefined;
  set(key: string, value: Value): unknown;
}

/** Callers who wait for one value share its making, and later ones find it in the store. A failure is not kept. */
export class SharedWork<Value> {
  private readonly making = new Map<string, Promise<Value>>();

  constructor(private readonly made: Store<Value>) {}

  async get(key: string, make: () => Promise<Value>): Promise<Value> {
    const keep = async () => {
      const value = await make();
      this.made.set(key, value);
      return value;
    };
    return (
      this.made.get(key) ?? getOrInsert(this.making, key, () => keep().finally(() => this.making.delete(key)))
    );
  }
}
