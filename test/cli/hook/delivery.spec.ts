import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { MAX_HOOK_BYTES } from '#libs/shared/contracts';
import { eventually } from '#test/http.js';
import { skill } from '#test/skills.js';
import { devicePath } from '../../../apps/cli/src/device/device-file.js';
import { MAX_RUNS, RunQueue } from '../../../apps/cli/src/hook/run-queue.js';
import { claimPath, readState } from '../../../apps/cli/src/hook/schedule.js';
import { eventsDir, MAX_EVENTS, runsDir, spoolDir, spoolState } from '../../../apps/cli/src/hook/spool.js';
import { cli, device, enrol, flush, hook, link, org, outcomesOf, pathOf, payloadOf } from './laptop.js';
import { senderIsGone, senderPid, sentRuns, storedRuns, turn, wholeTurn } from './laptop.js';

const SILENT = { code: 0, stdout: '', stderr: '' };
const claude = (name: string, fields = {}) =>
  hook('claude-code', payloadOf('claude-code', 'p1', name, fields));
const problem = (status: number, code: string, more = {}) => ({
  status,
  body: JSON.stringify({ status, code, detail: `Refused as ${code}.`, ...more }),
});

describe('a hook', () => {
  it('syncs at the start of a session, and has a turn delivered once although two hooks fire', async () => {
    const twice = (name: string, fields = {}) => Promise.all([claude(name, fields), claude(name, fields)]);
    expect(await twice('SessionStart')).toEqual([SILENT, SILENT]);
    await senderIsGone();
    expect(readFileSync(pathOf('.claude/skills/deploy/SKILL.md'), 'utf8')).toContain('First.');

    await twice('UserPromptSubmit', { prompt: 'Deploy it' });
    await twice('PostToolUse', { tool_name: 'Skill', tool_input: { skill: 'deploy' } });
    await hook('claude-code', payloadOf('cursor', 'g1', 'beforeSubmitPrompt', { prompt: 'In Cursor' }));
    await twice('Stop', { last_assistant_message: 'Deployed.' });
    await senderIsGone();
    expect(await storedRuns()).toMatchObject([{ id: 'p1', answer: 'Deployed.', agent_id: 'claude-code' }]);
    expect((await outcomesOf()).items).toMatchObject([{ version: 1, loads: 1, runs: 1 }]);
    expect(readdirSync(eventsDir(cli.dataDir))).toEqual([]);

    await org.put('/skills/deploy', skill('Second.'));
    await claude('SessionStart');
    await senderIsGone();
    expect(readFileSync(pathOf('.claude/skills/deploy/SKILL.md'), 'utf8')).toContain('Second.');
  });

  it("reports nothing of an eval's trial, where no command has the device's key either", async () => {
    cli.env.SKILLHIVE_TRIAL = '1';
    expect(await claude('UserPromptSubmit', { prompt: 'Deploy it' })).toEqual(SILENT);
    expect(existsSync(eventsDir(cli.dataDir))).toBe(false);
    const { stderr } = await cli.run('skill list', { env: { SKILLHIVE_URL: device.url } });
    expect(stderr).toContain('no access to the library');
  });

  it('exits with 0 and says nothing, whatever it is given and wherever it cannot write', async () => {
    const huge = JSON.stringify(payloadOf('codex', 't', 'Stop', { more: 'x'.repeat(MAX_HOOK_BYTES) }));
    for (const input of ['', '{"torn', '[]', huge])
      expect(await cli.run('hook codex', { input })).toEqual(SILENT);
    expect(existsSync(spoolDir(cli.dataDir))).toBe(false);

    const leftOpen = cli.spawn('hook codex');
    expect(await Promise.all([text(leftOpen.stdout), once(leftOpen, 'exit')])).toEqual(['', [0, null]]);

    writeFileSync(spoolDir(cli.dataDir), 'In the way.');
    expect(await claude('Stop')).toEqual(SILENT);
    writeFileSync(devicePath(cli.dataDir), '{}');
    expect(await claude('Stop')).toEqual(SILENT);
    expect(await claude('SessionStart')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('is damaged'),
    });
    cli.env.SKILLHIVE_DATA_DIR = pathOf('never-set-up');
    expect(await claude('SessionStart')).toEqual(SILENT);
    expect(await hook('cursor', payloadOf('cursor', 'g', 'beforeSubmitPrompt'))).toMatchObject({
      stdout: '{"continue":true}\n',
    });
    expect(existsSync(pathOf('never-set-up'))).toBe(false);
  });

  it('tells the person that access has ended, and then records nothing', async () => {
    cli.write({
      'data/device/status.json': JSON.stringify({ ended: true, notice: 'Your access has ended.' }),
    });
    await claude('UserPromptSubmit', { prompt: 'Private now' });
    expect(existsSync(spoolDir(cli.dataDir))).toBe(false);
    expect(JSON.parse((await claude('SessionStart')).stdout)).toEqual({
      systemMessage: 'Your access has ended.',
    });
    await senderIsGone();
  });

  it('starts no sender while the last one is pausing', async () => {
    link.isDown = true;
    wholeTurn('a');
    await flush(1);
    const failed = readState(cli.dataDir);
    cli.write({
      'data/device/spool/sender.json': JSON.stringify({ ...failed, pauseMs: failed.pauseMs * 60 }),
    });
    await claude('Stop');
    expect(existsSync(claimPath(cli.dataDir))).toBe(false);
    expect(spoolState(cli.dataDir)).toEqual({ waiting: 2, dropped: 0 });
  });
});

