import { wrap } from './measure.js';

it('breaks between words, by the width that the terminal shows', () => {
  expect(wrap('\x1b[33m[warn]\x1b[39m one 語語 two /a/very/long/path end', 10)).toEqual([
    '\x1b[33m[warn]\x1b[39m one',
    '  語語 two',
    '  /a/very/long/path',
    '  end',
  ]);
});

it('leaves a line whole for a pipe', () => {
  expect(wrap('word '.repeat(100), Infinity)).toHaveLength(1);
});
