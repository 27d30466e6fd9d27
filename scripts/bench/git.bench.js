// Real git against the marketplace: a clone's CPU against git's own server, and a fetch's bytes against a clone's.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { startPackRecorder } from '../../test/support/pack-recorder.js';
import { childrenCpuMs } from './cost.js';
import { orgOfSize, skillText, words } from './generated-skills.js';
import { printTable } from './measure.js';
import { withServerProcess } from './own-process.js';
import { withServices } from './server.js';
import { inBatches, newVersion, upTo } from './teamed-orgs.js';

const TEAMS = 30;
const CLONES = 32;
const WARM_UP_CLONES = 200;
const SHAPES = {
  tiny: () => ({ 'SKILL.md': `---\ndescription: ${words(4)}.\n---\n${words(4)}.\n` }),
  'one file': () => ({ 'SKILL.md': skillText() }),
  'nine files': () => ({
    'SKILL.md': skillText(),
    ...Object.fromEntries(upTo(8).map((n) => [`references/${n}.md`, words(500)])),
  }),
};

const verdict = (figure, most) => (figure <= most ? 'met' : 'MISSED');
const round = (value, digits = 1) => +value.toFixed(digits);
const pktLine = (text) => (text.length + 4).toString(16).padStart(4, '0') + text;

/** The real git, which asks without the key first, as agents' clients do. */
function clientIn(home, recorder) {
  const helper = 'credential.helper=!f() { echo username=any; echo "password=$KEY"; }; f';
  const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: '1' };
  const git = async (key, ...args) => {
    const options = { cwd: home, env: { ...env, KEY: key } };
    return (await promisify(execFile)('git', ['-c', helper, ...args], options)).stdout.trim();
  };
  const packBytes = async (key, ...args) => {
    await git(key, '-c', recorder.setting, ...args);
    return recorder.lastPack().length;
  };
  return { git, packBytes };
}

/** The two runs that serve one clone over HTTP, without the web server that would start them. */
async function uploadPackMs(folder, commit) {
  const run = async (input, ...flags) => {
    const child = spawn('git', ['upload-pack', '--stateless-rpc', ...flags, folder]);
    child.stdout.resume();
    child.stdin.end(input);
    if ((await once(child, 'close'))[0] !== 0) throw new Error('git upload-pack failed.');
  };
  const before = childrenCpuMs();
  for (let clone = 0; clone < CLONES; clone++) {
    await run(undefined, '--advertise-refs');
    await run(`${pktLine(`want ${commit} side-band-64k ofs-delta no-progress\n`)}0000${pktLine('done\n')}`);
  }
  return (childrenCpuMs() - before) / CLONES;
}

const keyOf = async (org, more) =>
  JSON.parse(await org.call('/keys', 'POST', { name: 'agent', role: 'agent', ...more })).apiKey;

/** git's requests without its cost. The client remembers its `commit`. */
async function fetchByHttp(org, client) {
  const headers = { authorization: `Bearer ${client.key}`, 'x-agent-id': client.agent ?? 'agent' };
  const send = async (path, init) => {
    const response = await fetch(`${org.base}/hive.git/${path}`, { ...init, headers });
    return Buffer.from(await response.arrayBuffer()).toString('latin1', 0, 200);
  };
  const [commit] = /\w{40}(?= HEAD)/.exec(await send('info/refs?service=git-upload-pack'));
  const have = client.commit ? pktLine(`have ${client.commit}\n`) : '';
  const body = `${pktLine(`want ${commit} thin-pack\n`)}0000${have}${pktLine('done\n')}`;
  const answer = await send('git-upload-pack', { method: 'POST', body });
  if (!answer.includes(have ? `ACK ${client.commit}\nPACK` : 'NAK\nPACK')) throw new Error('A fetch failed.');
  client.commit = commit;
}

