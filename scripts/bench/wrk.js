// Load from wrk. A client written for Node uses as much CPU as a bare server does, and so caps that server's rate.
import { execFile, spawnSync } from 'node:child_process';
import { promisify } from 'node:util';

const MS_IN = { us: 0.001, ms: 1, s: 1000 };

export function assertWrk() {
  if (spawnSync('wrk', ['--version']).error)
    throw new Error('This benchmark needs wrk. Install it with "apt-get install wrk" or "brew install wrk".');
}

/** Fails if any request was refused or got no response. */
export async function wrk(url, token, { connections, seconds }) {
  const size = ['--threads', '1', '--connections', `${connections}`, '--duration', `${seconds}s`];
  const args = [...size, '--latency', '--header', `Authorization: Bearer ${token}`, url];
  const { stdout } = await promisify(execFile)('wrk', args);
  const served = Number(/(\d+) requests in/.exec(stdout)?.[1]);
  if (!served || /Non-2xx|Socket errors/.test(stdout)) throw new Error(`Requests failed:\n${stdout}`);
  const [, p99, unit] = /99% +([\d.]+)(\w+)/.exec(stdout);
  return { served, rate: Number(/Requests\/sec: +([\d.]+)/.exec(stdout)[1]), p99: p99 * MS_IN[unit] };
}
