import { randomInt } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { DeviceLogin, DeviceRequest, DeviceToken } from '#libs/shared/contracts';
import { Refusal, sha256 } from '#libs/shared/kernel';
import { AttemptLimiter, SharedCounts } from '#libs/tenancy/limits';
import { Clock, Config, Database, NO_ORG } from '#libs/infra/platform';
import { MINUTE_MS } from '../domain/lifetimes.js';
import { networkOf } from '../domain/network.js';
import { pageUrl } from '../page-url.js';
import { newToken } from '../secret-tokens.js';
import { SessionStore } from '../sessions/session-store.js';
import { SessionAuthenticator } from '../sessions/session-authenticator.js';
import { inOrg, type CodeRow, type Proof, type Tx } from '../tables.js';

/** RFC 8628's alphabet, which spells no word and has no look-alikes. Eight letters hold 34 bits. */
const LETTERS = 'BCDFGHJKLMNPQRSTVWXZ';
const LASTS_MS = 10 * MINUTE_MS;
const INTERVAL_SECONDS = 2;
const STARTS_PER_ADDRESS = 300;
const GUESSES_PER_ACTOR = 10;
/** An owner can make any number of keys. */
const GUESSES_PER_ORG = 500;

const fourLetters = () => Array.from({ length: 4 }, () => LETTERS.charAt(randomInt(LETTERS.length))).join('');
const asStored = (userCode: string) => userCode.toUpperCase().replace(/[^A-Z]/g, '');

/** A CLI's login, which a person confirms in a browser on any machine. */
@Injectable()
export class DeviceLogins {
  private readonly starts: AttemptLimiter;
  private readonly actorGuesses: AttemptLimiter;
  private readonly orgGuesses: AttemptLimiter;

  constructor(
    private readonly database: Database,
    private readonly store: SessionStore,
    private readonly sessions: SessionAuthenticator,
    private readonly config: Config,
    private readonly clock: Clock,
    counts: SharedCounts,
  ) {
    this.starts = new AttemptLimiter(clock, counts, STARTS_PER_ADDRESS, 'logins begun from your address');
    this.actorGuesses = new AttemptLimiter(clock, counts, GUESSES_PER_ACTOR, 'wrong codes');
    this.orgGuesses = new AttemptLimiter(clock, counts, GUESSES_PER_ORG, 'wrong codes in this org');
  }

  async start(client: string, address: string): Promise<DeviceLogin> {
    await this.starts.take(networkOf(address));
    const deviceCode = newToken('shd_', NO_ORG);
    const createdAt = this.clock.now();
    const expiresAt = new Date(createdAt.getTime() + LASTS_MS);
    const row = { orgId: NO_ORG, digest: sha256(deviceCode), client, address, createdAt, expiresAt };
    for (;;) {
      const userCode = `${fourLetters()}-${fourLetters()}`;
      const isFree = await inOrg(this.database, NO_ORG, (tx) =>
        tx
          .insertInto('signInCodes')
          .values({ ...row, userCode: asStored(userCode) })
          .onConflict((conflict) => conflict.doNothing())
          .returning('digest')
          .executeTakeFirst(),
      );
      if (!isFree) continue;
      // The code is not in the URL: one that must be typed is harder to slip to somebody else.
      const url = pageUrl(this.config, 'cli');
      return {
        deviceCode,
        userCode,
        url,
        expiresAt: expiresAt.toISOString(),
        intervalSeconds: INTERVAL_SECONDS,
      };
    }
  }

  find(proof: Proof, userCode: string): Promise<DeviceRequest> {
    return this.guess(proof, (tx) => this.waiting(tx, userCode));
  }

  decide(proof: Proof, userCode: string, confirm: boolean): Promise<DeviceRequest> {
    return this.guess(proof, async (tx) => {
      const row = await this.waiting(tx, userCode);
      if (!row) return undefined;
      await tx
        .updateTable('signInCodes')
        .set(confirm ? { userCode: null, proof } : { userCode: null, expiresAt: row.createdAt })
        .where((where) => where.and({ orgId: NO_ORG, digest: row.digest }))
        .execute();
      return row;
    });
  }

  /** The token is made only now, so it is never stored. */
  async collect(deviceCode: string): Promise<DeviceToken> {
    const match = { orgId: NO_ORG, digest: sha256(deviceCode) };
    const row = await inOrg(this.database, NO_ORG, async (tx) => {
      const found = await this.live(tx)
        .where((where) => where.and(match))
        .where('client', 'is not', null)
        .executeTakeFirst();
      if (found?.proof)
        await tx
          .deleteFrom('signInCodes')
          .where((where) => where.and(match))
          .execute();
      return found;
    });
    if (!row)
      throw new Refusal(
        'unauthorized',
        'The login was refused, or has expired. Run "skillhive login" again.',
      );
    if (!row.proof) return { token: null };
    await this.sessions.principalOf(row.proof);
    return { token: await this.store.open(row.proof, 'cli', row.client ?? '') };
  }

  private live(tx: Tx) {
    return tx
      .selectFrom('signInCodes')
      .selectAll()
      .where('orgId', '=', NO_ORG)
      .where('expiresAt', '>', this.clock.now())
      .forUpdate();
  }

  private waiting(tx: Tx, userCode: string) {
    return this.live(tx).where('userCode', '=', asStored(userCode)).executeTakeFirst();
  }

  /** An attempt is taken before the look-up, so that guesses sent together all count. */
  private async guess(
    { orgId, actor }: Proof,
    look: (tx: Tx) => Promise<CodeRow | undefined>,
  ): Promise<DeviceRequest> {
    const taken = [await this.actorGuesses.take(actor), await this.orgGuesses.take(orgId)];
    const row = await inOrg(this.database, NO_ORG, look);
    if (!row)
      throw new Refusal(
        'not_found',
        'No login waits under that code. Check it, or run "skillhive login" again.',
      );
    for (const giveBack of taken) await giveBack();
    return { client: row.client ?? '', address: row.address ?? '', createdAt: row.createdAt.toISOString() };
  }
}
