import { homedir } from 'node:os';
import fc from 'fast-check';
import { skillFoldersReadBy, versionIn } from './skill-reads.js';

it.each([
  ['cat a/SKILL.md b/SKILL.md', ['/w/a', '/w/b']],
  ["sed -n '1,200p' ~/s/a/SKILL.md 2>/dev/null | head", [`${homedir()}/s/a`]],
  ['cat "$HOME/my skills/a/SKILL.md"', [`${homedir()}/my skills/a`]],
  ['cat my\\ skills/a/SKILL.md', ['/w/my skills/a']],
  ['cd /s/a && cat SKILL.md', ['/s/a']],
  ["bash -lc 'nl /s/a/SKILL.md'", ['/s/a']],
  [['/bin/zsh', '-lc', 'cat a/SKILL.md'], ['/w/a']],
  ['ls a/SKILL.md; rm a/SKILL.md; git add a/SKILL.md', []],
  ['cat draft > a/SKILL.md', []],
  ["sed -i 's/a/b/' a/SKILL.md", []],
  ['cat > notes <<EOF\ncat a/SKILL.md\nEOF', []],
  ['echo "cat a/SKILL.md"; cat a/NOT-SKILL.md', []],
])('finds what %j reads', (command, folders) => {
  expect(skillFoldersReadBy(command, '/w')).toEqual(folders);
});

it('finds a read whatever command follows it', () => {
  const piece = fc.constantFrom(
    '"',
    "'",
    '\\',
    ' ',
    '<<',
    '>',
    '|',
    '(',
    'sh ',
    'cd ',
    'SKILL.md',
    '\0',
    '$&',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
      expect(skillFoldersReadBy(`cat a/SKILL.md; ${pieces.join('')}`, '/w')).toContain('/w/a');
    }),
    { seed: 1, numRuns: 1000 },
  );
});

it("finds a fixed version in each agent's form of a result", () => {
  const content = [{ type: 'text', text: 'key: a\nfixed: the team web stays at version 3\n\nBody.' }];
  for (const result of [content, { content }, JSON.stringify({ content })]) expect(versionIn(result)).toBe(3);
  expect(versionIn([{ type: 'text', text: 'key: a\n\nBody.' }])).toBeUndefined();
});
