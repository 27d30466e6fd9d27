import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Refusal } from '#libs/shared/kernel';
import { Clock, Database, Secrets } from '#libs/infra/platform';
import {
  genesisHash,
  headSignature,
  isSignedHead,
  isSignedWithAnotherKey,
  WRONG_SECRET_KEY,
} from '../chain.js';
import { appendIn, appendOne, type Refused, type SignedBatch } from './append-calls.js';
import { buildBatch, type Tip } from './batch.js';
import type { Proposal } from './proposal.js';
import { SharedCommits } from './shared-commits.js';

const REMEMBERED_TIPS = 50_000;

/** The position of each proposal that was written. The others lost a race, and must decide again. */
export type Written = Map<Proposal, number>;

type Send = (batch: SignedBatch) => Promise<Refused | null>;

/** Writes one batch. Usually that is one statement, built on the tip that this process wrote last. */
@Injectable()
export class BatchWriter {
  private readonly tips = new LRUCache<string, Tip>({ max: REMEMBERED_TIPS });
  private readonly sharedCommits: SharedCommits;

  constructor(
    private readonly database: Database,
    private readonly secrets: Secrets,
    private readonly clock: Clock,
  ) {
    this.sharedCommits = new SharedCommits(database);
  }

  async write(orgId: string, proposals: Proposal[]): Promise<Written> {
    if (proposals[0]?.alongside) return this.writeWithSideWrites(orgId, proposals[0]);
    const first = await this.attempt(orgId, proposals, (batch) => this.sharedCommits.append(batch));
    if (!Array.isArray(first)) return first;
    if (first.length === 0) return new Map();

    // Another node got in between.
    return this.database.withOrgConnection(orgId, async (client): Promise<Written> => {
      await client.query('BEGIN');
      try {
        const result = await this.insist(orgId, first, (batch) => appendOne(client, batch));
        await client.query('COMMIT');
        return result;
      } catch (error) {
        await client.query('ROLLBACK').catch(() => undefined);
        throw error;
      }
    });
  }

  /** After a rollback the remembered tip is wrong, which the next append finds out as it would of any other. */
  private writeWithSideWrites(orgId: string, proposal: Proposal): Promise<Written> {
    return this.database.inOrg(orgId, async (tx) => {
      const written = await this.insist(orgId, [proposal], (batch) => appendIn(tx, batch));
      if (written.has(proposal)) for (const work of proposal.alongside ?? []) await work(tx);
      return written;
    });
  }

  /** In a transaction the head stays locked from one attempt to the next, so this ends however busy others are. */
  private async insist(orgId: string, proposals: Proposal[], send: Send): Promise<Written> {
    let result: Written | Proposal[] = proposals;
    while (Array.isArray(result)) {
      result = result.length > 0 ? await this.attempt(orgId, result, send) : new Map();
    }
    return result;
  }

  /** Gives what was written, or else the proposals that are still worth another attempt. */
  private async attempt(orgId: string, proposals: Proposal[], send: Send): Promise<Written | Proposal[]> {
    const from = this.tips.get(orgId) ?? { position: 0, hash: genesisHash(orgId), time: 0, trusted: true };
    const { payload, tip, positions } = buildBatch(from, this.clock.now(), proposals);
    const signed = tip.trusted ? headSignature(this.secrets, orgId, tip) : null;

    const refused = await send({ ...payload, org: orgId, signature: signed });
    if (!refused) {
      this.tips.set(orgId, tip);
      return new Map(proposals.map((proposal, index) => [proposal, positions[index] ?? tip.position]));
    }
    const { losers, signature, ...head } = refused;
    // Writing would leave the log unsigned for good.
    if (isSignedWithAnotherKey(this.secrets, signature)) throw new Refusal('unavailable', WRONG_SECRET_KEY);
    this.tips.set(orgId, { ...head, trusted: isSignedHead(this.secrets, orgId, head, signature) });
    return proposals.filter((_, index) => !losers.includes(index));
  }
}
