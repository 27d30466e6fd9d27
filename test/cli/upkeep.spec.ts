import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ACCESS_ENDED } from '#libs/shared/contracts';
import { skill } from '#test/skills.js';
import { requireDevice } from '../../apps/cli/src/device/device-file.js';
import { readStatus } from '../../apps/cli/src/device/status.js';
import { keepCurrent, removeSkills } from '../../apps/cli/src/device/upkeep.js';
import { Session } from '../../apps/cli/src/session.js';
import { skillFile } from './cli.js';
import { isDownload, treeOf } from './folders.js';
import {
  at,
  cli,
  device,
  enrol,
  exposure,
  FOLDERS,
  held,
  listed,
  org,
  read,
  recall,
  relay,
  sync,
} from './upkeep-setup.js';

const everywhere = (...names: string[]) => FOLDERS.map(() => names);
const notice = () => readStatus(cli.dataDir).notice;
const revoke = () => org.delete(`/devices/${device.deviceId}`);
const { stdin, stdout, stderr } = process;
const session = () => new Session({ env: { SKILLHIVE_DATA_DIR: cli.dataDir }, stdin, stdout, stderr }, {});
const edit = () => cli.write({ '.claude/skills/tidy/SKILL.md': skillFile('Mine.') });

describe('a device', () => {
  it('downloads a skill once for all agents, and then needs one 304 and one report', async () => {
    await sync();
    expect(FOLDERS.map(listed)).toEqual(everywhere('tidy'));
    expect(relay.requests.filter(isDownload)).toHaveLength(1);
    expect(await held()).toMatchObject({ agents: ['claude-code', 'codex', 'cursor'], holds: 1 });

    relay.requests = [];
    expect((await sync()).status).toMatchObject({ syncedAt: expect.any(String) });
    expect(relay.requests).toEqual([
      expect.stringMatching(/^304 /),
      expect.stringMatching(/^200 .*\/report$/),
    ]);
    expect(notice()).toBeUndefined();
  });

  it('syncs a folder that two agents share once, and reports it for both', async () => {
    const file = 'data/device/device.json';
    cli.write({ [file]: read(file).replace('.cursor/skills', '.agents/skills') });
    expect((await sync()).folders.map(({ agents }) => agents)).toEqual([
      ['claude-code'],
      ['codex', 'cursor'],
    ]);
    expect((await held()).behind.missing).toBe(0);
  });

  it('syncs the other folders when one fails, and says so', async () => {
    cli.write({ '.claude/skills/.skillhive-lock.json': '{' });
    const { code, stderr } = await cli.run('sync');
    expect([code, stderr]).toEqual([1, expect.stringContaining('.skillhive-lock.json cannot be used')]);
    expect(FOLDERS.map(listed)).toEqual([[], ['tidy'], ['tidy']]);
    expect(readStatus(cli.dataDir)).toMatchObject({
      syncedAt: undefined,
      notice: expect.stringContaining('cannot be used'),
    });
  });

  it("reports an edit, and of the person's own skills no name", async () => {
    await sync();
    edit();
    cli.write({ '.claude/skills/job-hunt/SKILL.md': skillFile('Private.') });
    await sync(1);
    expect((await held()).behind.edited).toBe(1);
    expect(relay.bodies.join()).not.toMatch(/job-hunt|Private|\.claude/);
  });

  it('reports unchanged copies by their hash, and still learns of a recall', async () => {
    for (let index = 0; index < 11; index++) await org.put(`/skills/step-${index}`, skill(`Step ${index}.`));
    const own = skillFile('Not yet uploaded.');
    cli.write({ '.claude/skills/own/SKILL.md': own });
    await sync();
    const reports = async (exit = 0) => {
      relay.bodies = [];
      await sync(exit);
      return relay.bodies.map((body) => JSON.parse(body).copies?.length);
    };
    expect(await reports()).toEqual([undefined]);

    edit();
    expect(await reports(1)).toEqual([undefined, 37]);
    expect((await held()).behind.edited).toBe(1);
    expect(await reports(1)).toEqual([undefined]);

    await org.put('/skills/later', { files: [{ path: 'SKILL.md', content: own }] });
    await recall('later', 1);
    await sync(1);
    expect(listed('.claude/skills')).not.toContain('own');
  });

  it('counts a recall down to zero, and tells where an edited copy went', async () => {
    await org.put('/skills/tidy', skill('Harm.'));
    await sync();
    edit();
    await recall('tidy', 2);
    expect((await exposure('tidy', 2)).outstanding).toBe(1);
    await sync();
    expect((await exposure('tidy', 2)).outstanding).toBe(0);
    expect(read('.claude/skills/tidy/SKILL.md')).toContain('One.');
    // The person may see no session between two syncs.
    await sync();
    const [, movedTo] = /moved to (\S+)\./.exec(notice()!)!;
    expect(readFileSync(join(movedTo, 'SKILL.md'), 'utf8')).toContain('Mine.');
  });

  it('moves aside a recalled copy that the person put there, and the served one takes its name', async () => {
    await org.put('/skills/tidy', skill('Harm.'));
    const exportTo = (dir: string) => cli.ok(`skill export --dir ${dir}`);
    await exportTo('.claude/skills');
    await exportTo('.agents/skills/group');
    await exportTo('elsewhere');
    cli.write({ '.cursor/skills/mine/SKILL.md': skillFile(), '.claude/skills/tidy/.git/HEAD': 'Mine.' });
    symlinkSync(at('elsewhere/tidy'), at('.cursor/skills/linked'));
    await recall('tidy', 2);

    const { removed } = await sync();
    expect(removed.map(({ name }) => name)).toEqual(['tidy', 'tidy', 'linked']);
    expect(Object.keys(treeOf(removed[0].movedTo)).sort()).toEqual(['.git/HEAD', 'SKILL.md']);
    expect(read('.claude/skills/tidy/SKILL.md')).toContain('One.');
    expect([listed('.agents/skills/group'), listed('.cursor/skills'), listed('elsewhere')]).toEqual([
      [],
      ['mine', 'tidy'],
      ['tidy'],
    ]);
    expect(await exposure('tidy', 2)).toMatchObject({
      outstanding: 0,
      holders: [{ removedAt: expect.any(String) }],
    });
  });

  it('leaves a recalled copy that lies behind a link, and stays outstanding', async () => {
    await cli.ok('skill export --dir checkout');
    await sync();
    symlinkSync(at('checkout'), at('.agents/skills/work'));
    await recall('tidy', 1);
    await sync(1);
    expect([listed('checkout'), (await exposure('tidy', 1)).outstanding]).toEqual([['tidy'], 1]);
    expect(notice()).toContain('delete it yourself');
  });

  it('lets sessions that start together take turns', async () => {
    await Promise.all([sync(), sync(), sync()]);
    expect(FOLDERS.map(listed)).toEqual(everywhere('tidy'));
    expect(relay.requests.filter(isDownload)).toHaveLength(1);
  });

  it('says when the installed client is not the offered one', async () => {
    cli.write({ 'data/device/skillhive.mjs': '// Old.' });
    await sync();
    expect(notice()).toContain(
      `out of date. To update it: node ${at('data/device/skillhive.mjs')} setup ${relay.url}`,
    );
    cli.write({
      'data/device/skillhive.mjs': await (await fetch(`${org.url}/client/skillhive.mjs`)).bytes(),
    });
    await sync();
    expect(notice()).toBeUndefined();
  });

  it('tells the server of the skills that it takes from one agent, and then from all', async () => {
    await sync();
    await removeSkills(session(), requireDevice(cli.dataDir), ['codex']);
    expect(FOLDERS.map(listed)).toEqual([['tidy'], [], ['tidy']]);
    expect(await held()).toMatchObject({ agents: ['claude-code', 'cursor'], holds: 1 });
    await removeSkills(session(), requireDevice(cli.dataDir));
    expect(await held()).toMatchObject({ agents: [], holds: 0 });
  });

  it.each(['--check', '--watch', '--project web'])('wants a folder with %s', async (flag) => {
    expect(await cli.run(`sync ${flag}`)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--dir'),
    });
  });
});

