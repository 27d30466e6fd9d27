import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { Refusal, sha256 } from '#libs/shared/kernel';
import { anyOf, BatchedReads, Clock, Database, Secrets } from '#libs/infra/platform';
import type { Proposal } from './append/proposal.js';
import type { Tx } from './tables.js';

export interface Idempotency {
  /** Unique to the caller, who chose it. */
  key: string;
  requestDigest: string;
}

const KEPT_FOR_MS = 24 * 3600_000;
const FOUND_AT_ONCE = 100;
const RESEALED_AT_ONCE = 200;

export const idempotencyMismatch = (): Refusal =>
  new Refusal('idempotency_mismatch', 'This Idempotency-Key was used for another request. Send a new one.');

/** The stored replies that make a repeated write harmless. */
@Injectable()
export class IdempotencyStore {
  private readonly stored = new BatchedReads({
    idOf: (keyDigest: string) => keyDigest,
    maxKeys: FOUND_AT_ONCE,
    read: async (orgId, keyDigests) => {
      const rows = await this.database.inOrg(orgId, (tx: Tx) =>
        tx
          .selectFrom('replies')
          .select(['key_digest', 'request_digest', 'sealed_reply'])
          .where('org_id', '=', orgId)
          .where('key_digest', '=', anyOf(keyDigests))
          .execute(),
      );
      return keyDigests.map((wanted) => rows.find((row) => row.key_digest === wanted));
    },
  });

  constructor(
    private readonly database: Database,
    private readonly secrets: Secrets,
    private readonly clock: Clock,
  ) {}

  async find(orgId: string, { key, requestDigest }: Idempotency): Promise<unknown> {
    const row = await this.stored.load(orgId, sha256(key));
    if (!row) return undefined;
    const reply =
      row.request_digest === requestDigest ? this.secrets.open(orgId, row.sealed_reply) : undefined;
    if (reply !== undefined) return JSON.parse(reply);
    throw idempotencyMismatch();
  }

  keep(orgId: string, { key, requestDigest }: Idempotency, result: object): Proposal['reply'] {
    const keyDigest = sha256(key);
    return {
      keyDigest,
      at: (position) => ({
        key_digest: keyDigest,
        request_digest: requestDigest,
        sealed_reply: this.secrets.seal(orgId, JSON.stringify({ ...result, position })),
        expires_at: new Date(this.clock.now().getTime() + KEPT_FOR_MS),
      }),
    };
  }

  /** Moves an org's replies to the current secret key, and tells how many were under a previous one. */
  async reseal(orgId: string, dryRun: boolean): Promise<number> {
    if (this.secrets.previousKeyIds.length === 0) return 0;
    let count = 0;
    for (let after: string | undefined = ''; after !== undefined;) {
      const from: string = after;
      after = await this.database.inOrg(orgId, async (tx: Tx) => {
        const rows = await tx
          .selectFrom('replies')
          .select(['key_digest', 'sealed_reply'])
          .where('org_id', '=', orgId)
          .where('key_digest', '>', from)
          .orderBy('key_digest')
          .limit(RESEALED_AT_ONCE)
          .execute();
        const stale = rows
          .map(({ key_digest: key, sealed_reply: old }) => ({
            key,
            old,
            renewed: this.secrets.reseal(orgId, old),
          }))
          .filter(({ renewed }) => renewed !== undefined);
        count += stale.length;
        if (!dryRun && stale.length > 0) {
          await sql`
            UPDATE replies SET sealed_reply = x.renewed
            FROM json_to_recordset(${JSON.stringify(stale)}) AS x (key text, old text, renewed text)
            WHERE org_id = ${orgId} AND key_digest = x.key AND sealed_reply = x.old`.execute(tx);
        }
        return rows[RESEALED_AT_ONCE - 1]?.key_digest;
      });
    }
    return count;
  }
}
