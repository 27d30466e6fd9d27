// Backing up, restoring and deleting one large org with the CLI: time, peak memory, and another org's writes.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SkillhiveClient } from '../../dist/libs/shared/client/index.js';
import { createDatabase } from '../../test/support/services.js';
import { CLI, installationEnv, whenReady } from '../support/server-process.js';
import { printTable, timed } from './measure.js';
import { withChild } from './own-process.js';
import { withServices } from './server.js';

const SIZES = { full: [100_000, 1_000_000], small: [10_000, 100_000] };
const TELL_PEAK = `data:text/javascript,process.on('exit', () => console.log('peak', process.resourceUsage().maxRSS))`;
const WRITE_PAUSE_MS = 50;

/** `megabytes` resolves at the process's end, with the peak of its resident memory. */
function skillhive(args, env) {
  const child = spawn(process.execPath, ['--import', TELL_PEAK, CLI, ...args], {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  let output = '';
  child.stdout.on('data', (chunk) => (output += chunk));
  const megabytes = once(child, 'close').then(([code]) => {
    if (code !== 0) throw new Error(`"${args.join(' ')}" ended with ${code}.`);
    return Math.round(/peak (\d+)/.exec(output)[1] / 1024);
  });
  return { child, url: Promise.race([whenReady(child), megabytes]), megabytes };
}

/** The times of another org's writes, for as long as `work` runs. */
async function writesDuring(url, token, work) {
  const { slug, apiKey } = await new SkillhiveClient({ url, token }).createOrg(`other-${randomUUID()}`);
  const org = new SkillhiveClient({ url, token: apiKey, retries: 0 }).org(slug);
  let isDone = false;
  const working = work().finally(() => (isDone = true));
  const times = [];
  while (!isDone) {
    times.push(await timed(() => org.putProfile('ops', { model: `model-${times.length}` })));
    await sleep(WRITE_PAUSE_MS);
  }
  await working;
  return times.sort((left, right) => left - right);
}

/** Each step has a new server without workers, so that its peak is that step's. */
async function measure(env, args) {
  const server = skillhive(['serve', '--role', 'api'], env);
  const row = {};
  try {
    const url = await server.url;
    const times = await writesDuring(url, env.SKILLHIVE_ADMIN_TOKEN, async () => {
      const start = performance.now();
      const peak = await (args ? skillhive(args, { ...env, SKILLHIVE_URL: url }).megabytes : sleep(3000));
      Object.assign(row, { s: ((performance.now() - start) / 1000).toFixed(1), 'CLI MB': peak ?? '' });
    });
    row["other org's p95, ms"] = times[Math.floor(0.95 * times.length)].toFixed(0);
  } finally {
    server.child.kill();
  }
  return { ...row, 'server MB': await server.megabytes };
}

async function measureOrg(services, size) {
  const database = await createDatabase(services.databaseUrl);
  const folder = mkdtempSync(join(tmpdir(), 'skillhive-bench-'));
  const file = join(folder, 'acme.backup');
  const env = installationEnv(database.url, services.redisUrl, {
    SKILLHIVE_DATA_DIR: folder,
    SKILLHIVE_EMBEDDING_MODEL: 'off',
    SKILLHIVE_RATE_LIMIT: '0',
    SKILLHIVE_LOG_LEVEL: 'warn',
  });
  const steps = {
    idle: undefined,
    backup: ['backup', file, '--org', 'acme'],
    delete: ['org', 'delete', 'acme', '--confirm', 'acme'],
    restore: ['restore', file],
    'restore --replace': ['restore', file, '--replace'],
  };
  try {
    await withChild('./rebuild-node.js', (ask) => ask({ env, task: 'seedLog', args: [size] }));
    const rows = [];
    for (const [step, args] of Object.entries(steps)) rows.push({ step, ...(await measure(env, args)) });
    printTable(
      `An org of ${size} events, in a file of ${(statSync(file).size / 2 ** 20).toFixed(0)} MB`,
      rows,
    );
  } finally {
    await database.drop();
    rmSync(folder, { recursive: true, force: true });
  }
}

export function run({ small }) {
  return withServices(async (services) => {
    for (const size of SIZES[small ? 'small' : 'full']) await measureOrg(services, size);
  });
}
