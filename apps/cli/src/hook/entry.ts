// An agent waits for its hooks, so the build joins this file and all that it imports into one small module.
import { writeSync } from 'node:fs';
import { DEVICE_AGENTS } from '#libs/shared/contracts';
import { dataDirOf } from '#libs/shared/local';
import { handleEvent } from './handle.js';

/** Runs the command line if it is `hook <agent>`, and says whether it was. Call it before loading anything else. */
export async function runHook(args: string[]): Promise<boolean> {
  const agent = DEVICE_AGENTS.find((name) => name === args[1]);
  if (args.length !== 2 || args[0] !== 'hook' || !agent) return false;
  try {
    const reply = await handleEvent(agent, process.stdin, dataDirOf(process.env));
    // An agent may leave it open.
    process.stdin.destroy();
    if (reply) writeSync(1, reply);
  } catch {
    // The agent has gone, or gave no streams.
  }
  return true;
}
