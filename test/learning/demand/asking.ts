import type { TestOrg } from '#test/http.js';
import { skill } from '#test/skills.js';
import { succeeds } from '../../library/selections/library.js';

export const search = async (who: TestOrg, q: string, more = '', headers?) =>
  (await succeeds(who.get(`/search?q=${encodeURIComponent(q)}${more}`, headers))).items;

/** The keys that a search finds, which leaves no record. */
export const found = async (who: TestOrg, q: string, more = '') =>
  (await search(who, q, `&record=false${more}`)).map(({ key }) => key);

export const add = (org: TestOrg, key: string, description: string, query = '', ...files: object[]) =>
  succeeds(org.put(`/skills/${key}${query}`, skill(description, `description: ${description}`, ...files)));

export const people = (org: TestOrg, count: number, more: object = {}) =>
  Promise.all(
    Array.from({ length: count }, (_, at) => org.as({ name: `person ${at}`, role: 'agent', ...more })),
  );

/** Each query is asked by another person. */
export async function askEach(org: TestOrg, queries: string[], more: object = {}) {
  const askers = await people(org, queries.length, more);
  for (const [at, query] of queries.entries()) await search(askers[at], query);
  return askers;
}

export const demandOf = async (who: TestOrg, query = '') =>
  (await succeeds(who.get(`/demand${query}`))).items;

export async function use(who: TestOrg, key: string, prompt: string | undefined, more: object = {}) {
  await succeeds(who.post('/runs', { outcome: 'success', prompt, skills: [{ key, version: 1 }], ...more }));
  await who.drain();
}
