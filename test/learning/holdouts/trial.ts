import type { TestOrg } from '#test/http.js';
import { skill } from '#test/skills.js';

export const KEY = 'migrations';
export const MIGRATIONS = skill(
  'Write each migration in a new file, and never edit a released one.',
  'description: Writes database migrations for the Postgres schema.',
);
export const ABOUT_IT = 'Write a migration that adds a column to the orders table';
export const ABOUT_OTHER = 'Rename the variable in the parser';
export const LOADED = { skills: [{ key: KEY }] };

export interface Person {
  agentId: string;
  hasSkill: boolean;
}

/** Withholds the skill from half of so many agents, and asks as each of them whether it is served. */
export async function startTrial(org: TestOrg, size: number, days = 30) {
  await org.put(`/skills/${KEY}`, MIGRATIONS);
  expect((await org.post(`/skills/${KEY}/holdout`, { percent: 50, days })).body.status).toBe('running');
  const agent = await org.as('agent');
  const people: Person[] = await Promise.all(
    Array.from({ length: size }, async (_, at) => {
      const agentId = `agent-${at}`;
      const { status } = await agent.get(`/skills/${KEY}`, { 'x-agent-id': agentId });
      return { agentId, hasSkill: status === 200 };
    }),
  );
  /** Reports each person's runs. */
  const report = async (runsOf: (person: Person) => object[], reporter = agent) => {
    const runs = people.flatMap((person) =>
      runsOf(person).map((run) => ({ agentId: person.agentId, ...run })),
    );
    const { status, body } = await reporter.post('/runs', { runs });
    expect([status, body.detail]).toEqual([202, undefined]);
    return body;
  };
  const result = async () => (await org.get(`/skills/${KEY}/holdout`)).body;
  return { agent, people, report, result };
}

/** With the skill, three of four migrations succeed, at a higher cost. Without it, one does. */
export const helpfulRuns = ({ hasSkill }: Person): object[] => [
  ...['success', hasSkill ? 'success' : 'failure', hasSkill ? 'success' : 'failure', 'failure'].map(
    (outcome, at) => ({
      prompt: ABOUT_IT,
      outcome,
      tokens: { input: 900, output: 100, cacheRead: hasSkill ? 500 : 0 },
      ...(hasSkill && at > 0 && LOADED),
    }),
  ),
  ...Array(4).fill({ prompt: ABOUT_OTHER, outcome: 'success' }),
];
