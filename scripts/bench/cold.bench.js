// What the first request after a restart costs, and what one large skill costs everyone else.
import { randomBytes } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { ZipFile } from 'yazl';
import { sha256 } from '../../dist/libs/shared/kernel/index.js';
import { request } from '../support/request.js';
import { cliOf } from '../support/server-process.js';
import { orgOfSize, skillText, words } from './generated-skills.js';
import { p95, printTable, timed } from './measure.js';
import { withChild, withServerProcess } from './own-process.js';
import { withServices } from './server.js';
import { inBatches, json, newVersion, upTo } from './teamed-orgs.js';

const FULL = { skills: 5000, plugins: 20, teams: 30, agents: 100, mebibytes: 20 };
const SMALL = { skills: 500, plugins: 5, teams: 10, agents: 40, mebibytes: 20 };
const SKILLS_PER_PLUGIN = 10;
const MAX_STATEMENTS = 150;
const MAX_RATIO = 2;
const IDLE_MS = 1500;
const INDEX = '/.well-known/agent-skills/index.json';

const judged = (value, most, digits = 0) => `${value.toFixed(digits)} ${value <= most ? 'met' : 'MISSED'}`;

const severalFiles = () => ({
  'SKILL.md': skillText(),
  'references/guide.md': words(400),
  'references/terms.md': words(100),
});

async function addPlugins(org, count) {
  const zip = new ZipFile();
  const add = (path, text) => zip.addBuffer(Buffer.from(text), path);
  for (const n of upTo(count)) {
    add(`plugin-${n}/.claude-plugin/plugin.json`, JSON.stringify({ name: `plugin-${n}` }));
    for (const part of upTo(SKILLS_PER_PLUGIN))
      add(`plugin-${n}/skills/part-${n}-${part}/SKILL.md`, skillText());
  }
  zip.end();
  await org.call('/imports', 'POST', await buffer(zip.outputStream));
}

/** Every team has a view of its own, and a rollout splits each. */
async function companyOf(server, { skills, plugins, teams }) {
  const org = await orgOfSize(server, skills - plugins * SKILLS_PER_PLUGIN, 'cold', severalFiles);
  await addPlugins(org, plugins);
  const keys = [];
  await inBatches(upTo(teams), async (n) => {
    await org.call(`/teams/team-${n}`, 'PUT', { versions: { [`skill-${n}`]: 1 } });
    await newVersion(org, `skill-${n}`);
    keys[n] = (
      await json(org, '/keys', 'POST', { name: `team ${n}`, role: 'agent', team: `team-${n}` })
    ).apiKey;
  });
  const upload = { files: [{ path: 'SKILL.md', content: skillText() }], rollout: { steps: [50] } };
  const { rollout } = await json(org, `/skills/skill-${teams}`, 'PUT', upload);
  if (rollout.status !== 'running') throw new Error(rollout.message);
  return async (path, agent) => (await request(org.base + path, keys[agent % teams])).text();
}

async function coldReads(server, size) {
  const read = await companyOf(server, size);
  const isIndex = (text) => JSON.parse(text).skills.length >= size.skills;
  const reads = [
    ['well-known index', INDEX, 1, isIndex],
    [`the same, ${size.agents} agents at once`, INDEX, size.agents, isIndex],
    ['git refs', '/hive.git/info/refs?service=git-upload-pack', 1, (text) => text.includes('refs/heads/')],
    ['search', '/search?q=skill-7', 1, (text) => JSON.parse(text).items[0].key === 'skill-7'],
  ];
  const rows = [];
  for (const [name, path, agents, isRight] of reads) {
    await server.restart({}, { role: 'api' });
    const cost = await server.costOf(() => Promise.all(upTo(agents).map((agent) => read(path, agent))));
    if (!cost.result.every(isRight)) throw new Error(`A wrong answer for ${name}.`);
    rows.push({
      read: name,
      [`statements (${MAX_STATEMENTS})`]:
        agents > 1 ? cost.statements : judged(cost.statements, MAX_STATEMENTS),
      'server CPU, ms': cost.serverMs,
      'Postgres CPU, ms': cost.postgresMs,
      ms: cost.ms.toFixed(0),
      'peak MB': cost.peakMb,
    });
  }
  printTable(`Just restarted: ${size.skills} skills, ${size.teams} teams, plugins and a rollout`, rows);
}

