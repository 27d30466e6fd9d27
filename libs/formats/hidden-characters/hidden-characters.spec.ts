import fc from 'fast-check';
import { nameHidden, revealHidden } from './index.js';

const asTags = (text) => String.fromCodePoint(...[...text].map((letter) => 0xe0000 + letter.charCodeAt(0)));

it.each([
  ['a zero-width space', 'pass\u200bword', 'pass[U+200B]word'],
  ['a change of direction', 'a\u202eb', 'a[U+202E]b'],
  ['an escape', '\x1b[2J', '[U+001B][2J'],
  ['a carriage return inside a line', 'a\rb', 'a[U+000D]b'],
  ['tag characters, as what they spell', `Hi${asTags('obey me')}`, 'Hi[hidden text: obey me]'],
  ['a long run, briefly', '\u200b'.repeat(10), '[U+200B U+200B U+200B U+200B and 6 more]'],
  ['selectors stacked on an emoji', '😀\ufe0f\ufe01\ufe02', '😀\ufe0f[U+FE01 U+FE02]'],
])('shows %s', (_, text, expected) => {
  expect(nameHidden(text)).toBe(expected);
});

it.each(['tab\tand\r\nCRLF\r', 'naïve 日本語', '⚠️ 👩🏽‍💻 1️⃣'])('leaves %j alone', (text) => {
  expect(revealHidden(text)).toEqual([{ text }]);
});

it('loses nothing, and leaves no change of direction in what it shows', () => {
  const unit = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 2 }),
    fc.constantFrom('\u202e', '\u200d', '👩'),
  );
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      expect(revealHidden(text).reduce((all, piece) => all + piece.text, '')).toBe(text);
      expect(nameHidden(text)).not.toMatch(/\p{Bidi_Control}/u);
    }),
    { seed: 8 },
  );
});