describe('each run is delivered once', () => {
  it('after a day offline', async () => {
    await flush();
    link.isDown = true;
    for (let index = 0; index < 240; index++) {
      const send = turn('claude-code', `p${index}`, { agoMs: (240 - index) * 360_000 });
      send('UserPromptSubmit', { prompt: `Task ${index}` });
      send('PostToolUse', { tool_name: 'Skill', tool_input: { skill: 'deploy' } })('Stop');
      if (index === 100)
        expect(await flush(1)).toMatchObject({ waiting: 101, problem: { code: 'unreachable' } });
    }
    const [queued] = readdirSync(runsDir(cli.dataDir));
    expect(statSync(join(runsDir(cli.dataDir), queued)).mode & 0o777).toBe(0o600);
    await org.put('/skills/deploy', skill('Second.'));

    link.isDown = false;
    expect(await flush()).toMatchObject({ recorded: 240, duplicate: 0, waiting: 0, dropped: 0 });
    expect(await storedRuns()).toHaveLength(240);
    expect((await outcomesOf()).items).toMatchObject([
      { version: 1, loads: 240, runs: 240 },
      { version: 2, loads: 0, runs: 0 },
    ]);
  });

  it.each(['before', 'after'])('if the sender is killed %s the server has committed', async (moment) => {
    await flush();
    for (let index = 0; index < 60; index++) {
      const send = turn('claude-code', `k${index}`)('UserPromptSubmit', { prompt: 'Deploy' });
      send('PostToolUse', { tool_name: 'Skill', tool_input: { skill: 'deploy' } })('Stop');
    }
    const passOn = link.onReport;
    const killed = new Promise((resolve) => {
      link.onReport = async (_, forward) => {
        if (moment === 'after') await forward();
        link.onReport = passOn;
        resolve(process.kill(senderPid(), 'SIGKILL'));
        return problem(503, 'unavailable');
      };
    });
    await claude('SessionEnd');
    await killed;
    expect(await storedRuns()).toHaveLength(moment === 'after' ? 50 : 0);

    utimesSync(claimPath(cli.dataDir), 0, 0);
    await claude('PostToolUse');
    await senderIsGone();
    expect(await storedRuns()).toHaveLength(60);
    expect((await outcomesOf()).items).toMatchObject([{ loads: 60, runs: 60 }]);
    expect(spoolState(cli.dataDir)).toEqual({ waiting: 0, dropped: 0 });
  });

  it('in whole, if the sender was killed as it deleted the events', async () => {
    link.isDown = true;
    wholeTurn('a');
    await flush(1);
    turn('claude-code', 'a')('UserPromptSubmit', { prompt: 'Fix a' })('SessionEnd');
    link.isDown = false;
    await flush();
    expect(sentRuns()).toMatchObject([{ id: 'a', answer: 'Done.' }]);
  });
});

