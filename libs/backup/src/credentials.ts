import { Injectable } from '@nestjs/common';
import { sql, type Transaction } from 'kysely';
import { EventStore, replaceSealed, Resealing, type Changes } from '#libs/event-store';
import { OPERATOR } from '#libs/orgs';
import { Clock, Database, Secrets } from '#libs/platform';

/** By the digest of its blob. Null where the source could not open it either. */
type SealedTexts = Record<string, string | null>;

/** What a restore brings along for an org. */
export interface Arrival {
  texts: SealedTexts;
  /** Whether to remove the credentials that neither `texts` nor a key of this installation gives. */
  discardsRest: boolean;
}

const PURPOSE = 'backup key';

const sealedUnder = (key: string) => new Secrets(key, undefined);

/**
 * Carries an org's credentials to an installation with another secret key. A back-up holds them under a key of
 * its own, so that the source's secret key, which opens every org's, never has to travel.
 */
@Injectable()
export class Credentials {
  constructor(
    private readonly resealing: Resealing,
    private readonly store: EventStore,
    private readonly secrets: Secrets,
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** Whoever has the secret key can work it out again. */
  keyOf(backupId: string): string {
    return this.secrets.sign(PURPOSE, backupId);
  }

  async of(orgId: string): Promise<SealedTexts> {
    const found = await this.store.rehearse({ orgId, actor: OPERATOR }, (changes) =>
      this.resealing.find(changes),
    );
    return Object.fromEntries(
      found.map(({ digest, context, sealed }) => [digest, this.secrets.open(context, sealed) ?? null]),
    );
  }

  /** Undefined if there are none. */
  pack(texts: SealedTexts, orgId: string, key: string): string | undefined {
    return Object.keys(texts).length > 0 ? sealedUnder(key).seal(orgId, JSON.stringify(texts)) : undefined;
  }

  /** Undefined if neither the given key nor a secret key of this installation opens them. */
  unpack(
    sealed: string,
    orgId: string,
    backupId: string,
    given: string | undefined,
  ): SealedTexts | undefined {
    const keys = [...this.secrets.signatures(PURPOSE, backupId), ...(given ? [given] : [])];
    const text = keys.map((key) => sealedUnder(key).open(orgId, sealed)).find(Boolean);
    return text === undefined ? undefined : (JSON.parse(text) as SealedTexts);
  }

  /** Keeps them with the restored rows, as no event can be appended before those have committed. */
  async bring(tx: Transaction<unknown>, orgId: string, arrival: Arrival): Promise<void> {
    const sealed = this.secrets.seal(orgId, JSON.stringify(arrival));
    await sql`INSERT INTO arriving_credentials VALUES (${orgId}, ${sealed}, ${this.clock.now()})`.execute(tx);
  }

  /** Puts what was brought under the current key, and names what was removed. Safe to repeat. */
  async settle(orgId: string): Promise<string[]> {
    const waiting = sql<{ sealed: string }>`SELECT sealed FROM arriving_credentials WHERE org_id = ${orgId}`;
    const [row] = (await this.database.inOrg(orgId, (tx) => waiting.execute(tx))).rows;
    if (!row) return [];
    const text = this.secrets.open(orgId, row.sealed);
    const arrival = text ? (JSON.parse(text) as Arrival) : { texts: {}, discardsRest: false };
    const { removed } = await this.store.execute({ orgId, actor: OPERATOR }, 'resealing', (changes) =>
      this.adopt(changes, arrival),
    );
    const done = sql`DELETE FROM arriving_credentials WHERE org_id = ${orgId} AND sealed = ${row.sealed}`;
    await this.database.inOrg(orgId, (tx) => done.execute(tx));
    return removed;
  }

  private async adopt(changes: Changes, { texts, discardsRest }: Arrival): Promise<{ removed: string[] }> {
    const removed: string[] = [];
    for (const blob of await this.resealing.find(changes)) {
      const { what, digest, context, sealed } = blob;
      const isReadable = this.secrets.open(context, sealed) !== undefined;
      const text = texts[digest];
      const resealed = isReadable
        ? this.secrets.reseal(context, sealed)
        : text && this.secrets.seal(context, text);
      if (resealed) await replaceSealed(changes, blob, resealed);
      else if (!isReadable && discardsRest) {
        await blob.discard();
        changes.release(blob.holderOf(digest));
        removed.push(what);
      }
    }
    return { removed };
  }
}
