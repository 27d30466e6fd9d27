// What running rollouts cost a reader. With twenty of them, almost every agent has a library of its own.
import { orgOfSize, skillText, words } from './generated-skills.js';
import { median, printTable, timed } from './measure.js';
import { withServer, withServices } from './server.js';

const FULL = { skills: 5000, agents: 200 };
const SMALL = { skills: 500, agents: 30 };
const ROLLOUTS = 20;

const REQUESTS = {
  'one skill': () => '/skills/skill-0',
  listing: () => '/listing',
  search: () => `/search?q=${words(3)}`,
  'folder index': () => '/folders',
  'git refs': () => '/hive.git/info/refs?service=git-upload-pack',
};

async function sideOf(server, { skills }, rollouts) {
  const org = await orgOfSize(server, skills, `rollouts-${rollouts}`);
  for (let n = 0; n < rollouts; n++) {
    const upload = { files: [{ path: 'SKILL.md', content: skillText() }], rollout: { steps: [50] } };
    const { rollout } = JSON.parse(await org.call(`/skills/skill-${n}`, 'PUT', upload));
    if (rollout.status !== 'running') throw new Error(rollout.message);
  }
  const { apiKey } = JSON.parse(await org.call('/keys', 'POST', { name: 'agents', role: 'agent' }));
  return async (path, agent) => {
    const headers = { authorization: `Bearer ${apiKey}`, 'x-agent-id': agent };
    const response = await fetch(`${server.url}/v1/orgs/rollouts-${rollouts}${path}`, { headers });
    const text = await response.text();
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${text}`);
  };
}

async function measure(server, size) {
  const sides = [await sideOf(server, size, 0), await sideOf(server, size, ROLLOUTS)];
  const rows = [];
  for (const [request, pathOf] of Object.entries(REQUESTS)) {
    for (const ask of sides) await ask(pathOf(), 'warm-up');
    const round = async () => {
      const times = sides.map(() => []);
      for (let n = 0; n < size.agents; n++)
        for (const [at, ask] of sides.entries())
          times[at].push(await timed(() => ask(pathOf(), `agent-${rows.length}-${n}`)));
      return times.map((each) => median(each).toFixed(1)).join(', ');
    };
    rows.push({ request, "an agent's first, ms": await round(), 'its second, ms': await round() });
  }
  printTable(
    `Medians with no rollout, and with ${ROLLOUTS} (${size.skills} skills, ${size.agents} agents)`,
    rows,
  );
}

export function run({ small }) {
  return withServices((services) =>
    withServer(services, { role: 'api' }, (server) => measure(server, small ? SMALL : FULL)),
  );
}
