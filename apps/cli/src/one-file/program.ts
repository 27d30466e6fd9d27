import { run } from '../program.js';
import { LAPTOP_GROUPS, LAPTOP_HELP } from './commands.js';

export async function runProgram(version: string): Promise<void> {
  const exitCode = await run(
    { groups: LAPTOP_GROUPS, help: LAPTOP_HELP, version },
    process.argv.slice(2),
    process,
  );
  process.exitCode ??= exitCode;
}
