import { Refusal } from '#libs/shared/kernel';

/** So many of an org always get in: git and MCP clients do not retry, and a company's agents start together. */
export const ALWAYS_ADMITTED = 1500;
const LONGEST_EXPECTED_WAIT_MS = 5000;
export const MAX_PER_ORG = 10_000;
export const MAX_PER_NODE = 20_000;
/** However full the node is, an org with fewer than this is not the cause. */
const FEW = 100;
const LONGEST_RETRY_AFTER = 10;
/** The weight of the latest request in the mean. */
const SMOOTHING = 0.05;

/** Counts the requests that wait or are at work, and refuses one that would wait too long. */
export class Backlog {
  private readonly orgs = new Map<string, { count: number; meanMs: number }>();
  private count = 0;

  /** `atOnce` requests of an org are at work at a time. */
  constructor(private readonly atOnce: number) {}

  join(orgId: string, isPatient = false): void {
    const org = this.orgs.get(orgId) ?? { count: 0, meanMs: 0 };
    const waitMs = (org.count * org.meanMs) / this.atOnce;
    const isTooLong = !isPatient && org.count >= ALWAYS_ADMITTED && waitMs > LONGEST_EXPECTED_WAIT_MS;
    const retryAfter = Math.min(Math.max(Math.ceil(waitMs / 1000), 1), LONGEST_RETRY_AFTER);
    if (isTooLong || org.count >= MAX_PER_ORG) {
      const message = `Too many requests of this org are waiting. Retry in ${retryAfter} s, with fewer at once.`;
      throw new Refusal('queue_full', message, { retryAfter });
    }
    if (this.count >= MAX_PER_NODE && org.count >= FEW)
      throw new Refusal('unavailable', `The server is overloaded. Retry in ${retryAfter} s.`, { retryAfter });
    this.orgs.set(orgId, org);
    org.count++;
    this.count++;
  }

  noteWork(orgId: string, ms: number): void {
    const org = this.orgs.get(orgId);
    if (org) org.meanMs += SMOOTHING * (ms - org.meanMs);
  }

  leave(orgId: string): void {
    const org = this.orgs.get(orgId);
    this.count--;
    if (org && --org.count === 0) this.orgs.delete(orgId);
  }
}