/** Each clone is a new agent's, so each waits for its record. */
async function measureClones(server, { git, packBytes }, home, org) {
  const keys = [];
  for (let clone = 0; clone < CLONES; clone++) keys.push(await keyOf(org));
  const clone = ['clone', '--bare', '--depth=1', `${org.base}/hive.git`];
  const copy = mkdtempSync(join(home, 'copy-'));
  const cold = await server.costOf(() => git(org.apiKey, 'ls-remote', `${org.base}/hive.git`));
  const commit = cold.result.slice(0, 40);
  const bytes = await packBytes(org.apiKey, ...clone, copy);
  await git('', '-C', copy, 'fsck', '--strict');
  await git('', '-C', copy, 'repack', '-adf');
  await inBatches(upTo(WARM_UP_CLONES), (n) => fetchByHttp(org, { key: org.apiKey, agent: `warm-${n}` }));
  const copies = keys.map(() => mkdtempSync(join(home, 'copy-')));
  const { cpuMs, postgresMs } = await server.costOf(() =>
    inBatches(upTo(CLONES), (n) => git(keys[n], ...clone, copies[n])),
  );
  for (const each of copies) {
    if ((await git('', '-C', each, 'rev-parse', 'HEAD')) !== commit) throw new Error('Two clones differ.');
    rmSync(each, { recursive: true });
  }
  const [ours, gits] = [cpuMs / CLONES, await uploadPackMs(copy, commit)];
  return {
    'cold refs, statements': cold.statements,
    'pack, kB': Math.round(bytes / 1000),
    'Skillhive, ms': round(ours),
    'of it Postgres': round(postgresMs / CLONES),
    'git, ms': round(gits),
    ratio: round(ours / gits, 2),
    'target 0.5': verdict(ours / gits, 0.5),
  };
}

async function measureFetches(server, { git, packBytes }, home, org) {
  const copy = mkdtempSync(join(home, 'copy-'));
  const cloned = await packBytes(
    org.apiKey,
    'clone',
    '--no-checkout',
    '--depth=1',
    `${org.base}/hive.git`,
    copy,
  );
  const fetched = async (key) => {
    const bytes = await packBytes(org.apiKey, '-C', copy, 'fetch', '--depth=1');
    await git('', '-C', copy, 'fsck', '--strict');
    const text = await git('', '-C', copy, 'show', `origin/main:plugins/${org.slug}/skills/${key}/SKILL.md`);
    if (!text.includes('\n## ')) throw new Error('A fetch did not bring the change.');
    return bytes;
  };
  await newVersion(org, 'skill-100');
  const warm = await fetched('skill-100');
  await newVersion(org, 'skill-101');
  await server.restart({}, { role: 'api' });
  const restarted = await fetched('skill-101');
  const share = Math.max(warm, restarted) / cloned;
  return {
    'clone, bytes': cloned,
    'fetch, bytes': warm,
    'after a restart': restarted,
    '%': round(100 * share, 2),
    'target 3%': verdict(share, 0.03),
  };
}

/** Each team stays at the first version of another skill, so no two have the same view. */
async function measureViews(server, org) {
  await inBatches(upTo(TEAMS), (n) =>
    org.call(`/teams/team-${n}`, 'PUT', { versions: { [`skill-${n}`]: 1 } }),
  );
  await inBatches(upTo(TEAMS), (n) => newVersion(org, `skill-${n}`));
  const teams = [];
  for (const n of upTo(TEAMS)) teams.push({ key: await keyOf(org, { team: `team-${n}` }) });
  const fetchAll = () => inBatches(teams, (team) => fetchByHttp(org, team));
  await fetchAll();
  let cost;
  for (const n of upTo(3)) {
    await newVersion(org, `skill-${200 + n}`);
    cost = await server.costOf(fetchAll);
  }
  return { 'CPU for a view, ms': round(cost.cpuMs / TEAMS), statements: round(cost.statements / TEAMS) };
}

export async function run({ small }) {
  const orgs = small
    ? [
        [400, 'one file'],
        [400, 'tiny'],
      ]
    : [
        [400, 'nine files'],
        [2000, 'tiny'],
        [5000, 'one file'],
      ];
  const home = mkdtempSync(join(tmpdir(), 'skillhive-bench-git-'));
  const recorder = await startPackRecorder();
  const client = clientIn(home, recorder);
  const [clones, fetches, views] = [[], [], []];
  try {
    await withServices((services) =>
      withServerProcess(
        services,
        {},
        async (server) => {
          for (const [skills, shape] of orgs) {
            const slug = `git-${clones.length}`;
            const org = { ...(await orgOfSize(server, skills, slug, SHAPES[shape])), slug };
            const row = { skills, shape };
            await server.restart({}, { role: 'api' });
            clones.push({ ...row, ...(await measureClones(server, client, home, org)) });
            if (shape === 'tiny')
              fetches.push({ ...row, ...(await measureFetches(server, client, home, org)) });
            if (shape === 'one file') views.push({ ...row, ...(await measureViews(server, org)) });
          }
        },
        { role: 'api' },
      ),
    );
  } finally {
    recorder.stop();
    rmSync(home, { recursive: true, force: true });
  }
  printTable("A clone's CPU, server plus Postgres, against git upload-pack on a repacked copy", clones);
  printTable('A fetch after one skill has changed', fetches);
  printTable(`Refs and a fetch for each of ${TEAMS} views, after one skill has changed`, views);
}
