import { mkdtempSync, readdirSync, readFileSync, existsSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestOrg } from '#test/http.js';
import { outputOf } from '#test/launcher.js';
import { blockedSkill, heldSkill, skill } from '#test/skills.js';

const SETTINGS = [
  'credential.helper=!f() { echo username=any; echo "password=$KEY"; }; f',
  'transfer.fsckObjects=true',
  'core.autocrlf=true',
  'core.protectHFS=true',
  'user.name=Tester',
  'user.email=tester@example.com',
].flatMap((setting) => ['-c', setting]);

/** The real git at its strictest, with none of this machine's settings or credentials. */
export class GitClient {
  private readonly home = mkdtempSync(join(tmpdir(), 'skillhive-git-'));

  async clone(base: string, key = '', ...options: string[]) {
    const folder = mkdtempSync(join(this.home, 'clone-'));
    const env = {
      PATH: process.env.PATH,
      HOME: this.home,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_TERMINAL_PROMPT: '0',
      KEY: key,
    };
    const git = async (...args: string[]) =>
      (await outputOf('git', [...SETTINGS, ...args], { cwd: folder, env })).trim();
    await git('clone', ...options, `${base}/hive.git`, '.');
    const skills = join(folder, 'plugins', readdirSync(join(folder, 'plugins'))[0], 'skills');
    return {
      git,
      folder,
      skills,
      useKey: (other: string) => void (env.KEY = other),
      names: () => (existsSync(skills) ? readdirSync(skills).sort() : []),
      read: (path: string) => readFileSync(join(skills, path), 'utf8'),
      async update(...fetchOptions: string[]) {
        await git('fetch', ...fetchOptions);
        await git('reset', '--hard', 'origin/main');
      },
    };
  }

  remove(): void {
    rmSync(this.home, { recursive: true, force: true });
  }
}

/** Adds `tidy`, served as "Good.", and one of each kind that the org's view must not serve, all saying "Secret". */
export async function addUnservedSkills(org: TestOrg): Promise<void> {
  const writes = [
    await org.put('/skills/tidy', skill('Good.')),
    await org.put('/skills/tidy', skill('Secret, recalled.')),
    await org.post('/skills/tidy/recall', { version: 2, reason: 'Harmful.' }),
    await org.put('/skills/tidy', heldSkill('Secret update.')),
    await org.put('/skills/held', heldSkill('Secret.')),
    await org.put('/skills/blocked', blockedSkill('Secret.')),
    await org.put('/skills/disabled', skill('Secret, disabled.')),
    await org.post('/skills/disabled/disable'),
    await org.put('/skills/theirs?project=other', skill('Secret of another project.')),
  ];
  expect(writes.map(({ status }) => status)).toEqual([201, 200, 200, 202, 202, 422, 201, 200, 201]);
}
