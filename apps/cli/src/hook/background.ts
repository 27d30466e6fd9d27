import { rmSync, writeFileSync } from 'node:fs';
import type { Session } from '../session.js';
import { CLAIM_EXPIRES_MS, claimPath, takeClaim } from './schedule.js';
import { Sender } from './sender.js';
import { eventsDir, namesIn } from './spool.js';

/** Whatever a server does, no process lingers. The spool and the sync both bear a sudden end. */
const LIFETIME_MS = 10 * 60_000;

function renewClaim(dataDir: string): void {
  try {
    writeFileSync(claimPath(dataDir), String(process.pid), { mode: 0o600 });
  } catch {
    // The claim expires, and the next sender waits for this one's lock.
  }
}

/** The sender that a hook starts, which has taken the claim for it. After a failure, the claim is left to expire. */
export async function sendInBackground(session: Session): Promise<void> {
  const { dataDir } = session;
  setTimeout(() => process.exit(1), LIFETIME_MS).unref();
  for (;;) {
    const sender = new Sender(session, false);
    renewClaim(dataDir);
    const heartbeat = setInterval(renewClaim, CLAIM_EXPIRES_MS / 4, dataDir);
    await sender.run().finally(() => clearInterval(heartbeat));
    rmSync(claimPath(dataDir), { force: true });
    // A hook that saw the claim has left its event to this process.
    const hasMore = namesIn(eventsDir(dataDir)).some((name) => !sender.seen.has(name));
    if (!hasMore || !takeClaim(dataDir)) return;
  }
}
