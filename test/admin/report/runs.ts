import type { TestOrg } from '#test/http.js';
import { succeeds } from '../../library/selections/library.js';

/** One run for each of so many people, whose names begin with `group`. */
export function runAs(org: TestOrg, group: string, people: number, keys: string[], run: object = {}) {
  const runs = Array.from({ length: people }, (_, number) => ({
    person: `${group}-person-${number}`,
    outcome: 'success',
    skills: keys.map((key) => ({ key })),
    tokens: { input: 70, output: 20, cacheRead: 10 },
    ...run,
  }));
  return succeeds(org.post('/runs', { runs }));
}
