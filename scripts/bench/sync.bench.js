// What `skillhive sync` costs the server and the laptop: a first sync, one with nothing new, and a large skill.
import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { CLI, cliOf } from '../support/server-process.js';
import { childrenCpuMs } from './cost.js';
import { orgOfSize } from './generated-skills.js';
import { median, printTable } from './measure.js';
import { withServerProcess } from './own-process.js';
import { withServices } from './server.js';
import { largeSkillOn } from './sync-large.js';

const MIB = 1 << 20;
const IDLE_SYNCS = 3;
const CASES = ['first, cold', 'first, warm', 'nothing new'];

async function syncsOf(server, org, cli, home) {
  await server.restart({}, { role: 'api', cli });
  const env = { HOME: home, SKILLHIVE_URL: server.url, SKILLHIVE_TOKEN: org.apiKey };
  async function sync(dir, status) {
    const before = childrenCpuMs();
    const args = [cli, 'sync', '--dir', dir, '--json'];
    const cost = await server.costOf(() =>
      promisify(execFile)(process.execPath, args, { env, maxBuffer: 64 * MIB }),
    );
    const { items } = JSON.parse(cost.result.stdout);
    const onDisk = readdirSync(dir).filter((name) => !name.startsWith('.')).length;
    if (items.length < org.size || items.length !== onDisk || items.some((item) => item.status !== status))
      throw new Error(`Not every skill was ${status}.`);
    return { ...cost, cliMs: childrenCpuMs() - before };
  }
  const [cold, warm] = [mkdtempSync(join(home, 'cold-')), mkdtempSync(join(home, 'warm-'))];
  const costs = [await sync(cold, 'added'), await sync(warm, 'added')];
  const idle = [];
  while (idle.length < IDLE_SYNCS) idle.push(await sync(cold, 'unchanged'));
  return [...costs, { ...idle.at(-1), cliMs: median(idle.map(({ cliMs }) => cliMs)) }];
}

/** The baseline goes first, and this checkout takes its database over, so both serve the same skills. */
async function syncCosts(services, size, baseline) {
  const home = mkdtempSync(join(tmpdir(), 'skillhive-bench-'));
  const cli = baseline ? cliOf(baseline) : CLI;
  const measure = async (server) => {
    const org = { ...(await orgOfSize(server, size)), size };
    const other = baseline && (await syncsOf(server, org, cli, home));
    return { other, own: await syncsOf(server, org, CLI, home) };
  };
  return withServerProcess(services, {}, measure, { cli, role: 'api' }).finally(() =>
    rmSync(home, { recursive: true }),
  );
}

function target(what, value, most) {
  console.log(`${what}: ${+value.toFixed(2)}, target ${most} or less: ${value <= most ? 'met' : 'MISSED'}`);
}

function printSyncs(size, { own, other }) {
  const rowOf = (what, { cpuMs, postgresMs, statements, bytes, cliMs }) => ({
    sync: what,
    'CPU, ms': cpuMs,
    'of it Postgres': postgresMs,
    statements,
    kB: Math.round(bytes / 1000),
    "the CLI's CPU, ms": cliMs,
  });
  const rows = CASES.flatMap((what, at) => [
    rowOf(what, own[at]),
    ...(other ? [rowOf('  baseline', other[at])] : []),
  ]);
  printTable(`${size} skills, through the real CLI (CPU is the server's plus that of Postgres)`, rows);
  target('Statements of a first sync, cold', own[0].statements, 150);
  if (!other) return;
  for (const at of [0, 1])
    target(`CPU against the baseline, ${CASES[at]}`, own[at].cpuMs / other[at].cpuMs, 0.2);
}

function printLarge(where, { agents, bytes }, results) {
  const rows = results.map(({ route, failed, idle, busy }) => ({
    route,
    failed,
    s: (busy.ms / 1000).toFixed(1),
    'CPU, ms': busy.cpuMs,
    "other org's p95, ms": busy.result.p95.toFixed(1),
    idle: idle.result.p95.toFixed(1),
    'peak, MB': busy.peakMb,
    'idle, MB': idle.startMb,
  }));
  printTable(`${agents} agents fetch a skill of ${bytes / MIB} MiB, on ${where}`, rows);
  for (const { route, failed, idle, busy } of results) {
    target(`Failures, ${route}`, failed, 0);
    target(`The other org's p95 against idle, ${route}`, busy.result.p95 / idle.result.p95, 2);
    target(`Peak memory against idle, ${route}`, busy.peakMb / idle.startMb, 2);
  }
}

export function run({ small, baseline }) {
  const size = small ? 400 : 5000;
  const large = small ? { agents: 20, bytes: 4 * MIB } : { agents: 100, bytes: 20 * MIB };
  return withServices(async (services) => {
    printSyncs(size, await syncCosts(services, size, baseline));
    printLarge('Postgres', large, await largeSkillOn(services, large));
    printLarge('the embedded default', large, await largeSkillOn({}, large));
  });
}
