// The memory of `skillhive serve` on the embedded default, from its first start, beside the same on Postgres.
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { MODEL_FOLDER } from '../../test/support/model-folder.js';
import { cliOf } from '../support/server-process.js';
import { megabytesOf, memoryOf } from './cost.js';
import { orgOfSize, skillText, words } from './generated-skills.js';
import { printTable } from './measure.js';
import { withServerProcess } from './own-process.js';
import { withServices } from './server.js';

const REST_MS = 2000;
const POLL_MS = 250;
const PNG = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');

/** The model's processes come and go, so their peak is sampled. */
async function peakOf(server, work) {
  const cost = server.costOf(work);
  const ended = cost.then(() => true);
  let model = 0;
  do model = Math.max(model, (await memoryOf(server.pid)).model);
  while (!(await Promise.race([ended, sleep(POLL_MS)])));
  return { server: (await cost).peakMb, model };
}

async function searchWhenIndexed(org) {
  while (JSON.parse(await org.call(`/search?q=${words(3)}`)).indexing) await sleep(POLL_MS);
}

async function storeAndFetch(org, bytes) {
  const file = { path: 'assets/large.png', content: bytes.toString('base64'), encoding: 'base64' };
  await org.call('/skills/large', 'PUT', { files: [{ path: 'SKILL.md', content: skillText() }, file] });
  const response = await org.send(`/skills/large/files/${file.path}?version=1`);
  if (!bytes.equals(Buffer.from(await response.arrayBuffer())))
    throw new Error('The file came back changed.');
}

async function measure(server, { skills, mebibytes }) {
  const atRest = () => sleep(REST_MS).then(() => memoryOf(server.pid));
  let org;
  const figures = { 'first start, peak': { server: megabytesOf(server.pid, 'VmHWM') } };
  figures['then idle'] = await atRest();
  figures[`importing and searching ${skills} skills, peak`] = await peakOf(server, async () => {
    org = await orgOfSize(server, skills);
    await searchWhenIndexed(org);
  });
  await server.restart();
  await searchWhenIndexed(org);
  figures['idle after a restart and a search'] = await atRest();
  figures[`storing and fetching an image of ${mebibytes} MiB, peak`] = await peakOf(server, () =>
    storeAndFetch(org, Buffer.concat([PNG, randomBytes(mebibytes << 20)])),
  );
  return figures;
}

export function run({ small, baseline }) {
  const size = small ? { skills: 50, mebibytes: 2 } : { skills: 400, mebibytes: 20 };
  const hasModel = existsSync(MODEL_FOLDER);
  if (!hasModel) console.log('\nFor the figures with the embedding model, run "npm run fetch-model" first.');
  return withServices(async (services) => {
    const setups = [
      ['embedded', {}, {}],
      hasModel && ['with the model', {}, { SKILLHIVE_EMBEDDING_MODEL: MODEL_FOLDER }],
      ['on Postgres', services, {}],
      baseline && ['the other checkout, embedded', {}, {}, { cli: cliOf(baseline) }],
    ].filter(Boolean);
    const rows = {};
    for (const [name, storage, settings, options] of setups) {
      const figures = await withServerProcess(storage, settings, (server) => measure(server, size), options);
      for (const [when, { server, model }] of Object.entries(figures))
        (rows[when] ??= { when })[name] = model ? `${server} + ${model}` : server;
    }
    printTable("Resident MB of the server + of the model's processes", Object.values(rows));
  });
}
