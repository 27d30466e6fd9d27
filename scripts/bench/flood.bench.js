import { setTimeout as sleep } from 'node:timers/promises';
import { skillText } from './generated-skills.js';
import { median, p95, printTable, seededRandom, timed } from './measure.js';
import { withChild, withServerProcess } from './own-process.js';
import { withServices } from './server.js';

const TARGET = 2;
const CONNECTIONS = 64;
const MEAN_PAUSE_MS = 30;

const random = seededRandom(7);
let written = 0;

/** The times of audited uploads, one at a time. The pauses vary, so that they fall in no step with the flood. */
async function timeWrites(org, count) {
  const times = [];
  while (times.length < count) {
    const body = { files: [{ path: 'SKILL.md', content: skillText() }] };
    times.push(await timed(async () => (await org.send(`/skills/quiet-${++written}`, 'PUT', body)).text()));
    await sleep(2 * MEAN_PAUSE_MS * random());
  }
  return times;
}

/** An idle round must not pay for what the flood left behind. */
async function settle(org) {
  for (let last; ; await sleep(300)) {
    const { items } = await (await org.send('/projections')).json();
    const state = JSON.stringify(items);
    if (state === last && items.every(({ lag }) => lag === 0)) return;
    last = state;
  }
}

async function compare({ createOrg }, askFlooder, { rounds, writes }) {
  const [quiet, noisy] = [await createOrg('quiet'), await createOrg('noisy')];
  const results = [];
  for (let round = 0; round <= rounds; round++) {
    const idle = await timeWrites(quiet, writes);
    await askFlooder({ base: noisy.base, apiKey: noisy.apiKey, connections: CONNECTIONS });
    const flooded = await timeWrites(quiet, writes);
    const flood = await askFlooder('stop');
    if (flood.failed > 0 || flood.stored === 0) throw new Error(`The flood failed: ${JSON.stringify(flood)}`);
    await settle(noisy);
    results.push({ idle, flooded, flood });
  }

  // The first round warms the server up.
  const measured = results.slice(1);
  printTable(
    `An org's upload in ms, while another uploads on ${CONNECTIONS} connections`,
    measured.map(({ idle, flooded, flood }, index) => ({
      round: index + 1,
      'idle p50': median(idle).toFixed(1),
      'idle p95': p95(idle).toFixed(1),
      'flooded p50': median(flooded).toFixed(1),
      'flooded p95': p95(flooded).toFixed(1),
      'flood stored/s': Math.round(flood.stored / flood.seconds),
      'flood admitted': `${flood.stored} of ${flood.stored + flood.refused}`,
    })),
  );
  const ratio = p95(measured.flatMap(({ flooded }) => flooded)) / p95(measured.flatMap(({ idle }) => idle));
  console.log(
    `p95 of all rounds: ${ratio.toFixed(2)} times idle; target ${TARGET} or less: ${ratio <= TARGET ? 'met' : 'MISSED'}`,
  );
}

export function run({ small }) {
  const size = small ? { rounds: 2, writes: 50 } : { rounds: 4, writes: 100 };
  return withServices((services) =>
    withServerProcess(services, {}, (server) =>
      withChild('./flooder.js', (askFlooder) => compare(server, askFlooder, size)),
    ),
  );
}
