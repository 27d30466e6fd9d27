import { SkillCache, ViewCache } from './caches.js';

const skill = (key: string, digest = 'd1') => ({ key, revision: { digest } }) as never;

function countingCache() {
  const made: string[] = [];
  async function* makeEach(orgId, [{ key }]) {
    made.push(`${orgId}/${key}`);
    if (key === 'broken') throw new Error('Out of reach.');
    yield {};
  }
  return { made, cache: new SkillCache({ maxBytes: 25_000, bytesOf: () => 10_000, makeEach }) };
}

it('makes one value for each org, name and digest, however many wait', async () => {
  const { made, cache } = countingCache();
  await Promise.all([cache.get('o1', skill('a')), cache.get('o1', skill('a'))]);
  await cache.get('o1', skill('a'));
  await cache.get('o2', skill('a'));
  await cache.get('o1', skill('a', 'd2'));
  expect(made).toEqual(['o1/a', 'o2/a', 'o1/a']);
});

it('forgets the least used value when it is full, and keeps no failure', async () => {
  const { made, cache } = countingCache();
  for (const key of ['a', 'b', 'c', 'b', 'a', 'broken', 'broken'])
    await cache.get('o', skill(key)).catch(() => null);
  expect(made).toEqual(['o/a', 'o/b', 'o/c', 'o/a', 'o/broken', 'o/broken']);
});

it('shares a build between views that give the same, and repeats one that failed', async () => {
  const cache = new ViewCache<number[]>({ maxBytes: 10_000, bytesOf: () => 0 });
  const viewOf = (...served: object[]) =>
    ({ served, loose: served, plugins: [], allPlugins: [], pluginsOf: new Map() }) as never;
  const [a, b] = [skill('a'), skill('b')];
  await expect(cache.get('o', viewOf(a), () => Promise.reject(new Error('Out of reach.')))).rejects.toThrow();
  const views = [viewOf(a), viewOf(a), viewOf(a, b), viewOf(skill('a', 'd2'))];
  const built = await Promise.all(views.map((view, at) => cache.get('o', view, async () => [at])));
  expect(built.flat()).toEqual([0, 0, 2, 3]);
});

describe('values that are made in bulk', () => {
  function bulkCache() {
    const reads: string[] = [];
    async function* makeEach(_orgId, skills) {
      reads.push(skills.map(({ key }) => key).join(' '));
      for (const { key } of skills) {
        if (key === 'broken') throw new Error('Out of reach.');
        yield { key };
      }
    }
    const cache = new SkillCache<{ key: string }>({ maxBytes: 1e6, bytesOf: () => 0, makeEach });
    const keysOf = async (keys: string) =>
      (
        await cache.all(
          'o',
          keys.split(' ').map((key) => skill(key)),
        )
      )
        .map(({ key }) => key)
        .join(' ');
    return { reads, cache, keysOf };
  }

  it('come from one read of what is missing, which overlapping views share', async () => {
    const { reads, keysOf } = bulkCache();
    await keysOf('b');
    expect(await Promise.all([keysOf('a b c d'), keysOf('d a e f')])).toEqual(['a b c d', 'd a e f']);
    expect(reads).toEqual(['b', 'a c d', 'e f']);
  });

  it("do not fail with another caller's skill", async () => {
    const { keysOf } = bulkCache();
    const [first, second] = await Promise.allSettled([keysOf('broken a'), keysOf('a')]);
    expect([first.status, second]).toEqual(['rejected', { status: 'fulfilled', value: 'a' }]);
  });

  it('do not wait for a caller that has stopped reading', async () => {
    const { reads, cache, keysOf } = bulkCache();
    const many = Array.from({ length: 100 }, (_, number) => skill(`s${number}`));
    await cache.inBatches('o', many).next();
    expect(await keysOf('s99')).toBe('s99');
    expect(reads).toHaveLength(1);
  });
});
