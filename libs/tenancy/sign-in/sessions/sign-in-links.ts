import { Injectable } from '@nestjs/common';
import type { SignInLink } from '#libs/shared/contracts';
import { Refusal, sha256 } from '#libs/shared/kernel';
import { AttemptLimiter, SharedCounts } from '#libs/tenancy/limits';
import { Clock, Config, Database } from '#libs/infra/platform';
import { MINUTE_MS } from '../domain/lifetimes.js';
import { pageUrl } from '../page-url.js';
import { newToken, orgInToken } from '../secret-tokens.js';
import { inOrg, type Proof } from '../tables.js';

const PREFIX = 'sho_';
const LASTS_MS = 5 * MINUTE_MS;
const LINKS_PER_ACTOR = 60;

/** Links that carry a caller's standing into a browser, once. */
@Injectable()
export class SignInLinks {
  private readonly made: AttemptLimiter;

  constructor(
    private readonly database: Database,
    private readonly config: Config,
    private readonly clock: Clock,
    counts: SharedCounts,
  ) {
    this.made = new AttemptLimiter(clock, counts, LINKS_PER_ACTOR, 'sign-in links made with this key');
  }

  async create(proof: Proof): Promise<SignInLink> {
    const { orgId, actor } = proof;
    await this.made.take(actor);
    const secret = newToken(PREFIX, orgId);
    const createdAt = this.clock.now();
    const expiresAt = new Date(createdAt.getTime() + LASTS_MS);
    await inOrg(this.database, orgId, (tx) =>
      tx
        .insertInto('signInCodes')
        .values({ orgId, digest: sha256(secret), proof, createdAt, expiresAt })
        .execute(),
    );
    return { url: pageUrl(this.config, `sign-in/link#${secret}`), expiresAt: expiresAt.toISOString() };
  }

  async redeem(secret: string): Promise<Proof> {
    const orgId = secret.startsWith(PREFIX) ? orgInToken(secret) : undefined;
    const row = orgId ? await this.take(orgId, sha256(secret)) : undefined;
    if (row?.proof) return row.proof;
    throw new Refusal(
      'unauthorized',
      'The link has been used, or has expired. Run "skillhive console" for a new one.',
    );
  }

  private take(orgId: string, digest: string) {
    return inOrg(this.database, orgId, (tx) =>
      tx
        .deleteFrom('signInCodes')
        .where((where) => where.and({ orgId, digest }))
        .where('expiresAt', '>', this.clock.now())
        .returning('proof')
        .executeTakeFirst(),
    );
  }
}
