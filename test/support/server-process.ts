import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { eventually, type TestOrg } from './http.js';

export const BUILT_CLI = fileURLToPath(new URL('../../dist/apps/cli/src/main.js', import.meta.url));

/** The built server in a process of its own. It rejects, with all that was printed, if that ends early. */
export const spawnServer = (env: Record<string, string>, ...args: string[]) =>
  spawnEntryPoint(env, BUILT_CLI, 'serve', ...args);

export async function spawnEntryPoint(env: Record<string, string>, ...command: string[]) {
  const child = spawn(process.execPath, command, {
    env: { PATH: process.env.PATH, SKILLHIVE_EMBEDDING_MODEL: 'off', ...env },
  });
  const exited = once(child, 'close');
  let output = '';
  const url = await new Promise<string | undefined>((resolve, reject) => {
    const read = (chunk: Buffer) => {
      output += chunk;
      const ready = /ready at (\S+)\n|worker is running/.exec(output);
      if (ready) resolve(ready[1]);
    };
    child.stdout.on('data', read);
    child.stderr.on('data', read);
    void exited.then(([code]) => reject(new Error(`Exit ${code}: ${output}`)));
  });
  return {
    url,
    pid: child.pid,
    output: () => output,
    async end(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}

/** Waits until no read model lags or is being rebuilt, as the jobs of another process cannot be drained. */
export const projectionsCaughtUp = (org: TestOrg) =>
  eventually(async () => {
    const busy = (await org.items('/projections')).filter(({ lag, rebuilding }) => lag > 0 || rebuilding);
    expect(busy).toEqual([]);
  });
