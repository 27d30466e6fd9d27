import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Key } from '#libs/contracts';
import { Catalog, Heads, type Changes, type Head } from '#libs/event-store';
import { Refusal, sha256 } from '#libs/kernel';
import { Clock } from '#libs/platform';
import { keyAggregate } from './aggregates.js';
import { hasExpired } from './domain/key.js';
import { Keys } from './keys.js';
import { UUID } from './names.js';

const REMEMBERED_KEYS = 100_000;

export interface Holder {
  head: Head;
  key: Key;
}

const unknownKey = () =>
  new Refusal('unauthorized', 'The key is unknown or revoked. Ask an owner for a new one.');

/** An upload can take minutes. No write of a key commits after its revocation. */
export async function confirmUnrevoked(changes: Changes, keyId: string): Promise<void> {
  if ((await changes.read(keyAggregate, keyId))?.revoked) throw unknownKey();
}

@Injectable()
export class Authenticator {
  /** Where a key lives never changes. Whether it still works is checked against a fresh head each time. */
  private readonly homes = new LRUCache<string, { orgId: string; id: string }>({ max: REMEMBERED_KEYS });

  constructor(
    private readonly catalog: Catalog,
    private readonly heads: Heads,
    private readonly keys: Keys,
    private readonly clock: Clock,
  ) {}

  async holderOf(apiKey: string): Promise<Holder> {
    const digest = sha256(apiKey);
    const home = this.homes.get(digest) ?? (await this.catalog.locate(digest));
    if (home) this.homes.set(digest, home);
    return this.holderOfId(home);
  }

  /** For the operator, who names an org without a key of it. */
  async headOf(slugOrId: string): Promise<Head | undefined> {
    if (!/^[\w-]{1,64}$/.test(slugOrId)) return undefined;
    const orgId = UUID.test(slugOrId) ? slugOrId : await this.heads.idOfSlug(slugOrId);
    return orgId === undefined ? undefined : this.heads.read(orgId);
  }

  /** For a token that stands for a key, and ends with it. */
  async holderOfId(home: { orgId: string; id: string } | undefined): Promise<Holder> {
    const head = home && (await this.heads.read(home.orgId));
    const known = head && (await this.keys.known(head)).get(home.id);
    if (!head || !known || known.revoked) throw unknownKey();
    if (known.key.expiresAt && hasExpired(known.key, this.clock.now().toISOString())) {
      throw new Refusal(
        'unauthorized',
        `The key expired at ${known.key.expiresAt}. Ask an owner for a new one.`,
      );
    }
    return { head, key: known.key };
  }
}
