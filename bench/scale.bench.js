// Search and the listing in an org of 10,000 generated skills beside one of 1,000, through the real server.
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';
import { median, printTable, seededRandom, timed } from './measure.js';
import { withServer, withServices } from './server.js';

const SIZES = [1000, 10_000];
const TARGET_RATIO = 10;
const REQUESTS = 200;
const CHANGES = 7;
const SKILLS_PER_IMPORT = 500;
const VOCABULARY = 50_000;
const SYLLABLES = [...'bdfgklmnprtvz'].flatMap((consonant) => [...'aiou'].map((vowel) => consonant + vowel));

const random = seededRandom(1);

/** Drawn by Zipf's law, so a few words are in every skill and most are in few. */
function word() {
  let text = '';
  const rank = Math.floor(VOCABULARY ** random()) + SYLLABLES.length;
  for (let rest = rank; rest > 0; rest = Math.floor(rest / SYLLABLES.length))
    text += SYLLABLES[rest % SYLLABLES.length];
  return text;
}
const words = (count) => Array.from({ length: count }, word).join(' ');
const section = () => `## ${words(3)}\n\n${words(40)}.\n\n${words(40)}.\n\n`;
const skillText = () =>
  `---\ndescription: ${words(25)}.\n---\n${Array.from({ length: 4 }, section).join('')}`;

async function orgOfSize(server, size) {
  const { call: org } = await server.createOrg(`skills-${size}`);
  for (let first = 0; first < size; first += SKILLS_PER_IMPORT) {
    const zip = new ZipFile();
    for (let number = first; number < first + SKILLS_PER_IMPORT; number++)
      zip.addBuffer(Buffer.from(skillText()), `skill-${number}/SKILL.md`, { compress: false });
    zip.end();
    await org('/imports', 'POST', await buffer(zip.outputStream));
  }
  const { total } = JSON.parse(await org('/skills?limit=1')).listing;
  if (total < size) throw new Error(`Only ${total} of ${size} skills are served.`);
  return org;
}

const query = () => `q=${encodeURIComponent(words(10))}`;
const search = (org) => timed(() => org(`/search?limit=10&${query()}`));

async function searchAfterChange(org) {
  await org('/skills/skill-0', 'PUT', { files: [{ path: 'SKILL.md', content: skillText() }] });
  return search(org);
}

const CASES = [
  { name: 'first search (builds the index)', times: 1, measure: search },
  { name: 'search', times: REQUESTS, measure: search, hasTarget: true },
  { name: 'listing', times: REQUESTS, measure: (org) => timed(() => org('/listing')), hasTarget: true },
  {
    name: 'listing with q',
    times: REQUESTS,
    measure: (org) => timed(() => org(`/listing?${query()}`)),
    hasTarget: true,
  },
  { name: 'first search after one change', times: CHANGES, measure: searchAfterChange },
];

async function compare({ name, times, measure, hasTarget }, orgs) {
  const stalls = monitorEventLoopDelay({ resolution: 1 });
  stalls.enable();
  const samples = orgs.map(() => []);
  for (let round = 0; round < times; round++) {
    for (const [at, org] of orgs.entries()) samples[at].push(await measure(org));
  }
  stalls.disable();
  const [small, large] = samples.map(median);
  return {
    request: name,
    [`ms at ${SIZES[0]}`]: small.toFixed(2),
    [`ms at ${SIZES[1]}`]: large.toFixed(2),
    ratio: (large / small).toFixed(1),
    [`at most ${TARGET_RATIO}`]: hasTarget ? (large / small <= TARGET_RATIO ? 'yes' : 'NO') : '',
    'longest stall, ms': Math.round(stalls.max / 1e6),
  };
}

async function measureAll(server) {
  const orgs = [];
  for (const size of SIZES) orgs.push(await orgOfSize(server, size));
  const rows = [];
  for (const each of CASES) rows.push(await compare(each, orgs));
  const engine = server.databaseUrl ? 'Postgres' : 'the embedded database';
  printTable(`Skills in one org (HTTP on loopback, ${engine}; medians of interleaved requests)`, rows);
}

export const run = () =>
  withServices((services) => withServer(services, { role: 'api' }, measureAll), { orEmbedded: true });
