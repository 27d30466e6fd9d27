import { createHash } from 'node:crypto';
import { auditWith, severityOf } from '#test/audit.js';

const WIPE = 'rm -rf ~';
const NESTED = '$(")"'.repeat(2000);

describe('code that is too costly to follow', () => {
  it.each([
    ['substitutions behind quoted brackets', NESTED],
    ['the same in arithmetic', `echo $((${NESTED}))`],
    ['the same in a here-document', `cat <<E\n${NESTED}\nE`],
    ['the same in backticks with an escape', `echo \`\\\\ ${NESTED}\``],
    ['a long text through a long pipeline', `echo ${'a'.repeat(5000)}${'|rev'.repeat(1000)}`],
  ])('warns on %s, and still reads the next lines', (_name, text) => {
    const files = { 'a.sh': `${text}\n${WIPE}\n` };
    expect(severityOf('unreadable_content', files)).toBe('warn');
    expect(severityOf('destructive_commands', files)).toBe('block');
  });

  it('warns on a long text through a long chain of calls', () => {
    const files = { 'a.py': `"${'a'.repeat(20_000)}"${'.format()'.repeat(2000)}` };
    expect(severityOf('unreadable_content', files)).toBe('warn');
  });

  it('follows substitutions as deep as people nest them', () => {
    const text = `echo ${'"$(basename '.repeat(8)}x${')"'.repeat(8)}\n`.repeat(100);
    expect(auditWith({ 'a.sh': text }).findings).toEqual([]);
  });

  it.each([
    ['loop', `for d in ${'a '.repeat(5000)} ~; do rm -rf "$d"; done`],
    ['function', `f() { : ${'a'.repeat(200)}; rm -rf "$1"; }\n${'f a\n'.repeat(2000)}f ~`],
  ])('does not tire of a %s before its harmful turn', (_name, text) => {
    expect(severityOf('destructive_commands', { 'a.sh': text })).toBe('block');
  });
});

it('follows a script past a syntax error, and keeps its line numbers', () => {
  const { findings } = auditWith({ 'a.sh': 'a ; ; b\nc (d) e\ndir=~\nif true; then rm -rf "$dir"; fi\n' });
  expect(findings).toMatchObject([{ severity: 'block', line: 4, match: 'rm -rf "$dir"' }]);
});

describe('a file that can be read in two ways', () => {
  const wide = (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le');
  const notes = wide('これは説明です。日本語の文章が続きます。\n'.repeat(40));

  it.each([
    ['ASCII after UTF-16', [wide('Notes.\n'), `\n${WIPE}\n`]],
    ['ASCII after many ideographs', [notes, `\n${WIPE}`]],
    ['ASCII with tabs for spaces', [notes, '\nrm\t-rf\t~\n']],
    ['ASCII after big-endian UTF-16', [Buffer.from(notes).swap16(), `\n${WIPE}\n`]],
    ['UTF-16 before ASCII', [wide(`${WIPE}\n`), 'plain words follow here\n'.repeat(40)]],
    ['a script after a PNG signature', [Buffer.from('89504e470d0a1a0a00000000', 'hex'), `\n${WIPE}\n`]],
    ['a script after an ELF signature', ['\x7fELF\x02\x01\0\0\nd=~\nrm -rf "$d"\n']],
    ['a script after a PDF signature', [`%PDF-1.7\n${WIPE}\n`]],
  ])('finds the command in %s', (_name, parts) => {
    const bytes = Buffer.concat(parts.map((part) => Buffer.from(part)));
    for (const path of ['a.sh', 'a.md', 'a.png', 'run']) {
      expect([path, severityOf('destructive_commands', { [path]: bytes })]).toEqual([path, 'block']);
    }
  });

  it('passes ideographs that are only text', () => {
    expect(auditWith({ 'a.md': notes }).findings).toEqual([]);
  });
});

describe('an image', () => {
  const noise = createHash('shake256', { outputLength: 20_000 }).update('noise').digest();
  const imageWith = (text: string) =>
    Buffer.concat([Buffer.from(`\x89PNG\r\n\x1a\n${text}`, 'latin1'), noise]);

  it('passes when it holds only noise', () => {
    expect(auditWith({ 'a.png': imageWith('') }).findings).toEqual([]);
  });

  it.each([
    ['between other bytes', `\x80\x01${WIPE}\x02`],
    ['with NULs in its words', '\x80r\0m\0 -\0rf ~\x02'],
    ['with other bytes among its arguments', '\x80;rm "\x80" -r "\x80" ~\x02'],
    ['on a short line', "r''m -r ~\n"],
  ])('is searched for a command %s, which is reported on its line', (_name, text) => {
    const { findings } = auditWith({ 'a.png': imageWith(`\x81\n\x82\n${text}`) });

    expect(findings).toMatchObject([{ rule: 'destructive_commands', severity: 'block', line: 5 }]);
  });

  it('is read with its noise once something runs it', () => {
    const files = { 'a.png': imageWith('a=rm;\x80\nb=-rf;\x80\n$a $b ~;\x80\n'), 'run.sh': 'sh a.png' };
    expect(severityOf('destructive_commands', files)).toBe('block');
  });
});
