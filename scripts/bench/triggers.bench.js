// The time of a trigger estimate among 5,000 generated skills with 20 queries each, and another org's reads meanwhile.
import { orgOfSize, skillText, words } from './generated-skills.js';
import { median, printTable, timed } from './measure.js';
import { withServer, withServices } from './server.js';

const QUERIES = 20;
const TARGET_SECONDS = 10;

/** Each has eight words of the description among twelve others. */
function queriesFor(description) {
  const own = description.split(' ');
  return Array.from(
    { length: QUERIES },
    (_, at) => `${own.slice(at % 17, (at % 17) + 8).join(' ')} ${words(12)}`,
  );
}

async function measureAll(server, size) {
  const descriptions = [];
  const large = await orgOfSize(server, size, 'large', () => {
    const description = words(25);
    descriptions.push(description);
    const queries = queriesFor(description).map((query) => ({ query, should_trigger: true }));
    return { 'SKILL.md': skillText(description), 'eval_queries.json': JSON.stringify(queries) };
  });
  const other = await orgOfSize(server, 10, 'other');
  const estimate = (key, description) => {
    const queries = queriesFor(description).map((query) => ({ query, shouldTrigger: true }));
    return large.call('/trigger-estimates', 'POST', { key, description, queries });
  };

  const rows = [];
  for (const [request, send] of [
    ['a new skill, reading all queries first', () => estimate('new', words(25))],
    ['a new skill', () => estimate('new', words(25))],
    ['a copy of a description', () => estimate('copy', descriptions[1])],
    ['a served skill, unchanged', () => estimate('skill-1', descriptions[1])],
    [
      'near copies alone',
      () => large.call('/near-copies', 'POST', { skills: [{ key: 'copy', description: descriptions[1] }] }),
    ],
  ]) {
    const reads = [];
    let response;
    const work = timed(
      async () =>
        (response = JSON.parse(await send().catch((error) => JSON.stringify({ error: error.message })))),
    );
    while (!response) reads.push(await timed(() => other.call('/skills/skill-0')));
    const seconds = (await work) / 1000;
    if (response.error) throw new Error(response.error);
    rows.push({
      request,
      seconds: seconds.toFixed(2),
      [`at most ${TARGET_SECONDS}`]: seconds <= TARGET_SECONDS ? 'yes' : 'NO',
      queries: response.compared?.queries ?? '',
      displaced: response.displaces?.length ?? '',
      "another org's read, median ms": median(reads).toFixed(1),
      'slowest, ms': Math.round(Math.max(...reads)),
    });
  }
  printTable(`Trigger estimates among ${size} skills (HTTP on loopback)`, rows);
}

export const run = ({ small }) =>
  withServices(
    (services) => withServer(services, { role: 'api' }, (server) => measureAll(server, small ? 500 : 5000)),
    { orEmbedded: true },
  );
