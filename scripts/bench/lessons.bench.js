// What search gains by learning from use, what that costs, and how well unmet demand is grouped.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LocalModel } from '../../dist/libs/infra/embedding/index.js';
import { JobRunner } from '../../dist/libs/infra/jobs/index.js';
import { chunks, groupBy } from '../../dist/libs/shared/kernel/index.js';
import { MODEL_FOLDER } from '../../test/support/model-folder.js';
import { requestJson } from '../support/request.js';
import { median, printTable, timed } from './measure.js';
import { readSkills } from './search.bench.js';
import { withServer, withServices } from './server.js';

const linesOf = (path) => readFileSync(path, 'utf8').trim().split('\n');
const NEEDS = linesOf(join(import.meta.dirname, 'reworded-needs.txt')).map((line) => line.split(' | '));
const REQUESTS = join(import.meta.dirname, '../../test/fixtures/requests/tune.jsonl');
/** The first batch of them is enough, as each is searched several times. */
const MAX_REQUESTS = 425;
const HOLDERS = 10;
const LESSONS_EACH = 1000;

async function open(server, slug) {
  const org = await server.createOrg(slug);
  const as = (key) => (path, method, body) =>
    requestJson(`${server.url}/v1/orgs/${slug}${path}`, key, method, body);
  const call = as(org.apiKey);
  const drain = () => server.app.get(JobRunner).drain({ orgId: org.id });
  return {
    call,
    drain,
    person: async () => as((await call('/keys', 'POST', { name: 'person', role: 'agent' })).apiKey),
    async teach(who, lessons) {
      const runs = lessons.map(({ query, key }) => ({
        outcome: 'success',
        prompt: query,
        skills: [{ key, version: 1 }],
      }));
      for (const some of chunks(runs, 200)) await who('/runs', 'POST', { runs: some });
      await drain();
    },
  };
}

const search = (who, query, record = false) =>
  who(`/search?limit=5&record=${record}&q=${encodeURIComponent(query)}`);

async function score(who, requests) {
  const counts = { first: 0, five: 0, none: 0 };
  for (const { query, key } of requests) {
    const { items, nothingFits } = await search(who, query);
    // For a request with no skill, an empty answer is the right one.
    counts.first += items[0]?.key === key;
    counts.five += items.some((item) => item.key === key);
    counts.none += !!nothingFits;
  }
  return counts;
}

async function install(org, corpus) {
  const keys = new Map();
  for (const [at, { id, key }] of readSkills(corpus).entries()) {
    const unique = [...keys.values()].includes(key) ? `${key}-${at}` : key;
    const files = [{ path: 'SKILL.md', content: readFileSync(join(corpus, id, 'SKILL.md'), 'utf8') }];
    // A skill that the audit refuses is left out, with its requests.
    const receipt = await org.call(`/skills/${unique}`, 'PUT', { files }).catch(() => undefined);
    if (receipt?.state === 'active') keys.set(id, unique);
  }
  await org.drain();
  return keys;
}

/** Two skills in three are taught their first request. Each need's first wording is taught to a skill that is not about it. */
async function measureGain(org, keys, requests) {
  const covered = requests.flatMap(({ query, skill }) =>
    keys.has(skill) ? { query, key: keys.get(skill) } : [],
  );
  const bySkill = [...groupBy(covered, ({ key }) => key).values()];
  const taught = bySkill.filter(({ length }, at) => length > 1 && at % 3 !== 0);
  const needs = NEEDS.map((wordings, at) =>
    wordings.map((query) => ({ query, key: [...keys.values()][7 * at] })),
  );
  const sets = {
    'the request that was taught': taught.map(([first]) => first),
    'a taught need in other words': needs.flatMap((each) => each.slice(1)),
    'another task for a taught skill': taught.flatMap((each) => each.slice(1)),
    'a skill that was not taught': bySkill.filter((each) => !taught.includes(each)).flat(),
    'no skill covers it': requests.filter(({ skill }) => !skill),
  };
  const who = await org.person();
  const before = [];
  for (const set of Object.values(sets)) before.push(await score(who, set));
  await org.teach(
    who,
    [...taught, ...needs].map(([first]) => first),
  );
  const rows = [];
  for (const [at, [name, set]] of Object.entries(sets).entries()) {
    const after = await score(who, set);
    const change = (count) => `${before[at][count]} to ${after[count]}`;
    rows.push({
      requests: name,
      of: set.length,
      first: change('first'),
      'top 5': change('five'),
      'nothing fits': change('none'),
    });
  }
  printTable(`Before and after learning (${keys.size} skills)`, rows);
}

async function measureTime(org, keys, requests) {
  const who = await org.person();
  const time = async (mark) => {
    const times = [];
    for (const { query } of requests) times.push(await timed(() => search(who, `${query} ${mark}`)));
    return median(times).toFixed(1);
  };
  const few = await time('please');
  const skills = [...keys.values()];
  for (let holder = 0; holder < HOLDERS; holder++) {
    const lessons = Array.from({ length: LESSONS_EACH }, (_, at) => ({
      query: `${requests[(at + holder) % requests.length].query.slice(0, 120)} ${holder}-${at}`,
      key: skills[at % skills.length],
    }));
    await org.teach(await org.person(), lessons);
  }
  console.log(`Median search over HTTP: ${few} ms with those lessons, ${await time('now')} ms with 10,000.`);
}

async function measureGroups(server) {
  const org = await open(server, 'demand');
  await org.drain();
  for (let wording = 0; wording < NEEDS[0].length; wording++) {
    const who = await org.person();
    for (const need of NEEDS) await search(who, need[wording], true);
  }
  await org.call('/demand');
  await org.drain();
  const { items } = await org.call('/demand');
  printTable(
    `Unmet demand: ${items.length} groups for ${NEEDS.length} needs, each asked in four wordings`,
    items.map(({ phrases, searches }) => ({ phrases: phrases.join(', '), searches })),
  );
}

async function measure(server, { corpus, small }) {
  await measureGroups(server);
  if (!corpus) return console.log('\nLearning: skipped. Pass --corpus <folder>.');
  const requests = linesOf(REQUESTS)
    .slice(0, MAX_REQUESTS)
    .map((line) => JSON.parse(line));
  const org = await open(server, 'lessons');
  const keys = await install(org, corpus);
  await measureGain(org, keys, requests);
  if (!small) await measureTime(org, keys, requests);
}

/** SKILLHIVE_EMBEDDING_MODEL=off measures it by words alone. */
export function run(options) {
  const env = { SKILLHIVE_EMBEDDING_MODEL: process.env.SKILLHIVE_EMBEDDING_MODEL ?? MODEL_FOLDER };
  return withServices((services) =>
    withServer(services, { role: 'api', env }, async (server) => {
      while ((await server.app.get(LocalModel).state()) === 'loading') await sleep(100);
      console.log(`The model is ${await server.app.get(LocalModel).state()}.`);
      await measure(server, options);
    }),
  );
}
