// `skillhive hook` beside a Node that does nothing, from spawn to exit, on a device with 400 synced skills.
import { execFile, execFileSync } from 'node:child_process';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { saveDevice } from '../../dist/apps/cli/src/device/device-file.js';
import { claimPath, statePath } from '../../dist/apps/cli/src/hook/schedule.js';
import { eventsDir, MAX_EVENTS } from '../../dist/apps/cli/src/hook/spool.js';
import { CLI } from '../support/server-process.js';
import { median, printTable, timed } from './measure.js';
import { withServer, withServices } from './server.js';

const TARGET = 2;
const SKILLS = 400;
const ONE_FILE = new URL('../../dist/client/skillhive.mjs', import.meta.url);

const stop = { hook_event_name: 'Stop', last_assistant_message: 'It is fixed.' };
const call = (name, input, output = '') => ({
  hook_event_name: 'PostToolUse',
  tool_name: name,
  tool_input: input,
  tool_response: output,
});

/** `starts`: each of these hooks starts a sender, which is the most that one does. */
const CASES = [
  { name: 'session start', event: { hook_event_name: 'SessionStart' }, starts: true },
  { name: 'prompt', event: { hook_event_name: 'UserPromptSubmit', prompt: 'Fix the build' } },
  { name: 'load of a skill', event: call('Skill', { skill: 'skill-399' }), starts: true },
  { name: 'end of a turn', event: stop, starts: true },
  {
    name: 'command with 1 MB of output',
    agent: 'codex',
    event: call('Bash', { command: 'npm test' }, 'A line of the output.\n'.repeat(48_000)),
  },
  { name: 'end of a turn, full spool', event: stop, isFull: true },
];

async function setUp(root, url, org) {
  for (let index = 0; index < SKILLS; index++) {
    const files = ['SKILL.md', 'notes/a.md', 'notes/b.md', 'notes/c.md'].map((path) => ({
      path,
      content: `---\ndescription: Does task ${index}.\n---\n${'Take the next step.\n'.repeat(250)}`,
    }));
    await org.call(`/skills/skill-${index}`, 'PUT', { files });
  }
  const { id, token, person } = JSON.parse(await org.call('/devices', 'POST', { name: 'laptop' }));
  const dataDir = join(root, 'data');
  const folders = (name) => ({ home: join(root, name), skills: join(root, name, 'skills') });
  const agents = { 'claude-code': folders('.claude'), codex: folders('.codex') };
  saveDevice(dataDir, { url, org: 'bench', id, token, person, agents, visibility: 'private', network: {} });
  const client = join(dataDir, 'device', 'skillhive.mjs');
  copyFileSync(ONE_FILE, client);
  mkdirSync(join(root, 'web', '.git'), { recursive: true });
  writeFileSync(
    join(root, 'web', '.git', 'config'),
    '[remote "origin"]\nurl = git@example.com:acme/web.git\n',
  );

  // Settings such as NODE_EXTRA_CA_CERTS slow both starts alike, which would flatter the ratio.
  const env = { HOME: root, SKILLHIVE_DATA_DIR: dataDir };
  await promisify(execFile)(process.execPath, [client, 'hook', 'flush'], { env });
  if (readdirSync(agents.codex.skills).length < SKILLS) throw new Error('The skills were not synced.');
  return { root, dataDir, env, programs: { CLI, 'one file': client } };
}

async function measure(
  { root, dataDir, env, programs },
  { agent = 'claude-code', event, starts, isFull },
  rounds,
) {
  const times = { bare: [], CLI: [], 'one file': [] };
  const node = (args, input) => timed(() => execFileSync(process.execPath, args, { env, input }));
  rmSync(eventsDir(dataDir), { recursive: true, force: true });
  mkdirSync(eventsDir(dataDir), { recursive: true });
  for (let index = 0; isFull && index < MAX_EVENTS; index++)
    writeFileSync(join(eventsDir(dataDir), `${Date.now()}-${index}.${crypto.randomUUID()}.step.json`), '{}');

  for (let round = 0; round < rounds; round++) {
    times.bare.push(await node(['-e', '']));
    for (const [name, program] of Object.entries(programs)) {
      const id = crypto.randomUUID();
      const input = JSON.stringify({ ...event, session_id: id, prompt_id: id, cwd: join(root, 'web') });
      // A spool fills only while its sender is stuck.
      if (isFull) writeFileSync(claimPath(dataDir), '');
      if (starts) rmSync(statePath(dataDir), { force: true });
      times[name].push(await node([program, 'hook', agent], input));
      if (isFull) rmSync(claimPath(dataDir));
      if (starts && !existsSync(claimPath(dataDir))) throw new Error('The hook started no sender.');
      while (existsSync(claimPath(dataDir))) await sleep(20);
    }
  }
  const ratioOf = (name) => median(times[name].map((ms, round) => ms / times.bare[round]));
  const cells = Object.keys(programs).flatMap((name) => [
    [`${name}, ms`, median(times[name]).toFixed(1)],
    [`${name}, ratio`, ratioOf(name).toFixed(2)],
  ]);
  return {
    'bare node, ms': median(times.bare).toFixed(1),
    ...Object.fromEntries(cells),
    met: Object.keys(programs).every((name) => ratioOf(name) <= TARGET) ? 'yes' : 'NO',
  };
}

export async function run({ small }) {
  const rounds = small ? 5 : 15;
  const root = mkdtempSync(join(tmpdir(), 'skillhive-bench-'));
  const rows = [];
  const measureAll = async (laptop, server) => {
    for (const each of CASES)
      rows.push({ event: each.name, server, ...(await measure(laptop, each, rounds)) });
  };
  try {
    const withLaptop = async ({ url, createOrg }) => {
      const laptop = await setUp(root, url, await createOrg('bench'));
      await measureAll(laptop, 'up');
      return laptop;
    };
    const laptop = await withServices((services) => withServer(services, {}, withLaptop), {
      orEmbedded: true,
    });
    await measureAll(laptop, 'down');
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
  printTable(`A hook (median of ${rounds} interleaved rounds; target: a ratio of at most ${TARGET})`, rows);
}
