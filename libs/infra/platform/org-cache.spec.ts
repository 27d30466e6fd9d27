import { OrgCache } from './org-cache.js';

function cacheWith(...entries: [key: string, kilobytes: number][]) {
  const cache = new OrgCache<{ size: number }>({ maxBytes: 100_000, bytesOf: ({ size }) => size * 1000 });
  for (const [key, size] of entries) cache.set(key, { size });
  return entries.map(([key]) => key).filter((key) => cache.get(key));
}

it('makes room at the cost of the org that holds most', () => {
  expect(cacheWith(['small/a', 5], ['large/a', 40], ['large/b', 40], ['large/c', 40])).toEqual([
    'small/a',
    'large/b',
    'large/c',
  ]);
  expect(cacheWith(['large/a', 45], ['large/b', 45], ['small/a', 20])).toEqual(['large/b', 'small/a']);
});

it('keeps a value that is too large for it, and with it half of its room for the others', () => {
  expect(cacheWith(['small/a', 40], ['large/a', 500], ['large/b', 500])).toEqual(['small/a', 'large/b']);
});

it('bounds all caches together', () => {
  const size = { maxBytes: 400 << 20, bytesOf: () => 100 << 20 };
  const caches = [new OrgCache(size), new OrgCache(size)];
  const keys = ['org/a', 'org/b', 'org/c'];
  for (const cache of caches) for (const key of keys) cache.set(key, {});
  expect(caches.flatMap((cache) => keys.filter((key) => cache.get(key)))).toHaveLength(5);
});
