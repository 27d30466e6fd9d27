import { Injectable } from '@nestjs/common';
import { Refusal, sha256 } from '#libs/kernel';
import { Clock, Database, Secrets } from '#libs/platform';
import type { Proposal } from './append/proposal.js';
import type { Tx } from './tables.js';

export interface Idempotency {
  /** Unique to the caller, who chose it. */
  key: string;
  requestDigest: string;
}

const KEPT_FOR_MS = 24 * 3600_000;

/** The stored replies that make a repeated write harmless. */
@Injectable()
export class Replies {
  constructor(
    private readonly database: Database,
    private readonly secrets: Secrets,
    private readonly clock: Clock,
  ) {}

  async find(orgId: string, { key, requestDigest }: Idempotency): Promise<unknown> {
    const row = await this.database.inOrg(orgId, (tx: Tx) =>
      tx
        .selectFrom('replies')
        .select(['request_digest', 'sealed_reply'])
        .where('org_id', '=', orgId)
        .where('key_digest', '=', sha256(key))
        .executeTakeFirst(),
    );
    if (!row) return undefined;
    const reply =
      row.request_digest === requestDigest ? this.secrets.open(orgId, row.sealed_reply) : undefined;
    if (reply !== undefined) return JSON.parse(reply);
    throw new Refusal(
      'idempotency_mismatch',
      'This Idempotency-Key was used for another request. Send a new one.',
    );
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

  async dropExpired(): Promise<void> {
    await this.database.acrossOrgs((tx: Tx) =>
      tx.deleteFrom('replies').where('expires_at', '<', this.clock.now()).execute(),
    );
  }
}
