import { Injectable } from '@nestjs/common';
import { sha256 } from '#libs/shared/kernel';
import { Clock, Database } from '#libs/infra/platform';
import { expiryOf } from '../domain/lifetimes.js';
import { TOKEN_LASTS_MS, TOKEN_PREFIX, useOf, type TokenKind } from '../domain/oauth-tokens.js';
import { newToken, orgInToken } from '../secret-tokens.js';
import { SessionStore } from '../sessions/session-store.js';
import { inOrg, type CodeBinding, type Proof, type SessionRow, type TokenRow, type Tx } from '../tables.js';

export interface Consent {
  client: string;
  clientId: string;
  resource: string;
}

/** A token that has not expired, with the grant that it belongs to. */
export interface KnownToken extends Pick<TokenRow, 'digest' | 'kind' | 'binding' | 'spentAt'> {
  grant: SessionRow;
}

type GrantRef = Pick<SessionRow, 'orgId' | 'id'>;

/** A grant is a session, so it is listed, revoked and ended with its person like any other. Its tokens go with it. */
@Injectable()
export class TokenStore {
  constructor(
    private readonly database: Database,
    private readonly sessions: SessionStore,
    private readonly clock: Clock,
  ) {}

  /** Gives the code of a new grant, which lasts no longer than the code unless that is redeemed. */
  grant(proof: Proof, consent: Consent, binding: CodeBinding): Promise<string> {
    return inOrg(this.database, proof.orgId, async (tx) => {
      const expiresAt = this.expiryOf('code');
      const { id } = await this.sessions.insert(tx, proof, { kind: 'mcp', ...consent, expiresAt });
      return this.add(tx, { orgId: proof.orgId, id }, 'code', binding);
    });
  }

  async find(token: string, ...kinds: TokenKind[]): Promise<KnownToken | undefined> {
    const orgId = orgInToken(token);
    if (!orgId) return undefined;
    const [digest, now] = [sha256(token), this.clock.now()];
    const row = await inOrg(this.database, orgId, (tx) =>
      tx
        .selectFrom('oauthTokens as token')
        .innerJoin('sessions', (join) =>
          join.onRef('sessions.orgId', '=', 'token.orgId').onRef('sessions.id', '=', 'token.sessionId'),
        )
        .selectAll('sessions')
        .select(['token.kind as tokenKind', 'token.binding', 'token.spentAt'])
        .where('token.orgId', '=', orgId)
        .where('token.digest', '=', digest)
        .where('token.kind', 'in', kinds)
        .where('token.expiresAt', '>', now)
        .where('sessions.expiresAt', '>', now)
        .executeTakeFirst(),
    );
    if (!row) return undefined;
    const { tokenKind: kind, binding, spentAt, ...grant } = row;
    return { digest, kind, binding, spentAt, grant };
  }

  /** Uses a code or a refresh token up. False if its grant has ended, as it does if this is a reuse. */
  spend({ digest, kind, grant: { orgId, id } }: KnownToken): Promise<boolean> {
    return inOrg(this.database, orgId, async (tx) => {
      const now = this.clock.now();
      await tx
        .selectFrom('sessions')
        .select('id')
        .where((where) => where.and({ orgId, id }))
        .forUpdate()
        .execute();
      const token = await tx
        .selectFrom('oauthTokens')
        .select(['kind', 'spentAt'])
        .where((where) => where.and({ orgId, digest }))
        .executeTakeFirst();
      const use = token && useOf(token, now);
      if (use === 'reuse') {
        await tx
          .deleteFrom('sessions')
          .where((where) => where.and({ orgId, id }))
          .execute();
      } else if (use === 'first') {
        // A repeat leaves two refresh tokens. Spending both lets only one line go on.
        await tx
          .updateTable('oauthTokens')
          .set({ spentAt: now })
          .where((where) => where.and({ orgId, sessionId: id, kind }))
          .where('spentAt', 'is', null)
          .execute();
      }
      return use === 'first' || use === 'repeat';
    });
  }

  /** Undefined if the grant has ended meanwhile. */
  issue(grant: SessionRow): Promise<{ accessToken: string; refreshToken: string } | undefined> {
    const { orgId, id } = grant;
    return inOrg(this.database, orgId, async (tx) => {
      const now = this.clock.now();
      const { numUpdatedRows } = await tx
        .updateTable('sessions')
        .set({ lastUsedAt: now, expiresAt: expiryOf(grant, now) })
        .where((where) => where.and({ orgId, id }))
        .executeTakeFirstOrThrow();
      if (numUpdatedRows === 0n) return undefined;
      return {
        accessToken: await this.add(tx, grant, 'access'),
        refreshToken: await this.add(tx, grant, 'refresh'),
      };
    });
  }

  private async add(
    tx: Tx,
    { orgId, id }: GrantRef,
    kind: TokenKind,
    binding?: CodeBinding,
  ): Promise<string> {
    const token = newToken(TOKEN_PREFIX, orgId);
    await tx
      .insertInto('oauthTokens')
      .values({ orgId, digest: sha256(token), sessionId: id, kind, binding, expiresAt: this.expiryOf(kind) })
      .execute();
    return token;
  }

  private expiryOf(kind: TokenKind): Date {
    return new Date(this.clock.now().getTime() + TOKEN_LASTS_MS[kind]);
  }
}