/** A read every 10 ms until the work has ended. */
async function p95During(org, work) {
  let isOver = false;
  const times = [];
  const ended = work.finally(() => (isOver = true));
  while (!isOver) {
    times.push(await timed(() => org.call('/skills/skill-0')));
    await sleep(10);
  }
  return { p95: p95(times), outcome: await ended };
}

async function largeDownloads(server, { agents, mebibytes }, askAgents) {
  const [org, other] = [await server.createOrg('large'), await orgOfSize(server, 1, 'other')];
  const video = randomBytes(mebibytes << 20);
  const files = [
    { path: 'SKILL.md', content: skillText() },
    { path: 'assets/tour.mp4', content: video.toString('base64'), encoding: 'base64' },
  ];
  await org.call('/skills/tour', 'PUT', { files });
  for (const { key, digest } of (await json(org, '/skills?state=pending')).items)
    await org.call(`/skills/${key}/approve`, 'POST', { digest });
  const { url, digest } = (await json(org, INDEX)).skills.find(({ name }) => name === 'tour');
  const { apiKey } = await json(org, '/keys', 'POST', { name: 'agents', role: 'agent' });

  const rows = [];
  for (const [route, path, expected] of [
    ['archive', `/.well-known/agent-skills/${url}`, digest.replace('sha256:', '')],
    ['raw file', '/skills/tour/files/assets/tour.mp4', sha256(video)],
  ]) {
    await server.restart();
    await p95During(other, sleep(IDLE_MS / 2));
    const idle = await p95During(other, sleep(IDLE_MS));
    const calls = upTo(agents).map(() => ({ url: org.base + path, token: apiKey }));
    const cost = await server.costOf(() => p95During(other, askAgents(calls)));
    const body = await buffer((await org.send(path)).body);
    const wrong = cost.result.outcome.find((outcome) => outcome !== body.length);
    if (wrong !== undefined || sha256(body) !== expected)
      throw new Error(`A wrong ${route}: ${wrong ?? 'its digest'}.`);
    rows.push({
      route: `${server.databaseUrl ? 'Postgres' : 'embedded'}, ${route}`,
      'MB: idle, peak': `${cost.startMb}, ${cost.peakMb}`,
      [`memory (${MAX_RATIO})`]: judged(cost.peakMb / cost.startMb, MAX_RATIO, 2),
      "another org's p95, ms": `${idle.p95.toFixed(1)}, ${cost.result.p95.toFixed(1)}`,
      [`p95 (${MAX_RATIO})`]: judged(cost.result.p95 / idle.p95, MAX_RATIO, 2),
      'CPU, ms': cost.cpuMs,
      ms: cost.ms.toFixed(0),
    });
  }
  return rows;
}

/** With `--baseline`, that checkout's server is measured instead. */
export function run({ small, baseline }) {
  const size = small ? SMALL : FULL;
  const options = baseline ? { cli: cliOf(baseline) } : {};
  return withServices(async (services) => {
    await withServerProcess(services, {}, (server) => coldReads(server, size), options);
    const rows = [];
    await withChild('downloaders.js', async (ask) => {
      for (const each of [services, {}])
        rows.push(
          ...(await withServerProcess(each, {}, (server) => largeDownloads(server, size, ask), options)),
        );
    });
    printTable(`${size.agents} agents fetch a skill of ${size.mebibytes} MiB from a restarted server`, rows);
  });
}