describe('a device that is refused for good', () => {
  it("gives up the org's skills alone, says so, and has them back with its access", async () => {
    await org.put('/skills/other', skill('Other.'));
    await sync();
    edit();
    cli.write({ '.claude/skills/mine/SKILL.md': skillFile() });
    await revoke();

    const { removed, status } = await sync(1);
    expect(FOLDERS.map(listed)).toEqual([['mine'], [], []]);
    expect(removed.flatMap(({ movedTo }) => (movedTo ? treeOf(movedTo)['SKILL.md'] : []))).toEqual([
      skillFile('Mine.'),
    ]);
    expect(status).toMatchObject({
      ended: true,
      notice: expect.stringContaining('This device was revoked. To sign in again'),
    });
    expect(await held()).toMatchObject({ state: 'ended', holds: 0 });

    await enrol();
    expect((await sync()).status.ended).toBeUndefined();
    expect(FOLDERS.map(listed)).toEqual([['mine', 'other', 'tidy'], ...everywhere('other', 'tidy').slice(1)]);
  });

  it('leaves a folder that follows another org', async () => {
    await sync();
    const lock = '.cursor/skills/.skillhive-lock.json';
    cli.write({ [lock]: read(lock).replace(`"${org.slug}"`, '"another"') });
    await revoke();
    await sync(1);
    expect(FOLDERS.map(listed)).toEqual([[], [], ['tidy']]);
  });

  it('removes nothing if it was replaced while it asked', async () => {
    await sync();
    await revoke();
    relay.before = async () => {
      relay.before = undefined;
      await enrol();
    };
    expect(await sync(1)).toMatchObject({ code: 'no_credentials' });
    expect(FOLDERS.map(listed)).toEqual(everywhere('tidy'));
  });
});

