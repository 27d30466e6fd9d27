import { isCheapToParse } from './markdown-cost.js';

it('admits a long, ordinary document', () => {
  const section = '## Step\n\n- Run **this** `command`\n  - See [the guide](https://example.com)\n\n';
  expect(isCheapToParse(section.repeat(500))).toBe(true);
});

it.each([
  ['sheer length', 'word '.repeat(30_000)],
  ['nested quotes', '>'.repeat(500)],
  ['nested lists', `${'- 1. '.repeat(50)}x`],
  ['nesting after a lone carriage return', `a\r${'>'.repeat(500)}`],
  ['a wide table of short rows', `${'a|'.repeat(500)}\n${'-|'.repeat(500)}\n${'x\n'.repeat(2000)}`],
  ['open brackets', '['.repeat(5000)],
  ['emphasis over many lines of one block', '*a **b\n'.repeat(1000)],
])('refuses %s', (_, text) => {
  expect(isCheapToParse(text)).toBe(false);
});
