import fc from 'fast-check';
import { csvLine } from './csv.js';

const cellsOf = (line) =>
  [...line.matchAll(/"((?:[^"]|"")*)"/g)].map(([, cell]) => cell.replaceAll('""', '"'));

it('quotes commas, quotes and line ends', () => {
  expect(csvLine([7, null, 'a,b', 'say "hi"', 'one\ntwo', 'a-b=c'])).toBe(
    '"7","","a,b","say ""hi""","one\ntwo","a-b=c"\r\n',
  );
});

it.each(['=1+1', '+1', '-1', '@SUM(A1)', '\tx', '\rx', '  =1', '\u3000＝1', '＋1', '－1', '＠a', '\u200b=1'])(
  'disarms %j',
  (text) => {
    expect(cellsOf(csvLine([text]))).toEqual([`'${text}`]);
  },
);

it('disarms a formula after another separator', () => {
  expect(cellsOf(csvLine(['a;=1\n+2']))).toEqual(["a;'=1\n'+2"]);
});

it('keeps each cell whole, adds only apostrophes, and starts none with a sign', () => {
  const text = fc.string({ unit: fc.constantFrom(...'=+-@＝ \t\r\n",;a') });
  fc.assert(
    fc.property(fc.array(text, { minLength: 1 }), (texts) => {
      const cells = cellsOf(csvLine(texts));
      expect(cells.map((cell) => cell.replaceAll("'", ''))).toEqual(texts);
      expect(cells.filter((cell) => /^\s*[=+\-@＝]|^[\t\r]/.test(cell))).toEqual([]);
    }),
    { seed: 8 },
  );
});
