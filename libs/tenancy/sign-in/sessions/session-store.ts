import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { SESSION_TOKEN_PREFIX } from '#libs/shared/contracts';
import type { Changes } from '#libs/infra/event-store';
import { sha256 } from '#libs/shared/kernel';
import { UUID } from '#libs/tenancy/orgs';
import { anyOf, Clock, Database } from '#libs/infra/platform';
import { expiryOf, MINUTE_MS, type SessionKind } from '../domain/lifetimes.js';
import { newToken, orgInToken } from '../secret-tokens.js';
import { inOrg, within, type Proof, type SessionRow, type Tx } from '../tables.js';

/** Of one kind. A further one ends the one that was used least recently. */
const MAX_SESSIONS_PER_ACTOR = 50;

export interface Selection {
  orgId: string;
  actor?: string | undefined;
}

type NewSession = Pick<SessionRow, 'kind' | 'client'> &
  Partial<Pick<SessionRow, 'clientId' | 'resource' | 'expiresAt'>>;

/** Every look-up asks the database, so the end of a session holds on every node at once. */
@Injectable()
export class SessionStore {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** Gives the new session's token, which is not stored. */
  async open(proof: Proof, kind: SessionKind, client: string): Promise<string> {
    const { token } = await inOrg(this.database, proof.orgId, (tx) =>
      this.insert(tx, proof, { kind, client }),
    );
    return token;
  }

  async insert(tx: Tx, proof: Proof, fields: NewSession): Promise<{ id: string; token: string }> {
    const { orgId, actor } = proof;
    const [id, token, now] = [randomUUID(), newToken(SESSION_TOKEN_PREFIX, orgId), this.clock.now()];
    const start = { kind: fields.kind, provenAt: new Date(proof.provenAt), createdAt: now };
    const use = { lastUsedAt: now, expiresAt: expiryOf(start, now) };
    const surplus = this.live(tx, { orgId, actor })
      .select('id')
      .where('kind', '=', fields.kind)
      .orderBy('lastUsedAt', 'desc')
      .offset(MAX_SESSIONS_PER_ACTOR - 1);
    await tx.deleteFrom('sessions').where('orgId', '=', orgId).where('id', 'in', surplus).execute();
    await tx
      .insertInto('sessions')
      .values({ orgId, id, tokenDigest: sha256(token), actor, ...start, ...use, ...fields })
      .execute();
    return { id, token };
  }

  /** A cookie is of no use as a bearer token, nor the other way round. */
  async useToken(token: string, kind: SessionKind, isIdle = false): Promise<SessionRow | undefined> {
    const orgId = orgInToken(token);
    return orgId ? this.use(orgId, { tokenDigest: sha256(token), kind }, isIdle) : undefined;
  }

  /** Finds a session that has not ended, and puts off its idle expiry unless `isIdle`. */
  use(orgId: string, match: Partial<Pick<SessionRow, 'id' | 'tokenDigest' | 'kind'>>, isIdle = false) {
    return inOrg(this.database, orgId, async (tx) => {
      const now = this.clock.now();
      const row = await this.live(tx, { orgId })
        .selectAll()
        .where((where) => where.and(match))
        .executeTakeFirst();
      if (row && !isIdle && now.getTime() - row.lastUsedAt.getTime() >= MINUTE_MS) {
        await tx
          .updateTable('sessions')
          .set({ lastUsedAt: now, expiresAt: expiryOf(row, now) })
          .where((where) => where.and({ orgId, id: row.id }))
          .execute();
      }
      return row;
    });
  }

  list(selection: Selection): Promise<SessionRow[]> {
    return inOrg(this.database, selection.orgId, (tx) => this.live(tx, selection).selectAll().execute());
  }

  /** False if the selection holds no such session. */
  async end({ orgId, actor }: Selection, id: string): Promise<boolean> {
    if (!UUID.test(id)) return false;
    const { numDeletedRows } = await inOrg(this.database, orgId, (tx) =>
      tx
        .deleteFrom('sessions')
        .where((where) => where.and({ orgId, id, actor }))
        .executeTakeFirstOrThrow(),
    );
    return numDeletedRows > 0;
  }

  async rename(orgId: string, actors: string[], actor: string): Promise<void> {
    await inOrg(this.database, orgId, (tx) =>
      tx
        .updateTable('sessions')
        .set({ actor })
        .where('orgId', '=', orgId)
        .where('actor', 'in', actors)
        .execute(),
    );
  }

  /** Ends the actors' sessions as a command commits, so that none comes back if their access does. */
  endAlongside(changes: Changes, actors: string[]): void {
    changes.alongside(async (tx) => {
      await within(tx)
        .deleteFrom('sessions')
        .where('orgId', '=', changes.orgId)
        .where('actor', '=', anyOf(actors))
        .execute();
    });
  }

  private live(tx: Tx, { orgId, actor }: Selection) {
    return tx
      .selectFrom('sessions')
      .where((where) => where.and({ orgId, actor }))
      .where('expiresAt', '>', this.clock.now());
  }
}
