import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { contentChunks } from './content-chunks.js';
import { DeltaBase, signatureOf } from './delta.js';

const SEEDED = { seed: 7, numRuns: 100 };
const noise = (seed: number, length: number) =>
  createHash('shake256', { outputLength: length }).update(`${seed}`).digest();
const deltaOf = (base: Buffer, content: Buffer) =>
  new DeltaBase('', signatureOf(base)).deltaTo(content, signatureOf(content));

/** Follows git's description of the format. */
function apply(base: Buffer, delta: Buffer): Buffer {
  let at = 0;
  const size = (): number => (delta[at] < 0x80 ? delta[at++] : (delta[at++] & 0x7f) + 0x80 * size());
  const sparse = (present: number) =>
    [0, 1, 2, 3].reduce((sum, place) => sum + (present & (1 << place) ? delta[at++] * 256 ** place : 0), 0);
  const sizes = [size(), size()];
  const parts = [];
  while (at < delta.length) {
    const code = delta[at++];
    const from = code & 0x80 ? sparse(code & 15) : undefined;
    parts.push(
      from === undefined
        ? delta.subarray(at, (at += code))
        : base.subarray(from, from + sparse((code >> 4) & 7)),
    );
  }
  const made = Buffer.concat(parts);
  expect(sizes).toEqual([base.length, made.length]);
  return made;
}

it('makes the new content of the base, however that was edited', () => {
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(3000), fc.nat(3000)), { maxLength: 6 });
  fc.assert(
    fc.property(fc.nat(), fc.nat(40_000), fc.boolean(), edits, (seed, length, repeats, all) => {
      const base = repeats ? Buffer.alloc(length, `${seed}`) : noise(seed, length);
      const content = all.reduce((text, [place, cut, added]) => {
        const at = place % (text.length + 1);
        return Buffer.concat([text.subarray(0, at), noise(place, added), text.subarray(at + cut)]);
      }, base);
      return apply(base, deltaOf(base, content)).equals(content);
    }),
    SEEDED,
  );
});

it('is short after an insertion, also past the most that one instruction copies', () => {
  const base = noise(1, 17 << 20);
  const content = Buffer.concat([base.subarray(0, 5000), Buffer.from('new'), base.subarray(5000)]);
  const delta = deltaOf(base, content);
  expect(delta.length).toBeLessThan(5000);
  expect(apply(base, delta).equals(content)).toBe(true);
});

it('cuts chunks of a bounded size, whatever the bytes', () => {
  for (const bytes of [noise(2, 100_000), Buffer.alloc(100_000), Buffer.alloc(100_000, 'ab')]) {
    const sizes = contentChunks(bytes, 9).map(({ length }) => length);
    expect(sizes.slice(0, -1).filter((size) => size < 256 || size > 4096)).toEqual([]);
  }
});
