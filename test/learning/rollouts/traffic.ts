import { Http, type TestOrg } from '#test/http.js';
import { skill } from '#test/skills.js';

export const KEY = 'sort-logs';
const GOLDEN = (Math.sqrt(5) - 1) / 2;

export async function rollOut(org: TestOrg, rollout: object = { minHours: 0 }, key = KEY) {
  await org.put(`/skills/${key}`, skill('Sort by date.'));
  const { status } = await org.put(`/skills/${key}`, { ...skill('Sort by luck.'), rollout });
  expect(status).toBeLessThan(300);
}

export const rolloutOf = async (org: Http, key = KEY) => (await org.get(`/skills/${key}/rollout`)).body;

export interface Agent {
  http: Http;
  headers?: Record<string, string>;
}

export const agentsOfOneKey = (http: Http, count: number): Agent[] =>
  Array.from({ length: count }, (_, index) => ({ http, headers: { 'x-agent-id': `agent-${index}` } }));

export async function inTurns<Item, Result>(items: Item[], work: (item: Item) => Promise<Result>) {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += 25)
    results.push(...(await Promise.all(items.slice(start, start + 25).map(work))));
  return results;
}

export async function versionOf({ http, headers }: Agent, key = KEY): Promise<number> {
  const { status, body } = await http.get(`/skills/${key}`, headers);
  expect(status).toBe(200);
  return body.version;
}

export async function send({ http, headers }: Agent, version: number, runs: object[], key = KEY) {
  const full = runs.map((run) => ({ prompt: 'Sort the logs', skills: [{ key, version }], ...run }));
  expect((await http.post('/runs', { runs: full }, headers)).status).toBe(202);
}

/**
 * The outcomes of version 1 and 2 at these rates. They are spread evenly rather than drawn, since chance takes
 * an equal version back now and then, and the salt cannot be seeded.
 */
export function outcomesAt(...rates: number[]): (version: number) => string {
  const counts = [0, 0];
  return (version) => ((++counts[version - 1] * GOLDEN) % 1 < rates[version - 1] ? 'success' : 'failure');
}

/** All read before any reports, so a step that is taken meanwhile finds some with the version of before. */
export async function playRound(agents: Agent[], outcomeOf: (version: number) => string, key = KEY) {
  const loaded = await inTurns(agents, async (agent) => ({ agent, version: await versionOf(agent, key) }));
  await inTurns(loaded, ({ agent, version }) => {
    const run = {
      outcome: outcomeOf(version),
      durationMs: 60_000,
      tokens: { input: 900 * version, output: 100 },
    };
    return send(agent, version, [run], key);
  });
}

/** Until the rollout ends, or for 40 rounds. */
export async function playRounds(
  org: TestOrg,
  agents: Agent[],
  rates: number[],
  { key = KEY, afterRound = (): Promise<unknown> => org.drain() } = {},
) {
  const outcomeOf = outcomesAt(...rates);
  for (let round = 0; round < 40 && (await rolloutOf(org, key)).status === 'running'; round++) {
    await playRound(agents, outcomeOf, key);
    await afterRound();
  }
  return rolloutOf(org, key);
}
