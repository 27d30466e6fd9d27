import type { SessionRecord } from '#libs/shared/contracts';
import { DAY_MS, HOUR_MS } from '#libs/shared/kernel';

export type SessionKind = SessionRecord['kind'];

export const MINUTE_MS = 60_000;

export const LIFETIMES: Record<SessionKind, { atMostMs: number; idleMs: number }> = {
  browser: { atMostMs: 12 * HOUR_MS, idleMs: 2 * HOUR_MS },
  cli: { atMostMs: 14 * DAY_MS, idleMs: 7 * DAY_MS },
  mcp: { atMostMs: 14 * DAY_MS, idleMs: 7 * DAY_MS },
};

/** How old the provider's word on a member may grow before it is asked again, if it gave a refresh token. */
export const RECHECK_MS = 15 * MINUTE_MS;
/** How long that word holds while the provider cannot be asked. */
export const CONFIRMATION_LASTS_MS = DAY_MS;

/** A session can make another, so without this bound a stolen one could last for ever. */
const PROOF_LASTS_MS = LIFETIMES.cli.atMostMs;

/** When a session that is used `now` ends, if it is not used again. */
export function expiryOf(
  { kind, provenAt, createdAt }: { kind: SessionKind; provenAt: Date; createdAt: Date },
  now: Date,
): Date {
  const { atMostMs, idleMs } = LIFETIMES[kind];
  return new Date(
    Math.min(now.getTime() + idleMs, createdAt.getTime() + atMostMs, provenAt.getTime() + PROOF_LASTS_MS),
  );
}
