import fc from 'fast-check';
import { redact } from '#libs/audit';
import { finish, tidy } from './finish.js';

const PIECES = ['a', 'é', '😀', ' ', '\t', '\n', '\r\n', ' password="hunter2" ', ' token: $API_KEY '];
const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 30 }).map((pieces) => pieces.join(''));

it('tidies once and for all', () => {
  fc.assert(
    fc.property(texts, (text) => {
      expect(tidy(text)).not.toMatch(/\r|[ \t]\n|\n\n\n/);
      expect(tidy(tidy(text))).toBe(tidy(text));
    }),
    { seed: 1 },
  );
});

it('cuts between characters, and leaves nothing for a second redaction', () => {
  fc.assert(
    fc.property(texts, fc.nat(80), (whole, maxBytes) => {
      const { text } = finish({ text: whole }, maxBytes);
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(maxBytes);
      expect(text.isWellFormed()).toBe(true);
      expect(redact(text)).toEqual({ text, count: 0 });
    }),
    { seed: 1, numRuns: 500 },
  );
});
