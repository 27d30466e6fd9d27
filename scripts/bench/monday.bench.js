// One skill changes, the server restarts, and every agent of a company starts at once.
import { orgOfSize, skillText } from './generated-skills.js';
import { median, p95, printTable } from './measure.js';
import { fetchGit, startMcp, syncFolder } from './monday-agent.js';
import { withChild, withServerProcess } from './own-process.js';
import { withServices } from './server.js';
import { inBatches, json, newVersion, upTo } from './teamed-orgs.js';

const FULL = { agents: 500, teams: 30, postgres: [400, 5000], embedded: [400] };
const SMALL = { agents: 200, teams: 30, postgres: [400], embedded: [] };
/** One agent in so many has neither a clone nor a synced folder yet. */
const NEWCOMERS = 20;
const MAX_SLOWDOWN = 5;

/** Each team stays at an old version of one skill and keeps another to itself, and a rollout splits every team. */
async function companyOf(server, { skills, teams, agents: count }) {
  const org = await orgOfSize(server, skills, 'monday');
  await inBatches(upTo(teams), async (n) => {
    await org.call(`/teams/team-${n}`, 'PUT', { versions: { [`skill-${n}`]: 1 } });
    await org.call(`/skills/skill-${skills - 1 - n}/owner`, 'PUT', { team: `team-${n}`, restricted: true });
    await newVersion(org, `skill-${n}`);
  });
  const upload = { files: [{ path: 'SKILL.md', content: skillText() }], rollout: { steps: [50] } };
  const { rollout } = await json(org, `/skills/skill-${teams}`, 'PUT', upload);
  if (rollout.status !== 'running') throw new Error(rollout.message);

  const agents = [];
  const cloned = new Set();
  const wantsPack = (commit) => !cloned.has(commit) && cloned.add(commit);
  await inBatches(upTo(count), async (n) => {
    const key = { name: `agent ${n}`, role: 'agent', agentId: `agent-${n}`, team: `team-${n % teams}` };
    const { apiKey } = await json(org, '/keys', 'POST', key);
    agents[n] = { apiKey, skill: `skill-${(7 * n) % (skills - teams)}` };
  });
  await inBatches(
    agents.filter((_, n) => n % NEWCOMERS > 0),
    async (agent) => (agent.commit = await fetchGit(org.base, agent, { wantsPack })),
  );

  const key = `skill-${teams + 1}`;
  await newVersion(org, key);
  const changed = (await json(org, '/folders')).items.find((item) => item.key === key);
  return { org, agents, changed };
}

async function startAll({ org: { base }, agents, changed }) {
  const failures = [];
  const programs = { MCP: startMcp, git: fetchGit, sync: (...who) => syncFolder(...who, changed) };
  await Promise.all(
    agents.flatMap((agent) =>
      Object.entries(programs).map(([name, start]) =>
        start(base, agent).catch((error) => failures.push(`${name}: ${error.message}`)),
      ),
    ),
  );
  return failures;
}

async function allOf(org, path, list) {
  const all = [];
  for (let cursor = ''; cursor !== undefined;) {
    const page = await json(org, `${path}limit=100${cursor}`);
    all.push(...page[list]);
    cursor = page.nextCursor ? `&cursor=${encodeURIComponent(page.nextCursor)}` : undefined;
  }
  return all;
}

/** How many agents exposure knows to have fetched the change, both by git and by a sync. */
async function onRecord({ org, changed: { key, version } }) {
  const downloads = await allOf(org, `/skills/${key}/exposure?version=${version}&`, 'downloads');
  const by = (channel) => downloads.filter(({ channels }) => channels.includes(channel));
  const synced = new Set(by('sync').map(({ agentId }) => agentId));
  return new Set(by('git').flatMap(({ agentId }) => (synced.has(agentId) ? agentId : []))).size;
}

async function measure(server, size, askHooks) {
  const company = await companyOf(server, size);
  const hooks = () => askHooks({ base: company.org.base, agents: company.agents });
  await askHooks('ready?');
  await server.restart();
  const alone = await server.costOf(hooks);
  const warm = await hooks();
  await server.restart();
  const storm = await server.costOf(() => Promise.all([hooks(), startAll(company)]));

  const [{ times, failures: ofHooks }, ofOthers] = storm.result;
  const failures = [
    ...[...alone.result.failures, ...warm.failures].map((each) => `${each}, alone`),
    ...ofHooks,
    ...ofOthers,
  ];
  for (const failure of new Set(failures))
    console.log(`${failures.filter((each) => each === failure).length} × ${failure}`);
  const runs = (await json(company.org, '/limits')).runsPerDay.used;
  if (failures.length === 0 && runs !== 3 * size.agents) throw new Error(`${runs} runs were recorded.`);
  return { alone, warm, storm, times, failed: failures.length, recorded: await onRecord(company) };
}

function rowOf(setting, { agents }, { alone, warm, storm, times, failed, recorded }) {
  const slowdown = p95(times) / p95(alone.result.times);
  const both = (values) => `${median(values).toFixed(0)}, ${p95(values).toFixed(0)}`;
  const verdict = (isMet) => (isMet ? 'met' : 'MISSED');
  return {
    setting,
    'failed (0)': `${failed} ${verdict(failed === 0)}`,
    [`on record (${agents})`]: `${recorded} ${verdict(recorded === agents)}`,
    'hooks alone': both(alone.result.times),
    'alone, warm': both(warm.times),
    'in the storm': both(times),
    [`p95 ratio (${MAX_SLOWDOWN})`]: `${slowdown.toFixed(1)} ${verdict(slowdown <= MAX_SLOWDOWN)}`,
    'statements a turn': (alone.statements / agents).toFixed(1),
    'storm, s': (storm.ms / 1000).toFixed(1),
    'CPU, s': (storm.cpuMs / 1000).toFixed(1),
    statements: storm.statements,
    'peak MB': storm.peakMb,
  };
}

export async function run({ small }) {
  const { postgres, embedded, ...company } = small ? SMALL : FULL;
  const rows = [];
  const storm = async (name, services, skills) => {
    const result = await withChild('monday-hooks.js', (ask) =>
      withServerProcess(services, {}, (server) => measure(server, { ...company, skills }, ask)),
    );
    rows.push(rowOf(`${name}, ${skills} skills`, company, result));
    if (result.failed > 0 || result.recorded < company.agents) process.exitCode = 1;
  };
  await withServices(async (services) => {
    for (const skills of postgres) await storm('Postgres', services, skills);
  });
  for (const skills of embedded) await storm('embedded', {}, skills);
  printTable(
    `${company.agents} agents in ${company.teams} teams start at once (hooks: median and p95, ms)`,
    rows,
  );
}
