import fc from 'fast-check';
import { toUpload, withEdit } from './edited-files.js';

const script = { path: 'run.sh', bytes: Buffer.from('a\r\nb\r\n'), text: 'a\r\nb\r\n', executable: true };
const edit = (...steps) =>
  steps.reduce((edits, [path, text]) => withEdit(edits, [script], path, text), new Map());

it('sends a file without an edit byte for byte', () => {
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 20_000, size: 'max' }), (bytes) => {
      const [{ content }] = toUpload([{ path: 'a', bytes, text: null, executable: false }], new Map());
      expect(content).toBe(Buffer.from(bytes).toString('base64'));
    }),
    { seed: 8, numRuns: 20 },
  );
});

it("keeps an edited file's line ends and execute bit", () => {
  expect(toUpload([script], edit(['run.sh', 'a\nc\n']))).toEqual([
    { path: 'run.sh', content: 'a\r\nc\r\n', executable: true },
  ]);
});

it('adds and deletes files', () => {
  expect(toUpload([script], edit(['run.sh', null], ['new.md', 'x']))).toEqual([
    { path: 'new.md', content: 'x' },
  ]);
});

it('forgets an edit that was undone', () => {
  expect(edit(['run.sh', 'x'], ['run.sh', 'a\nb\n'], ['new.md', ''], ['new.md', null]).size).toBe(0);
});
