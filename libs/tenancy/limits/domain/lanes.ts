import { ROLE_PERMISSIONS, type Key, type Lane, type Permission } from '#libs/shared/contracts';
import type { Pace } from './bucket.js';

const BURST_SECONDS = 2;
/** A limit this high is there to stop a flood. A company's agents that start together must fit into its burst. */
const HIGH_RATE = { from: 1000, burstSeconds: 10 };
/** An installer fetches every skill of an index at once, and silently skips those that fail. */
const DOWNLOAD_BURST = { seconds: 10, atLeast: 1000 };

export function paceOf(lane: Lane, perSecond: number): Pace {
  const burst =
    lane === 'downloads'
      ? Math.max(DOWNLOAD_BURST.seconds * perSecond, DOWNLOAD_BURST.atLeast)
      : (perSecond >= HIGH_RATE.from ? HIGH_RATE.burstSeconds : BURST_SECONDS) * perSecond;
  return { perSecond, burst };
}

/** What the routes of the safety lane need, the strongest first. */
const RANKS: Permission[] = ['org.admin', 'skill.approve', 'ai_skill.set.mtd'];

/** Each rank has the safety lane to itself, so a leaked key cannot hold off the owner who revokes it. */
export function rankOf({ permissions, teams = [] }: Pick<Key, 'permissions' | 'teams'>): string {
  for (const rank of RANKS) {
    if (permissions.includes(rank)) return rank;
    if (teams.some(({ role }) => ROLE_PERMISSIONS[role].includes(rank))) return `team:${rank}`;
  }
  return '';
}

/** Reads and reports of runs, which agents send all day. */
const EVERYDAY = ['skill.use', 'run.report', 'automation.run', 'ai_skill.get', 'history.read'];

/** Whether a call that is no plain read, and needs this, changes the org. */
export function makesChanges({ needs, via }: { needs: string; via?: string }): boolean {
  // Any key may call a tool, and those that change something pace themselves. A hive batch does not.
  return needs === 'key' ? via !== undefined : !EVERYDAY.includes(needs);
}
