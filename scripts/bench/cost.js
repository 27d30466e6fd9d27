// What a piece of work costs a server and its Postgres. CPU and memory come from Linux's /proc.
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { query } from '../../test/support/services.js';

const MS_PER_TICK = 10;

function textAt(path) {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    // The process has just ended.
    return '';
  }
}

/** The fields after the command's name, which may contain spaces. */
const statOf = (pid) => textAt(`/proc/${pid}/stat`).split(') ').at(-1).split(' ').map(Number);
const parentOf = (pid) => statOf(pid)[1];

const sum = (values) => values.reduce((total, value) => total + value, 0);

/** The scheduler counts a thread's time in nanoseconds, where a process's is counted in ticks. */
function msOf(pid, exactMs) {
  const stat = statOf(pid);
  const threadMs = stat[17] === 1 ? parseInt(textAt(`/proc/${pid}/schedstat`)) / 1e6 : 0;
  return (
    (exactMs ?? (threadMs || MS_PER_TICK * sum(stat.slice(11, 13)))) + MS_PER_TICK * sum(stat.slice(13, 15))
  );
}

/** Of a process with its children, both those that run and those that have ended. It may have told its own time. */
export function cpuMsOf(pid, ownMs) {
  const children = readdirSync('/proc').filter((name) => /^\d+$/.test(name) && parentOf(name) === pid);
  return Math.round(msOf(pid, ownMs) + sum(children.map((child) => msOf(child))));
}

/** Of this process's children that have ended. */
export function childrenCpuMs() {
  const [user, system] = statOf('self').slice(13);
  return MS_PER_TICK * (user + system);
}

export const megabytesOf = (pid, field) =>
  Math.round(new RegExp(`${field}:\\s*(\\d+)`).exec(textAt(`/proc/${pid}/status`))[1] / 1024);

/** Resident MB of the server, and of the model's processes together. Waiting for `ps` must not hold up a timed read. */
export async function memoryOf(pid) {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=,ppid=,rss=']);
  const rows = stdout.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  const sum = (column) =>
    Math.round(rows.reduce((total, row) => total + (row[column] === pid ? row[2] : 0), 0) / 1024);
  return { server: sum(0), model: sum(1) };
}

/** Nothing, unless Postgres runs on this machine. */
export async function postmasterOf(databaseUrl) {
  const [{ pid }] = await query(
    databaseUrl,
    "SELECT pid FROM pg_stat_activity WHERE backend_type = 'checkpointer'",
  );
  return textAt(`/proc/${pid}/comm`).startsWith('postgres') ? parentOf(pid) : undefined;
}

/** CPU is counted in whole milliseconds, so repeat a small call. Background work counts too. */
export async function costOf({ pid, postmaster, probe }, work) {
  async function counts() {
    const { ownMs, ...told } = await json(connect(probe));
    return { ...told, serverMs: cpuMsOf(pid, ownMs), postgresMs: postmaster ? cpuMsOf(postmaster) : 0 };
  }
  const before = await counts();
  // This starts the peak over.
  writeFileSync(`/proc/${pid}/clear_refs`, '5');
  const [startMb, start] = [megabytesOf(pid, 'VmRSS'), performance.now()];
  const result = await work();
  const ms = performance.now() - start;
  const spent = Object.entries(await counts()).map(([name, count]) => [name, count - before[name]]);
  const cost = { ...Object.fromEntries(spent), ms, startMb, peakMb: megabytesOf(pid, 'VmHWM'), result };
  return { ...cost, cpuMs: cost.serverMs + cost.postgresMs };
}
