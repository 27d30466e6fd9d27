// Search with the server's own embedding model: indexing, queries, memory, and what indexing costs another org.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MODEL_FOLDER } from '../../test/support/model-folder.js';
import { memoryOf } from './cost.js';
import { orgOfSize } from './generated-skills.js';
import { median, p95, printTable, seededRandom, timed } from './measure.js';
import { withServerProcess } from './own-process.js';
import { withServices } from './server.js';

const TARGET = 2;
const QUERIES = 200;
const IDLE_MS = 10_000;
/** Each look is a search and a run of `ps`, which the idle reads do not have beside them. */
const POLL_MS = 2000;
const WARM_UP_READS = 4000;
const MEAN_PAUSE_MS = 5;
const random = seededRandom(3);

/** The model's time goes by tokens, and a made-up word has several. These are its own English words. */
function wordsOfModel() {
  const { vocab } = JSON.parse(readFileSync(join(MODEL_FOLDER, 'tokenizer.json'), 'utf8')).model;
  const known = Object.keys(vocab).filter((word) => /^[a-z]{3,}$/.test(word));
  const word = () => known[Math.floor(known.length ** random()) - 1];
  return (count) => Array.from({ length: count }, word).join(' ');
}

function filesOf(words) {
  const section = () => `## ${words(3)}\n\n${words(40)}.\n\n${words(40)}.\n\n`;
  return {
    'SKILL.md': `---\ndescription: ${words(50)}.\n---\n${Array.from({ length: 4 }, section).join('')}`,
  };
}

async function timeReads(org, until) {
  let isOver = false;
  const over = until.finally(() => (isOver = true));
  const times = [];
  while (!isOver) {
    times.push(await timed(() => org.call('/skills/skill-0')));
    await sleep(2 * MEAN_PAUSE_MS * random());
  }
  await over;
  return times;
}

async function warmUp(org) {
  for (let read = 0; read < WARM_UP_READS; read++) await org.call('/skills/skill-0');
}

async function measure(server, size, words) {
  const fill = (count, slug) => orgOfSize(server, count, slug, () => filesOf(words));
  const search = async (org) => JSON.parse(await org.call(`/search?q=${encodeURIComponent(words(12))}`));
  const [quiet, large] = [await fill(1, 'quiet'), await fill(size, 'large')];
  while (JSON.parse(await large.call('/projections')).items.some(({ lag }) => lag > 0)) await sleep(300);

  // With the model on only now, no import runs beside the indexing.
  await server.restart({ SKILLHIVE_EMBEDDING_MODEL: MODEL_FOLDER });
  const start = performance.now();
  // The idle reads are timed last, on compiled code. A restart alone doubles the p95 of the first few thousand.
  await Promise.all([search(large), warmUp(quiet)]);
  let modelPeak = 0;
  async function indexed() {
    while ((await search(large)).indexing) {
      modelPeak = Math.max(modelPeak, (await memoryOf(server.pid)).model);
      await sleep(POLL_MS);
    }
  }
  const busy = await timeReads(quiet, indexed());
  const indexingMs = performance.now() - start;
  if (modelPeak === 0) throw new Error('No indexing was seen. Run "skillhive doctor" with this model.');
  const idle = await timeReads(quiet, sleep(IDLE_MS));

  await server.restart({ SKILLHIVE_EMBEDDING_MODEL: MODEL_FOLDER });
  let first;
  const firstMs = await timed(async () => (first = await search(large)));
  if (first.indexing) throw new Error('The restart lost vectors.');
  const queries = [];
  while (queries.length < QUERIES) queries.push(await timed(() => search(large)));
  const memory = await memoryOf(server.pid);
  return { size, indexingMs, modelPeak, busy: p95(busy), idle: p95(idle), firstMs, queries, memory };
}

export async function run({ small }) {
  if (!existsSync(MODEL_FOLDER)) {
    console.log('\nSearch by meaning: skipped. Run "npm run fetch-model" first.');
    return;
  }
  const words = wordsOfModel();
  const results = [];
  await withServices(async (services) => {
    for (const size of small ? [1000] : [1000, 10_000]) {
      const settings = { SKILLHIVE_RATE_LIMIT: '0' };
      results.push(await withServerProcess(services, settings, (server) => measure(server, size, words)));
    }
  });
  printTable(
    'Search by meaning',
    results.map(({ size, indexingMs, firstMs, queries, memory, modelPeak }) => ({
      skills: size,
      'indexing, s': (indexingMs / 1000).toFixed(1),
      'query p50, ms': median(queries).toFixed(1),
      'query p95, ms': p95(queries).toFixed(1),
      'first after a restart, ms': Math.round(firstMs),
      'server, MB': memory.server,
      'model, MB': memory.model,
      'model while indexing, MB': modelPeak,
    })),
  );
  printTable(
    "Another org's read in ms",
    results.map(({ size, idle, busy }) => ({
      skills: size,
      'idle p95': idle.toFixed(2),
      'indexing p95': busy.toFixed(2),
      ratio: (busy / idle).toFixed(2),
      [`${TARGET} or less`]: busy / idle <= TARGET ? 'met' : 'MISSED',
    })),
  );
}
