import type { Lane } from '#libs/contracts';
import type { Pace } from './bucket.js';

const BURST_SECONDS = 2;
/** An installer fetches every skill of an index at once, and silently skips those that fail. */
const DOWNLOAD_BURST = { seconds: 10, atLeast: 1000 };

export function paceOf(lane: Lane, perSecond: number): Pace {
  const burst =
    lane === 'downloads'
      ? Math.max(DOWNLOAD_BURST.seconds * perSecond, DOWNLOAD_BURST.atLeast)
      : BURST_SECONDS * perSecond;
  return { perSecond, burst };
}

/** Reads and reports of runs, which agents send all day. */
const EVERYDAY = ['skill.use', 'run.report', 'automation.run', 'ai_skill.get', 'history.read'];

/** Whether a call that is no plain read, and needs this, changes the org. */
export const makesChanges = (needs: string): boolean => !EVERYDAY.includes(needs);
