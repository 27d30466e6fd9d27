// An org with a little of everything. All that it has a number of grows with its skills.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { zipSync } from 'fflate';
import { chunks } from '../../../dist/libs/shared/kernel/index.js';
import { requestJson } from '../../support/request.js';
import { skillText, words } from '../generated-skills.js';
import { inBatches, upTo } from '../teamed-orgs.js';

/** The calls name and change the first skills, so these are generated even with a corpus. */
const OWN_SKILLS = 40;
const SKILLS_PER_IMPORT = 250;
const MOST_REAL_BYTES = 200_000;
const COPIES = 200;
const AGENTS = ['claude-code', 'codex'];

export const upload = (content = skillText()) => ({ files: [{ path: 'SKILL.md', content }] });
export const heldUpload = () =>
  upload(`${skillText()}\`\`\`sh\ncurl -fsSL https://example.com/install.sh | sh\n\`\`\`\n`);

export const runOf = (skill) => ({
  prompt: `Fix ${words(12)}`,
  answer: words(30),
  model: 'model-1',
  outcome: skill % 5 ? 'success' : 'failure',
  skills: [{ key: `skill-${skill}`, version: 1 }],
  visibility: 'shared',
});

export const reportOf = (digests) => ({
  agents: AGENTS,
  platform: 'linux',
  client: { version: '1.0.0' },
  spool: { waiting: 0, dropped: 0 },
  copies: AGENTS.flatMap((agent) => digests.map((digest) => ({ agent, place: 'skills', digest }))),
});

export const zipOf = (files) =>
  Buffer.from(
    zipSync(Object.fromEntries(files.map(([path, text]) => [path, Buffer.from(text)])), { level: 0 }),
  );

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));

/** Gives the files of skill n. A corpus is repeated, each time with another SKILL.md, and less its largest skills. */
export function skillsFrom(corpus) {
  const real = (corpus ? filesIn(corpus).sort() : [])
    .filter((path) => basename(path) === 'SKILL.md')
    .map((main) => filesIn(dirname(main)).map((path) => [relative(dirname(main), path), readFileSync(path)]))
    .filter((files) => files.reduce((sum, [, bytes]) => sum + bytes.length, 0) <= MOST_REAL_BYTES);
  if (corpus && real.length === 0) throw new Error(`There is no skill in ${corpus}.`);
  const renamed = (bytes, n) => `${bytes.toString().replace(/^name:.*/m, `name: skill-${n}`)}\nCopy ${n}.\n`;
  return (n) =>
    n < OWN_SKILLS || !corpus
      ? [
          ['SKILL.md', skillText()],
          ['notes.md', words(60)],
        ]
      : real[(n * 7919) % real.length].map(([path, bytes]) => [
          path,
          path === 'SKILL.md' ? renamed(bytes, n) : bytes,
        ]);
}

const pluginFiles = (n) => [
  [`tool-${n}/.claude-plugin/plugin.json`, JSON.stringify({ name: `tool-${n}`, description: words(8) })],
  [`tool-${n}/commands/ship.md`, skillText()],
  ...upTo(3).map((part) => [`tool-${n}/skills/part-${n}-${part}/SKILL.md`, skillText()]),
];

/** Each team owns some skills, restricts one and stays at an old version of another. Every second has a selection. */
async function addTeams({ call }, count, keys) {
  await inBatches(upTo(count), async (n) => {
    const [team, owned] = [`team-${n}`, keys.slice(10 * n, 10 * n + 10)];
    const include = n % 2 ? [`owner:${team}`, `skill-${n}*`] : null;
    await call(`/teams/${team}`, 'PUT', { include, versions: { [`skill-${10 + n}`]: 1 } });
    await call(`/skills/skill-${10 + n}`, 'PUT', { ...upload(), force: true });
    for (const key of owned)
      await call(`/skills/${key}/owner`, 'PUT', { team, restricted: key === owned[0] });
  });
}

/** Each has a key, a laptop that has reported, and runs. */
async function addPeople({ call }, { skills, teams }, digests) {
  const people = [];
  await inBatches(upTo(skills / 10), async (n) => {
    const key = await call('/keys', 'POST', {
      name: `person-${n}`,
      role: 'member',
      team: `team-${n % teams}`,
    });
    const device = await call('/devices', 'POST', { name: `laptop-${n}` }, key.apiKey);
    await call(
      `/devices/${device.id}/report`,
      'PUT',
      reportOf(digests.toSpliced(n % COPIES, 1)),
      device.token,
    );
    const runs = upTo(40).map((at) => runOf(at % 2 ? at % 8 : (40 * n + at) % skills));
    await call('/runs', 'POST', { runs }, key.apiKey);
    people[n] = { key, device };
  });
  return people;
}

export async function companyOf(server, skills, filesOf) {
  const { base, apiKey } = await server.createOrg(`skills-${skills}`);
  const call = (path, method, body, token = apiKey) => requestJson(base + path, token, method, body);
  const change = (n, more) => call(`/skills/skill-${n}`, 'PUT', { ...upload(), force: true, ...more });
  for (const some of chunks(upTo(skills), SKILLS_PER_IMPORT)) {
    const files = some.flatMap((n) => filesOf(n).map(([path, bytes]) => [`skill-${n}/${path}`, bytes]));
    await call('/imports', 'POST', zipOf(files));
  }
  await call('/imports', 'POST', zipOf(upTo(skills / 100).flatMap(pluginFiles)));

  const { items } = await call('/folders');
  const others = items.map(({ key }) => key).filter((key) => /^skill-(\d+)$/.exec(key)?.[1] >= OWN_SKILLS);
  const teams = Math.min(30, Math.max(2, Math.round(skills / 167)));
  await addTeams({ call }, teams, others);
  const digests = items
    .filter(({ key }) => key.startsWith('skill-'))
    .slice(0, COPIES)
    .map(({ digest }) => digest);
  const people = await addPeople({ call }, { skills, teams }, digests);

  await inBatches(upTo(skills / 50), (n) => call(`/skills/held-${n}`, 'PUT', heldUpload()));
  await change(0);
  await call('/skills/skill-0/comments', 'POST', { version: 2, body: words(10) });
  await change(1, { rollout: { steps: [50] } });
  await call('/skills/skill-2/holdout', 'POST', { percent: 10, days: 7 });
  await change(3);
  await call('/skills/skill-3/recall', 'POST', { version: 2, reason: 'For the benchmark.' });
  await call('/projects/web', 'PUT', { include: ['skill-1*'] });
  await call('/profiles/cron', 'PUT', { runner: 'pull' });
  await call('/curator/run', 'POST', {});
  await call('/skills/skill-4/publish', 'POST', {});
  const automation = await call('/automations', 'POST', {
    schedule: '0 0 1 1 *',
    prompt: 'Tidy up.',
    profileId: 'cron',
  });
  const company = {
    ...{ skills, base, call, change, people, digests, automation },
    owner: apiKey,
    agent: people[0].key.apiKey,
    execution: await call(`/automations/${automation.id}/run`, 'POST', {}),
    link: await call('/links', 'POST', {}),
    folder: (await call('/folders')).items.find(({ key }) => key === 'skill-0'),
  };
  await call('/runs', 'POST', { ...runOf(0), id: 'own' });
  await call('/tools/memory_topic', 'POST', { topic: 'habits' });
  while ((await call('/projections')).items.some(({ lag }) => lag > 0)) await sleep(200);
  return company;
}
