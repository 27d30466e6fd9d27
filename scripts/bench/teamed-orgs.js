// An org with teams beside one with none. Both have the same number of skills, and of keys that take turns.
import { chunks } from '../../dist/libs/shared/kernel/index.js';
import { request } from '../support/request.js';
import { orgOfSize, skillText } from './generated-skills.js';
import { median } from './measure.js';

const AT_ONCE = 8;

const teamOf = (number) => `team-${number}`;
export const upTo = (count) => Array.from({ length: count }, (_, number) => number);
export const json = async (org, ...call) => JSON.parse(await org.call(...call));
export const newVersion = (org, key) =>
  org.call(`/skills/${key}`, 'PUT', { files: [{ path: 'SKILL.md', content: skillText() }] });

export async function inBatches(items, work) {
  for (const some of chunks(items, AT_ONCE)) await Promise.all(some.map(work));
}

async function keysOf(org, count, bindingOf) {
  const keys = [];
  for (const number of upTo(count)) {
    const wanted = { name: `agent ${number}`, role: 'agent', ...bindingOf(number) };
    keys.push(JSON.parse(await org.call('/keys', 'POST', wanted)));
  }
  return keys;
}

/**
 * Team n owns every skill whose number leaves the remainder n, restricts one of them, and stays at the first version
 * of skill n. So no two teams have the same view.
 */
async function giveTeams(org, { teams, skills }) {
  await inBatches(upTo(teams), (n) =>
    org.call(`/teams/${teamOf(n)}`, 'PUT', { versions: { [`skill-${n}`]: 1 } }),
  );
  await inBatches(upTo(skills), (n) =>
    org.call(`/skills/skill-${n}/owner`, 'PUT', { team: teamOf(n % teams), restricted: n >= skills - teams }),
  );
  await org.call('/everyone', 'PUT', { include: upTo(10).map((n) => `skill-${teams + n}`) });
}

export const SELECTIONS = {
  'its own, a glob, a tag': (n) => [`owner:${teamOf(n)}`, `skill-${n + 10}*`, 'tag:release'],
  none: () => null,
};

/** The medians of the two sides, which alternate, and take turns to go first. */
export async function compare(sides, times, measure) {
  const samples = sides.map(() => []);
  for (const round of upTo(times))
    for (const at of round % 2 ? [0, 1] : [1, 0]) samples[at].push(await measure(sides[at], round));
  return samples.map(median);
}

export async function sideOf(server, slug, size, hasTeams) {
  const org = await orgOfSize(server, size.skills, slug);
  if (hasTeams) await giveTeams(org, size);
  await inBatches(upTo(size.teams), (n) => newVersion(org, `skill-${n}`));
  const made = await keysOf(org, size.teams, (n) => hasTeams && { team: teamOf(n) });
  const [keys, keyIds] = [made.map(({ apiKey }) => apiKey), made.map(({ id }) => id)];
  const send = async (n, path, ...rest) =>
    (await request(`${server.url}/v1/orgs/${slug}${path}`, keys[n], ...rest)).text();
  return { org, send, keys, keyIds, url: `${server.url}/v1/orgs/${slug}` };
}

export const select = ({ org }, { teams }, includeOf) =>
  inBatches(upTo(teams), (n) => org.call(`/teams/${teamOf(n)}`, 'PUT', { include: includeOf(n) }));
