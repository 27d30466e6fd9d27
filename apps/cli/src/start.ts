import { run, type ProgramSpec } from './program.js';
import { programVersion } from './version.js';

/** Runs a command line in this process. */
export async function start(program: Omit<ProgramSpec, 'version'>, args: string[]): Promise<void> {
  // A reader that has seen enough, such as `head`, must not cut a write short or cause a crash.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code === 'EPIPE') return;
      process.exitCode = 1;
      if (stream === process.stdout)
        console.error(`error: The output could not be written: ${error.message}`);
    });
  }

  // Not process.exit(), which would drop output that a slow pipe has yet to take.
  const exitCode = await run({ ...program, version: programVersion() }, args, process);
  process.exitCode ??= exitCode;
}
