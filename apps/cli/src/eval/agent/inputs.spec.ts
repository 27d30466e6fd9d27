import fc from 'fast-check';
import { textFile } from '#libs/formats/skill-format';
import type { EvalAssertion } from '#libs/shared/contracts';
import { inputsOf } from './inputs.js';

function copiesFor(prompt: string, files: string[], assertions: EvalAssertion[] = []): string[] {
  const skill = files.map((path) => textFile(path, path));
  const paths = inputsOf({ id: '1', prompt, files, assertions }, skill).map(({ path }) => path);
  expect(paths.slice(0, files.length)).toEqual(files);
  return paths.slice(files.length);
}

it.each([
  ['Sum the file.', ['sales.csv']],
  ['Sum `sales.csv`.', ['sales.csv']],
  ['Sum ./data/sales.csv, and write out/sales.csv.', ['data/sales.csv']],
  ['Sum evals/files/sales.csv.', []],
  ['Sum ~/Downloads/sales.csv or ../sales.csv or /tmp/sales.csv', ['sales.csv']],
  ['Sum .claude/sales.csv', []],
])('puts an input where "%s" expects it', (prompt, copies) => {
  expect(copiesFor(prompt, ['evals/files/sales.csv'])).toEqual(copies);
});

it('does not make the output that a case asks for', () => {
  const made = { type: 'file_exists', path: 'out/a.csv', text: '' } as const;
  expect(copiesFor('Clean it into out/a.csv', ['evals/files/a.csv'], [made])).toEqual(['a.csv']);
});

it('keeps a folder whole, and namesakes apart', () => {
  const files = ['old/a.json', 'new/a.json', 'new/b.json'].map((path) => `evals/files/${path}`);
  expect(copiesFor('Compare a.json and b.json', files)).toEqual([
    'old/a.json',
    'new/a.json',
    'new/b.json',
    'b.json',
  ]);
});

it("never leaves the trial's folder", () => {
  const piece = fc.constantFrom('..', '.', '/', ' ', '@', '~', 'x', 'a.csv');
  const property = fc.property(fc.array(piece), (pieces) => {
    for (const path of copiesFor(pieces.join(''), ['evals/files/a.csv']))
      expect(path).not.toMatch(/^\/|(^|\/)\.\.\//);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
