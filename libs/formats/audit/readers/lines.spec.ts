import fc from 'fast-check';
import { linesThatMayAct, mayAct } from './lines.js';

const PIECES = [
  '\n',
  '\n',
  ' ',
  ' ',
  ...'r m rm cu rl python x.py - git push | a= $ ( .. / .env \\ ` " ^'.split(' '),
];

describe('the lines that may act', () => {
  it('are the same whether they are asked for together or one by one', () => {
    const property = fc.property(fc.array(fc.constantFrom(...PIECES), { size: 'medium' }), (pieces) => {
      const text = pieces.join('');
      const lines = linesThatMayAct(text, () => true);
      expect(linesThatMayAct(text)).toEqual(lines.filter((line) => mayAct(line.text)));
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});
