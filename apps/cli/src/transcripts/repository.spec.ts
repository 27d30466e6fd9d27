import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { normaliseRemote, repositoryAt, rootOf } from './repository.js';
import { withoutFolders } from './withhold.js';

it.each([
  'git@github.com:acme/web.git',
  'github.com:acme/web',
  'ssh://git@GitHub.com:22/acme/web.git',
  'https://github.com/acme/web.git/',
  'https://github.com/acme/web?access_token=secret',
])('takes %s for github.com/acme/web', (remote) => {
  expect(normaliseRemote(remote)).toBe('github.com/acme/web');
});

it.each([
  '/home/ada/web',
  '../web',
  'file:///home/ada/web',
  'file://host/home/ada',
  'C:\\Users\\ada',
  'C:/web',
  '',
])('names no repository for %j', (remote) => expect(normaliseRemote(remote)).toBeUndefined());

it('leaves out any credentials', () => {
  fc.assert(
    fc.property(fc.string(), fc.string(), (user, password) => {
      expect(normaliseRemote(`https://${user}:${password}@example.com/a/b.git`)).toBe('example.com/a/b');
    }),
    { seed: 1, numRuns: 1000 },
  );
});

it('finds the remote from below the root and from a worktree, and prefers origin', () => {
  const root = mkdtempSync(join(tmpdir(), 'skillhive-repository-'));
  const web = join(root, 'web');
  mkdirSync(join(web, 'src'), { recursive: true });
  const git = (line: string) =>
    execFileSync('git', line.split(' '), { cwd: web, env: { PATH: process.env.PATH }, stdio: 'ignore' });
  try {
    git('init');
    expect(repositoryAt(web)).toBeUndefined();
    git('remote add fork git@example.com:ada/web.git');
    expect(repositoryAt(web)).toBe('example.com/ada/web');
    git('remote add origin https://ada:a#b@example.com/acme/web.git');
    git('-c user.name=a -c user.email=a@example.com commit --allow-empty -m One');
    git('worktree add ../side');
    for (const folder of [join(web, 'src'), join(web, 'deleted'), join(root, 'side')])
      expect(repositoryAt(folder)).toBe('example.com/acme/web');
  } finally {
    rmSync(root, { recursive: true });
  }
});

it("does not take what a sandbox left of a .git folder for a repository's root", () => {
  const root = mkdtempSync(join(tmpdir(), 'skillhive-repository-'));
  const notes = join(root, 'notes');
  for (const folder of [notes, join(root, '.git', 'info')]) mkdirSync(folder, { recursive: true });
  try {
    expect(rootOf(notes)).toBe(notes);
    execFileSync('git', ['init'], { cwd: root, env: { PATH: process.env.PATH }, stdio: 'ignore' });
    expect(rootOf(notes)).toBe(root);
  } finally {
    rmSync(root, { recursive: true });
  }
});

it("takes the machine's folders out of a text", () => {
  const text = 'See /home/ada/web (1)/a.ts, /home/ada/.zshrc and /home/adam/b.';
  expect(withoutFolders(text, { root: '/home/ada/web (1)', home: '/home/ada' })).toBe(
    'See ./a.ts, ~/.zshrc and /home/adam/b.',
  );
  expect(withoutFolders('GET /app/users', { root: '/app', home: '/' })).toBe('GET /app/users');
});
