import { OrgCache, SharedWork, timeSlices, type CacheSize } from '#libs/infra/platform';
import { fingerprintOf, SKILLS_PER_FETCH, type ServedView, type Skill } from '#libs/library/skills';

const VALUES_PER_BATCH = 16;

interface SkillCacheOptions<Value, Item> extends CacheSize<Value> {
  /** Whatever else the value follows from. */
  variantOf?: (skill: Item) => string;
  /** A value for each skill, in order, from one bulk read such as `ServedSkills.filesOfEach`. */
  makeEach: (orgId: string, skills: readonly Item[]) => AsyncIterable<Value>;
}

/** The values that one bulk read makes. Whoever waits for one drives it on, so a slow client holds up nobody. */
interface Making<Value> {
  /** The keys that are still to come, in order. */
  keys: Set<string>;
  values: AsyncIterator<Value>;
  step?: Promise<[string, Value]>;
}

/** Keeps what follows from a skill's delivered files alone. */
export class SkillCache<Value extends object, Item extends Skill = Skill> {
  private readonly made: OrgCache<Value>;
  private readonly makings = new Map<string, Making<Value>>();

  constructor(private readonly options: SkillCacheOptions<Value, Item>) {
    this.made = new OrgCache(options);
  }

  /** Only if it is made already. */
  peek(orgId: string, skill: Item): Value | undefined {
    return this.made.get(this.keyOf(orgId, skill));
  }

  async get(orgId: string, skill: Item): Promise<Value> {
    const key = this.keyOf(orgId, skill);
    return this.made.get(key) ?? this.obtain(key, () => this.start(orgId, [skill]));
  }

  /** In order, a few at a time. Other requests get their turn in between, even when all is cached. */
  async *inBatches(orgId: string, skills: readonly Item[]): AsyncGenerator<Value[]> {
    const giveWay = timeSlices();
    let own: Making<Value> | undefined;
    let batch: Value[] = [];
    try {
      for (const [at, skill] of skills.entries()) {
        const key = this.keyOf(orgId, skill);
        const start = () => {
          this.abandon(own);
          return (own = this.start(orgId, skills.slice(at)));
        };
        batch.push(this.made.get(key) ?? (await this.obtain(key, start)));
        if (batch.length < VALUES_PER_BATCH && at < skills.length - 1) continue;
        yield batch;
        batch = [];
        await giveWay();
      }
    } finally {
      this.abandon(own);
    }
  }

  async all(orgId: string, skills: readonly Item[]): Promise<Value[]> {
    const values: Value[] = [];
    for await (const batch of this.inBatches(orgId, skills)) values.push(...batch);
    return values;
  }

  private keyOf(orgId: string, skill: Item): string {
    return `${orgId}/${skill.key}/${skill.revision.digest}/${this.options.variantOf?.(skill) ?? ''}`;
  }

  private async obtain(key: string, start: () => Making<Value>): Promise<Value> {
    const joined = this.makings.get(key);
    if (!joined) return this.drive(start(), key);
    // Another's read may have failed on a skill that this caller does not need, and may not hear of.
    return this.drive(joined, key).catch(() => this.drive(start(), key));
  }

  private async drive(making: Making<Value>, key: string): Promise<Value> {
    for (;;) {
      const [madeKey, value] = await (making.step ??= this.step(making));
      if (madeKey === key) return value;
    }
  }

  private async step(making: Making<Value>): Promise<[string, Value]> {
    const [key] = making.keys;
    try {
      const next = await making.values.next();
      if (next.done || key === undefined) throw new Error('A bulk read gave fewer values than skills.');
      this.made.set(key, next.value);
      making.keys.delete(key);
      if (this.makings.get(key) === making) this.makings.delete(key);
      making.step = undefined;
      return [key, next.value];
    } catch (error) {
      this.abandon(making);
      throw error;
    }
  }

  /** For the first skill, and for the next that nobody has made or is making. */
  private start(orgId: string, skills: readonly Item[]): Making<Value> {
    const missing = new Map<string, Item>();
    for (const skill of skills) {
      const key = this.keyOf(orgId, skill);
      if (missing.size === 0 || !(this.makings.has(key) || this.made.get(key))) missing.set(key, skill);
      if (missing.size === SKILLS_PER_FETCH) break;
    }
    const making = { keys: new Set(missing.keys()), values: this.valuesOf(orgId, [...missing.values()]) };
    for (const key of making.keys) this.makings.set(key, making);
    return making;
  }

  private async *valuesOf(orgId: string, skills: Item[]): AsyncGenerator<Value> {
    yield* this.options.makeEach(orgId, skills);
  }

  /** Those who have joined it go on. Once they are done, nothing holds what it has read. */
  private abandon(making: Making<Value> | undefined): void {
    for (const key of making?.keys ?? []) if (this.makings.get(key) === making) this.makings.delete(key);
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
