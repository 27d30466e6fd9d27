import { createTwoFilesPatch } from 'diff';
import fc from 'fast-check';
import { changesIn, firstLines, hunksOf, newLineOf, tokensOf, wholeFilePatch } from './patch.js';

const WORDS = [
  'run',
  'it',
  ' ',
  '@@ -1 +1 @@',
  '--- a',
  '++ b',
  'diff --git',
  'Binary',
  '\\',
  '\u200b',
  '😀',
];
const line = fc.array(fc.constantFrom(...WORDS), { maxLength: 5 }).map((words) => words.join(''));
const lines = fc.array(line, { maxLength: 12 });
const textOf = (each: string[]) => each.map((text) => `${text}\n`).join('');
const hunksBetween = (before: string[], after: string[]) =>
  hunksOf(createTwoFilesPatch('a/x y', 'b/x y', textOf(before), textOf(after), '', '', { context: 99 }));
const joined = (side) => Array.from(side, (tokens) => tokens.map(({ value }) => value).join(''));

it('shows every line of the new text at its number, whatever it looks like', () => {
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      fc.pre(textOf(before) !== textOf(after));
      const { old, new: added } = tokensOf(hunksBetween(before, after));
      expect(joined(added)).toEqual(after);
      old.forEach((tokens, index) => expect(joined([tokens])).toEqual([before[index]]));
    }),
    { seed: 8 },
  );
});

it('marks the words that changed', () => {
  const tokens = tokensOf(hunksBetween(['Sort the logs by date.'], ['Sort the logs by size.']));
  const edits = (side) => side[0].filter(({ type }) => type === 'edit').map(({ value }) => value);
  expect([edits(tokens.old), edits(tokens.new)]).toEqual([['date'], ['size']]);
});

it('counts the lines of a whole file as the audit does, and cuts after any of them', () => {
  const hunks = hunksOf(wholeFilePatch('a\r\nb\rc\n'));
  expect(changesIn(hunks).map(({ content }) => content)).toEqual(['a', 'b', 'c']);
  expect(changesIn(firstLines(hunks, 2)).map(newLineOf)).toEqual([1, 2]);
  expect(firstLines(hunks, 0)).toEqual([]);
});
