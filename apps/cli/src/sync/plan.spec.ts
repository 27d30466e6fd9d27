import fc from 'fast-check';
import { fingerprintOf } from './fingerprints.js';
import { decide, type Copy, type Facts } from './plan.js';

const SETTINGS = { seed: 7, numRuns: 300 };

const folder = fc.constantFrom('a', 'b').map((digest) => ({ name: 'tidy', key: 'tidy', version: 1, digest }));
const ours = fc.boolean().map((isEdited): Copy => ({
  kind: 'ours',
  edits: isEdited ? [{ path: 'SKILL.md', change: 'changed' }] : [],
  isUploaded: false,
}));
const facts: fc.Arbitrary<Facts> = fc.oneof(
  fc.record({ served: folder, copy: fc.constantFrom<Copy>({ kind: 'none' }, { kind: 'foreign' }) }),
  fc.record({
    served: fc.option(folder, { nil: undefined, freq: 3 }),
    locked: folder,
    copy: fc.oneof(ours, fc.constant<Copy>({ kind: 'none' })),
  }),
);
const isEdited = ({ copy }: Facts) => copy.kind === 'ours' && copy.edits.length > 0;

it("keeps what is somebody's, and only that", () => {
  fc.assert(
    fc.property(facts, fc.boolean(), (given, force) => {
      const status = decide(given, force);
      expect(status === 'conflict').toBe(given.copy.kind === 'foreign');
      expect(status === 'edited').toBe(isEdited(given) && !force);
    }),
    SETTINGS,
  );
});

it('rests only on a clean copy of the served digest', () => {
  fc.assert(
    fc.property(facts, fc.boolean(), (given, force) => {
      const isCurrent = given.copy.kind === 'ours' && given.locked?.digest === given.served?.digest;
      expect(decide(given, force) === 'unchanged').toBe(isCurrent && !isEdited(given));
    }),
    SETTINGS,
  );
});

it('gives a text one fingerprint however it is saved, and another for another word', () => {
  fc.assert(
    fc.property(fc.array(fc.lorem(), { minLength: 1 }), (lines) => {
      const clean = fingerprintOf(Buffer.from(lines.join('\n')));
      const windows = `\uFEFF${lines.join('\r\n')}`;
      expect(fingerprintOf(Buffer.from(windows))).toBe(clean);
      expect(fingerprintOf(Buffer.from(windows, 'utf16le'))).toBe(clean);
      expect(fingerprintOf(Buffer.from(`${windows} more`))).not.toBe(clean);
    }),
    SETTINGS,
  );
});

it('counts every byte of a binary file', () => {
  const image = (end: string) => Buffer.from(`\x89PNG${end}\x1a\n\0\0\0`, 'latin1');
  expect(fingerprintOf(image('\r\n'))).not.toBe(fingerprintOf(image('\n')));
});
