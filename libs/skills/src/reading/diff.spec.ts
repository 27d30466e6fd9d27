import { applyPatch } from 'diff';
import { diffFiles } from './diff.js';

const file = (content) => ({ path: 'a.md', bytes: Buffer.from(content), executable: false });
const diff = (before, after) => diffFiles({ before: [file(before)], after: [file(after)] })[0];

it('still shows all of the new text when the change is too large for a shortest diff', () => {
  const lines = (word) => Array.from({ length: 1500 }, (_, n) => `${word} ${n}\n`).join('');
  expect(applyPatch(lines('old'), diff(lines('old'), lines('new')).patch)).toBe(lines('new'));
});

it('says why a changed file has no patch', () => {
  expect(diff('a\n', 'a\r\n')).toMatchObject({
    patch: null,
    note: 'Only the encoding or the line ends changed.',
  });
  expect(diff('a\n', Buffer.from('89504e470d0a1a0a0000000d49484452000000010000', 'hex'))).toMatchObject({
    patch: null,
    note: 'The file is binary.',
  });
});
