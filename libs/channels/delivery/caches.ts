import { setImmediate as nextTurn } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { chunks, getOrInsert } from '#libs/shared/kernel';
import { deliveredName, fingerprintOf, type ServedView, type Skill } from '#libs/library/skills';

/** What one entry costs beyond its content: its key, and the objects around it. */
const OVERHEAD_BYTES = 500;
const SKILLS_AT_ONCE = 16;

interface CacheSize<Value> {
  maxBytes: number;
  bytesOf: (value: Value) => number;
}

/** Callers who wait for one value share its making. A failure is not kept. */
export class SharedWork<Value extends object> {
  private readonly made: LRUCache<string, Value>;
  private readonly making = new Map<string, Promise<Value>>();

  constructor({ maxBytes, bytesOf }: CacheSize<Value>) {
    this.made = new LRUCache({
      maxSize: maxBytes,
      // A value that alone fills the cache is still kept; making it for each request would cost more.
      sizeCalculation: (value) => Math.min(bytesOf(value) + OVERHEAD_BYTES, maxBytes),
    });
  }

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

interface SkillCacheOptions<Value, Item> extends CacheSize<Value> {
  /** Whatever else the value follows from. */
  variantOf?: (skill: Item) => string;
  make: (orgId: string, skill: Item) => Promise<Value>;
}

/** Keeps what follows from a skill's delivered files alone. */
export class SkillCache<Value extends object, Item extends Skill = Skill> {
  private readonly made: SharedWork<Value>;

  constructor(private readonly options: SkillCacheOptions<Value, Item>) {
    this.made = new SharedWork(options);
  }

  get(orgId: string, skill: Item): Promise<Value> {
    const key = `${orgId}/${deliveredName(skill)}/${skill.revision.digest}/${this.options.variantOf?.(skill) ?? ''}`;
    return this.made.get(key, () => this.options.make(orgId, skill));
  }

  /** In order, a few at a time. Other requests get their turn in between, even when all is cached. */
  async *inBatches(orgId: string, skills: readonly Item[]): AsyncGenerator<Value[]> {
    for (const some of chunks(skills, SKILLS_AT_ONCE)) {
      yield Promise.all(some.map((skill) => this.get(orgId, skill)));
      await nextTurn();
    }
  }
}

/**
 * Keeps what follows from a view, by what the view gives. Teams that are served the same share a value, and a
 * change to a skill costs only those who are served it.
 */
export class ViewCache<Value extends object> {
  private readonly made: SharedWork<Value>;

  constructor(options: CacheSize<Value>) {
    this.made = new SharedWork(options);
  }

  get(orgId: string, view: ServedView, make: () => Promise<Value>): Promise<Value> {
    return this.made.get(`${orgId}/${fingerprintOf(view)}`, make);
  }
}
