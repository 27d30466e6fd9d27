import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type pg from 'pg';
import { Refusal } from '#libs/kernel';
import { Clock, Database, Secrets } from '#libs/platform';
import { genesisHash, headSignature, isSignedWithAnotherKey, WRONG_SECRET_KEY } from '../chain.js';
import { buildBatch, type Tip } from './batch.js';
import type { Proposal } from './proposal.js';

const APPEND = { name: 'append_events', text: 'SELECT append_events($1, $2, $3) AS refused' };
const REMEMBERED_TIPS = 50_000;

interface Refused {
  /** Indexes of the proposals whose streams have moved on. */
  losers: number[];
  position: number;
  hash: string;
  time: number;
  signature: string | null;
}

/** The position of each proposal that was written. The others lost a race, and must decide again. */
export type Written = Map<Proposal, number>;

/** Writes one batch. Usually that is one statement, built on the tip that this process wrote last. */
@Injectable()
export class BatchWriter {
  private readonly tips = new LRUCache<string, Tip>({ max: REMEMBERED_TIPS });

  constructor(
    private readonly database: Database,
    private readonly secrets: Secrets,
    private readonly clock: Clock,
  ) {}

  write(orgId: string, proposals: Proposal[]): Promise<Written> {
    return this.database.withConnection(async (client): Promise<Written> => {
      const first = await this.attempt(client, orgId, proposals);
      if (!Array.isArray(first)) return first;
      if (first.length === 0) return new Map();

      // Another node got in between. In a transaction the head stays locked from one attempt to the
      // next, so this ends however busy the other node is.
      await client.query('BEGIN');
      try {
        let result: Written | Proposal[] = first;
        while (Array.isArray(result)) {
          result = result.length > 0 ? await this.attempt(client, orgId, result) : new Map();
        }
        await client.query('COMMIT');
        return result;
      } catch (error) {
        await client.query('ROLLBACK').catch(() => undefined);
        throw error;
      }
    });
  }

  /** Gives what was written, or else the proposals that are still worth another attempt. */
  private async attempt(
    client: pg.PoolClient,
    orgId: string,
    proposals: Proposal[],
  ): Promise<Written | Proposal[]> {
    const from = this.tips.get(orgId) ?? { position: 0, hash: genesisHash(orgId), time: 0, trusted: true };
    const { payload, blobBytes, tip, positions } = buildBatch(from, this.clock.now(), proposals);
    payload.signature = tip.trusted ? headSignature(this.secrets, orgId, tip) : null;

    const values = [orgId, JSON.stringify(payload), blobBytes];
    const refused = (await client.query<{ refused: Refused | null }>({ ...APPEND, values })).rows[0]?.refused;
    if (!refused) {
      this.tips.set(orgId, tip);
      return new Map(proposals.map((proposal, index) => [proposal, positions[index] ?? tip.position]));
    }
    const { losers, signature, ...head } = refused;
    // Writing would leave the log unsigned for good.
    if (isSignedWithAnotherKey(this.secrets, signature)) throw new Refusal('unavailable', WRONG_SECRET_KEY);
    this.tips.set(orgId, { ...head, trusted: signature === headSignature(this.secrets, orgId, head) });
    return proposals.filter((_, index) => !losers.includes(index));
  }
}
