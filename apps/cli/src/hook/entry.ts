// An agent waits for its hooks, so the build joins this file and all that it imports into one small module.
import { writeSync } from 'node:fs';
import { DEVICE_AGENTS } from '#libs/shared/contracts';
import { dataDirOf } from '#libs/shared/local';
import { handleEvent } from './handle.js';

/** If the command line is `hook <agent>`, runs it and ends the process. Call it before loading anything else. */
export async function runHook(args: string[]): Promise<void> {
  const agent = DEVICE_AGENTS.find((name) => name === args[1]);
  if (args.length !== 2 || args[0] !== 'hook' || !agent) return;
  try {
    const reply = await handleEvent(agent, process.stdin, dataDirOf(process.env));
    if (reply) writeSync(1, reply);
  } catch {
    // The agent has gone, or gave no streams.
  }
  // All is written, and an orderly end takes another millisecond.
  process.exit(0);
}
