// The fault suite. docs/internals/faults.md says what it does and checks.
import { mkdtempSync, openSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { hasLocalServers } from '../../test/support/services.js';
import { SmallDisk } from '../../test/support/small-disk.js';
import { chance } from './chance.js';
import { Cluster } from './cluster.js';
import { Embedded } from './embedded.js';
import { comeToRest, gatherEvidence } from './evidence.js';
import { planFaults } from './faults.js';
import { judge } from './judge.js';
import { ALL_ORGS, startLoad } from './load.js';
import { readOptions, USAGE } from './options.js';
import { printReport } from './report.js';
import { describeRound, playRound } from './rounds.js';
import { Tally } from './tally.js';
import { Traffic } from './traffic.js';

const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;

async function play({ seed, count, kinds, scratch }, cluster, traffic, tally) {
  const { adminToken, receiver } = cluster;
  const { tenants, quieten, stop } = await startLoad({
    orgs: ALL_ORGS,
    traffic,
    tally,
    seed,
    adminToken,
    receiver,
    scratch,
  });
  const context = { cluster, traffic, tally, tenants, random: chance(seed, 'faults') };

  let done = 0;
  for (const round of planFaults(seed, count, kinds)) {
    const recoveryMs = await playRound(round, context);
    const progress = `${String((done += round.length)).padStart(3)}/${count}`;
    const at = seconds(performance.now()).padStart(7);
    console.log(`${progress}  ${at}  ${describeRound(round)}: recovered in ${seconds(recoveryMs)}`);
    if (tally.of('recovers').breaches.length > 0) break;
  }

  console.log('Waiting for leases to lapse and for work to end…');
  await quieten();
  const rests = await Promise.allSettled(tenants.map((tenant) => comeToRest(tenant, cluster)));
  for (const { reason } of rests) tally.observe('recovers', !reason, reason?.message);
  await stop();
  await Promise.all(
    tenants.map(async (tenant) => judge(tally, tenant, await gatherEvidence(tenant, cluster))),
  );
}

async function run(options, cluster) {
  const logs = mkdtempSync(join(tmpdir(), 'skillhive-faults-'));
  console.log(`Seed ${options.seed}. The servers' logs are in ${logs}, and stay there after a breach.`);
  await cluster.start({ ...options, logOf: (name) => openSync(join(logs, `${name}.log`), 'a') });

  const tally = new Tally();
  const traffic = new Traffic(cluster.apiNodes, tally);
  await play(options, cluster, traffic, tally).catch((error) =>
    tally.observe('recovers', false, error.stack),
  );
  for (const { name, deaths } of Object.values(cluster.processes))
    tally.observe('alive', deaths.length === 0, `${name} ended with ${deaths.join(', ')}`);

  printReport(
    `${options.count} faults with seed ${options.seed}, in ${seconds(performance.now())}`,
    tally,
    traffic,
  );
  if (tally.breaches.length > 0) return 1;
  rmSync(logs, { recursive: true });
  return 0;
}

async function main() {
  let options;
  try {
    options = readOptions();
  } catch (error) {
    console.error(`${error.message}\nUsage: ${USAGE}`);
    return 2;
  }
  if (!options.isEmbedded && !hasLocalServers()) {
    console.error('The suite starts servers of its own. Install Postgres and Redis.');
    return 1;
  }
  const disk = SmallDisk.mount();
  const kinds = options.kinds.filter(({ needsDisk }) => disk || !needsDisk);
  if (kinds.length < options.kinds.length)
    console.error('A full disk is left out: it needs root on Linux, to mount a small file system.');
  if (kinds.length === 0) return 1;
  const scratch = mkdtempSync(join(tmpdir(), 'skillhive-faults-files-'));
  const cluster = options.isEmbedded ? new Embedded() : new Cluster();
  const interrupted = new Promise((resolve, reject) => {
    // The servers and the disk must not outlast a crash of the suite itself.
    process.on('uncaughtException', reject);
    for (const signal of ['SIGINT', 'SIGTERM'])
      process.on(signal, () => resolve(128 + constants.signals[signal]));
  });
  try {
    return await Promise.race([run({ ...options, kinds, disk, scratch }, cluster), interrupted]);
  } finally {
    await cluster.stop();
    disk?.unmount();
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

// Clients may still be retrying.
process.exit(await main().catch((error) => (console.error(error), 1)));
