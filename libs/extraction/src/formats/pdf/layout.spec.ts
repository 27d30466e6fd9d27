import { redact } from '#libs/audit';
import { layOut } from './layout.js';

const KEY = `sk-${'Zq7x'.repeat(40)}`;

function page(lines: string[], fixed = false) {
  const spans = lines.map((text, row) => ({
    text,
    left: 0,
    right: 6 * text.length,
    y: 12 * row,
    size: 10,
    fixed,
  }));
  return redact(layOut([spans])).text;
}

it.each([
  [false, 'Send [REDACTED] as the key.'],
  [true, '```\nSend [REDACTED] as the key.\n```'],
])('redacts all of a key that the page broke over three lines (fixed width: %s)', (fixed, text) => {
  expect(page(`Send ${KEY} as the key.`.match(/.{1,70}/g), fixed)).toBe(text);
});

it('keeps the word, and the line of code, that follow a whole key', () => {
  expect(page([`Send ${KEY.slice(0, 60)}`, 'Then wait.'])).toBe('Send [REDACTED] Then wait.');
  expect(page(['PASSWORD=hunter2', 'PORT=8080'], true)).toBe('```\nPASSWORD=[REDACTED]\nPORT=8080\n```');
});
