// What "Roll out to a company" promises, step by step. Nothing here runs `sync` or `hook flush`.
import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { AGENTS, OWN_FILES, REPOSITORY } from './laptop.js';

const KEY = 'ship';
const DEVICE_FILE = '.local/share/skillhive/device/device.json';
const FOLDERS = { 'claude-code': '.claude/skills', codex: '.agents/skills' };

export const skillOf = (body, description = 'Ships the shop. Use for a release.') => ({
  files: [{ path: 'SKILL.md', content: `---\ndescription: ${description}\n---\n${body}\n` }],
});

export async function eventually(check, deadline = Date.now() + 60_000) {
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(200);
    }
  }
}

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((path) => join(folder, path))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());

export function storyOf({ call, cli, confirm, front }, laptop) {
  const inHome = (...path) => join(laptop.home, ...path);
  const onDisk = (key = KEY) =>
    AGENTS.map((agent) => inHome(FOLDERS[agent], key, 'SKILL.md')).map((path) =>
      existsSync(path) ? /Edition (\d)/.exec(readFileSync(path, 'utf8'))?.[1] : undefined,
    );
  const exposure = (version) => call('GET', `/skills/${KEY}/exposure?version=${version}`);
  const countsOf = async (version) => {
    const { items } = await call('GET', `/skills/${KEY}/outcomes`);
    const { runs, loads } = items.find((item) => item.version === version);
    return { runs, loads };
  };
  const untilCounted = (version, count) =>
    eventually(async () => assert.deepEqual(await countsOf(version), { runs: count, loads: count }));
  async function bothLoad(edition) {
    const sessions = [];
    for (const agent of AGENTS) {
      sessions.push(await laptop.session(agent, KEY));
      assert.match(
        sessions.at(-1).sent,
        new RegExp(`Edition ${edition}`),
        `${agent} did not load edition ${edition}`,
      );
    }
    return sessions;
  }
  const setUp = async () => {
    const { snippets } = JSON.parse(await cli('connect', 'claude-code', '--json'));
    const lines = snippets.find(({ id }) => id === 'setup').text.replace(/ --agent \S+/, '');
    return laptop.paste(lines, (url, code) => confirm(url, code, 'ada'));
  };

  return {
    async 'Setup signs Ada in, and connects both agents'() {
      await call('PUT', `/skills/${KEY}`, skillOf('Edition 1.'));
      await call('PUT', '/skills/checklist', skillOf('Edition 1.', 'The release checklist, in nine steps.'));
      await setUp();
      assert.deepEqual(onDisk(), ['1', '1']);
      const [device, ...others] = (await call('GET', '/devices')).items;
      assert.deepEqual([device.person.name, device.agents, others], ['ada', AGENTS, []]);
      const secret = filesIn(laptop.home).filter((path) =>
        /sh[vsk]_[\w-]{64}/.test(readFileSync(path, 'utf8')),
      );
      assert.deepEqual(secret, [inHome(DEVICE_FILE)]);
      await laptop.skillhive('doctor');
    },

    async 'A session loads a skill, searches over MCP, and is reported'() {
      for (const { found } of await bothLoad(1)) assert.match(found, /in nine steps/);
      await untilCounted(1, 2);
      const { token } = JSON.parse(readFileSync(inHome(DEVICE_FILE), 'utf8'));
      const own = (await call('GET', '/memory', undefined, token)).items;
      assert.deepEqual(
        own.map(({ tokens }) => tokens.output > 0),
        [true, true],
      );
      const { items } = await call('GET', '/feedback');
      assert.deepEqual([...new Set(items.map(({ workspace }) => workspace))], [REPOSITORY]);
    },

    async 'An update arrives with the next session'() {
      await call('PUT', `/skills/${KEY}`, skillOf('Edition 2.'));
      await laptop.session('codex', 'own-notes');
      await eventually(() => assert.deepEqual(onDisk(), ['2', '2']));
      await bothLoad(2);
      await untilCounted(2, 2);
    },

    async 'A laptop that is cut off keeps its skills, and is outstanding after a recall'() {
      await eventually(async () => assert.equal((await exposure(2)).outstanding, 1));
      front.isUp = false;
      await cli('skill', 'recall', KEY, '2', '--reason', 'A trial.');
      await bothLoad(2);
      assert.deepEqual([(await exposure(2)).outstanding, (await countsOf(2)).runs], [1, 2]);
    },

    async 'Back on the network, the recall counts down to zero, and the late use raises an alert'() {
      front.isUp = true;
      await Promise.all([
        cli('skill', 'exposure', KEY, '2', '--wait', '--timeout', '90'),
        laptop.session('claude-code', 'own-notes'),
      ]);
      assert.deepEqual(onDisk(), ['1', '1']);
      await untilCounted(2, 4);
      const { alerts } = await eventually(async () => {
        const reviews = await call('GET', '/reviews');
        assert.equal(reviews.alerts.length, 1);
        return reviews;
      });
      assert.equal(alerts[0].latest.person.name, 'ada');
      const told = (await call('GET', `/skills/${KEY}/incident?version=2`)).timeline.map(({ kind }) => kind);
      for (const step of ['written', 'fetched', 'loaded', 'recalled', 'used_after_recall', 'removed'])
        assert(told.includes(step), `the incident report lacks "${step}"`);
    },

    async "A run is rated for the version of Ada's arm, and her next words revise it"() {
      await call('PUT', '/skills/total', skillOf('Edition 1.', 'Adds up an order.'));
      await call('PUT', '/skills/total', {
        ...skillOf('Edition 2.', 'Adds up an order.'),
        rollout: { steps: [50] },
      });
      await laptop.session('codex', 'own-notes');
      const version = await eventually(() => {
        assert(onDisk('total').every(Boolean));
        return Number(onDisk('total')[0]);
      });
      const untilRated = (expected) =>
        eventually(async () => {
          const { items } = await call('GET', '/skills/total/outcomes');
          const rated = items
            .filter(({ runs }) => runs > 0)
            .map(({ version, runs, outcomes: { success, failure } }) => ({
              version,
              runs,
              success,
              failure,
            }));
          assert.deepEqual(rated, [{ version, runs: 1, ...expected }]);
        });
      const test = "import test from 'node:test';\ntest('adds up', () => {});\n";
      const work = [
        ['Skill', { skill: 'total' }],
        ['Write', { file_path: join(laptop.project, 'total.test.mjs'), content: test }],
        ['Bash', { command: 'node --test | tail -n 9' }],
      ];
      await laptop.askClaude(work, 'Add a test for the total.', '--allowedTools', 'Write,Bash');
      await untilRated({ success: 1, failure: 0 });
      await laptop.askClaude([], 'No, that is wrong. Undo it.', '--continue');
      await untilRated({ success: 0, failure: 1 });
      const { stable, candidate } = await call('GET', '/skills/total/rollout');
      assert.deepEqual([stable.rated, candidate.rated], version === 1 ? [1, 0] : [0, 1]);
    },

    async 'A suspension takes the skills away, and moves an edited one aside'() {
      appendFileSync(inHome(FOLDERS.codex, 'checklist', 'SKILL.md'), 'A tenth step.\n');
      const [{ id }] = (await call('GET', '/members')).items;
      await call('POST', `/members/${id}/suspend`, {});
      await laptop.session('codex', 'own-notes');
      await eventually(async () => assert.equal((await exposure(1)).outstanding, 0));
      assert.deepEqual([...onDisk(), ...onDisk('checklist')], Array(4).fill(undefined));
      const aside = filesIn(inHome('.local/share/skillhive/withdrawn'));
      assert(aside.some((path) => readFileSync(path, 'utf8').includes('A tenth step.')));
      for (const agent of AGENTS)
        assert.doesNotMatch((await laptop.session(agent, KEY)).sent, /Edition|nine steps/);
      await call('POST', `/members/${id}/restore`, {});
    },

    async 'Setup runs again, and its undo leaves what Ada had'() {
      await setUp();
      assert.deepEqual(onDisk(), ['1', '1']);
      await laptop.skillhive('setup', '--undo');
      assert.deepEqual(onDisk(), [undefined, undefined]);
      for (const [path, text] of Object.entries(OWN_FILES))
        assert.equal(readFileSync(inHome(path), 'utf8').slice(0, text.length), text);
      for (const path of filesIn(inHome('.codex')).filter((each) => /(config\.toml|hooks\.json)$/.test(each)))
        assert.doesNotMatch(readFileSync(path, 'utf8'), /skillhive/i);
      assert((await call('GET', '/devices')).items.every(({ ended }) => ended));
      rmSync(inHome('skillhive.mjs'));
    },
  };
}
