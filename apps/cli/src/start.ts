import { readFileSync } from 'node:fs';
import { GROUPS } from './commands/index.js';
import { run } from './program.js';

export async function start(args: string[]): Promise<void> {
  // A reader that has seen enough, such as `head`, must not cut a write short or cause a crash.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code === 'EPIPE') return;
      process.exitCode = 1;
      if (stream === process.stdout)
        console.error(`error: The output could not be written: ${error.message}`);
    });
  }

  const manifest = readFileSync(new URL('../../../../package.json', import.meta.url), 'utf8');
  const { version } = JSON.parse(manifest) as { version: string };

  // Not process.exit(), which would drop output that a slow pipe has yet to take.
  const exitCode = await run({ groups: GROUPS, version }, args, process);
  process.exitCode ??= exitCode;
}