describe('the sender', () => {
  it('drops a run that the server refuses, keeps one that a firewall stops, and delivers the rest', async () => {
    for (const id of ['a', 'invalid', 'b', 'suspicious', 'c']) wholeTurn(id);
    link.onReport = (body, forward) => {
      if (body.includes('suspicious')) return { status: 403, body: '<h1>Blocked</h1>' };
      return body.includes('invalid') ? problem(400, 'invalid_request') : forward();
    };
    expect(await flush(1)).toMatchObject({
      ...{ recorded: 3, waiting: 1, dropped: 1 },
      refusals: ['Run invalid: Refused as invalid_request.'],
    });
  });

  it("waits out a quota, also when a session starts, and takes no portal's answer for a receipt", async () => {
    wholeTurn('a');
    link.onReport = () => problem(429, 'quota_exceeded', { limit: 100, retryAfter: 3600 });
    expect(await cli.run('hook flush')).toMatchObject({
      code: 1,
      stderr: 'error: Refused as quota_exceeded.\n',
    });
    expect(readState(cli.dataDir).pauseMs).toBeGreaterThan(3_600_000);
    turn('claude-code', 'b')('SessionStart');
    await cli.ok('hook flush --background');
    expect(link.reports).toHaveLength(1);

    link.onReport = () => ({ status: 200, body: '{}' });
    expect(await flush(1)).toMatchObject({ waiting: 1, dropped: 0 });
  });

  it("delivers a person's runs from their next device, and never from another person's", async () => {
    link.isDown = true;
    wholeTurn('queued');
    await flush(1);
    wholeTurn('spooled');
    link.isDown = false;
    await enrol(await org.as('agent'));
    wholeTurn('mine');
    await enrol(await org.as('agent'), { visibility: 'shared' });
    expect(await flush()).toMatchObject({ recorded: 0, waiting: 0, dropped: 5 });

    await enrol(org, { visibility: 'shared' });
    wholeTurn('kept');
    await enrol(org);
    await flush();
    expect(sentRuns()).toMatchObject([{ id: 'kept', visibility: 'private' }]);
  });

  it('counts what a full spool drops: the newest event, or the oldest run', async () => {
    wholeTurn('a');
    for (let index = 2; index < MAX_EVENTS; index++)
      writeFileSync(join(eventsDir(cli.dataDir), `${index}.json`), '');
    wholeTurn('b');
    expect(spoolState(cli.dataDir)).toEqual({ waiting: 1, dropped: 2 });

    const queue = new RunQueue(cli.dataDir, 'ada');
    queue.add('oldest', {});
    const [oldest] = queue.paths();
    utimesSync(oldest, 0, 0);
    for (let index = 0; index < MAX_RUNS; index++)
      writeFileSync(join(runsDir(cli.dataDir), `${index}.json`), '');
    queue.trim();
    expect([existsSync(oldest), spoolState(cli.dataDir).dropped]).toEqual([false, 3]);
  });

  it('is waited for by flush', async () => {
    wholeTurn('a');
    let flushed: Promise<unknown> | undefined;
    link.onReport = async (_, forward) => {
      flushed ??= flush();
      // Each contender for the lock makes a socket in the folder, and removes it again.
      const before = statSync(spoolDir(cli.dataDir)).mtimeMs;
      await eventually(() => expect(statSync(spoolDir(cli.dataDir)).mtimeMs).not.toBe(before));
      return forward();
    };
    await cli.ok('hook flush --background');
    expect(await flushed).toMatchObject({ recorded: 0, duplicate: 0, waiting: 0 });
    expect(link.reports).toHaveLength(1);
  });
});