describe('a device that cannot reach its server', () => {
  const problem = (status: number, code: string, reason?: string) => ({
    status,
    body: JSON.stringify({ status, code, detail: 'No.', reason }),
  });

  it('keeps its skills, whatever else answers', async () => {
    await sync();
    for (const answer of [
      ...[302, 401, 403, 404, 407, 200].map((status) => ({ status, body: '<h1>Sign in to the Wi-Fi</h1>' })),
      problem(401, 'unauthorized'),
      problem(403, 'forbidden', ACCESS_ENDED),
      problem(404, 'not_found'),
      { ...problem(429, 'quota_exceeded'), headers: { 'retry-after': '3600' } },
      problem(500, 'internal'),
    ]) {
      relay.answer = answer;
      const { status } = await sync(1);
      expect([answer, status.ended, status.notice, FOLDERS.map(listed)]).toEqual([
        answer,
        undefined,
        undefined,
        everywhere('tidy'),
      ]);
    }
  });

  it('keeps its skills when TLS fails', async () => {
    await sync();
    // The relay speaks no TLS. The folders follow the same address, or nothing could be removed anyway.
    for (const path of ['data/device/device.json', ...FOLDERS.map((dir) => `${dir}/.skillhive-lock.json`)])
      cli.write({ [path]: read(path).replaceAll(relay.url, relay.url.replace('http:', 'https:')) });
    const { status, problem } = await sync(1);
    expect([problem.code, status.ended]).toEqual(['unreachable', undefined]);
    expect(FOLDERS.map(listed)).toEqual(everywhere('tidy'));
  });

  it('says so only after days', async () => {
    await sync();
    relay.isDown = true;
    const contactAt = new Date(Date.now() - 5.5 * 86_400_000).toISOString();
    cli.write({ 'data/device/status.json': JSON.stringify({ contactAt }) });
    await sync(1);
    expect(notice()).toContain('last checked 5 days ago');
    expect(FOLDERS.map(listed)).toEqual(everywhere('tidy'));
  });

  it('stops at its deadline when a download hangs', async () => {
    relay.before = (path) => isDownload(path) && new Promise(() => undefined);
    const { folders } = await keepCurrent(session(), requireDevice(cli.dataDir), { deadlineMs: 300 });
    expect(folders.map(({ problem }) => problem?.code)).toEqual(FOLDERS.map(() => 'timed_out'));
    expect([existsSync(at('.claude/skills/tidy')), notice()]).toEqual([false, undefined]);
  });
});
