import { unzipSync } from 'fflate';
import { pack, pick } from './pack.js';

const files = (...paths) => paths.map((path) => ({ path, file: new Blob([path]) }));

it('packs a folder below its own name, without its repository', async () => {
  const picked = pick(files('tidy/SKILL.md', 'tidy/.git/HEAD', 'tidy/notes/é.md'));
  expect(picked.name).toBe('tidy');
  expect(Object.keys(unzipSync(await pack(picked)))).toEqual(['SKILL.md', 'notes/é.md']);
});

it.each([[['SKILL.md']], [['a/SKILL.md', 'b/SKILL.md']]])('has no name for %j', (paths) => {
  expect(pick(files(...paths)).name).toBe('');
});

it.each([
  [[], /no SKILL\.md/],
  [files('a.zip', 'b.zip'), /one archive/],
  [[{ path: 'big.zip', file: { size: 65 << 20 } }], /limit is 64\.0 MiB/],
  [[{ path: 'big/SKILL.md', file: { size: 257 << 20 } }], /limit is 256\.0 MiB/],
])('refuses early what the server would refuse: %#', (chosen, message) => {
  expect(() => pick(chosen)).toThrow(message);
});
