import { armOf } from '#libs/library/skills';
import type { TestOrg } from '#test/http.js';

const PEOPLE = Array.from({ length: 80 }, (_, index) => `person-${index}`);

/** Each of 80 people reports ten rated runs with their arm's version, of which so many succeed. */
export async function reportArms(
  org: TestOrg,
  key: string,
  successes: { stable: number; candidate: number },
) {
  const rollout = (await org.get(`/skills/${key}/rollout`)).body;
  const runs = PEOPLE.flatMap((person) => {
    const arm = armOf(rollout, `person:${person}`);
    return Array.from({ length: 10 }, (_, index) => ({
      person,
      skills: [{ key, version: rollout[arm].version }],
      outcome: index < successes[arm] ? 'success' : 'failure',
      basis: index === 0 ? 'person' : 'check',
      tokens: { input: arm === 'stable' ? 1000 : 1500, output: 0 },
      durationMs: 4000,
    }));
  });
  expect((await org.post('/runs', { runs })).body.recorded).toBe(runs.length);
}
