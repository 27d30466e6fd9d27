import { randomBytes, randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  DEFAULT_LINK_DAYS,
  type CreatedLink,
  type Link,
  type LinkRequest,
  type Receipt,
} from '#libs/contracts';
import { Catalog, CatalogCache, EventStore, type Head, type Snapshot } from '#libs/event-store';
import { DAY_MS, compareText, sha256 } from '#libs/kernel';
import { demand, UUID, type Caller } from '#libs/orgs';
import { checkPreconditions, Clock, tagOfAnswer } from '#libs/platform';
import { noSuchLink, type LinkState } from '../domain/link.js';
import { linkAggregate } from './aggregate.js';

const CACHE_BYTES = 16 << 20;

function describe({ linkId, project, profile, expiresAt, createdAt }: LinkState): Link {
  return { id: linkId, project, profile, expiresAt, createdAt };
}

export const linkOrder = ({ createdAt, id }: Link): string => `${createdAt} ${id}`;

@Injectable()
export class Links {
  private readonly cache: CatalogCache<LinkState, Link>;

  constructor(
    private readonly store: EventStore,
    private readonly clock: Clock,
    catalog: Catalog,
  ) {
    this.cache = new CatalogCache(catalog, linkAggregate, {
      maxBytes: CACHE_BYTES,
      hydrate: (_orgId, rows) => rows.map(({ entry }) => describe(entry)),
    });
  }

  /** By id. Expired links are among them. */
  unrevoked(head: Head): Promise<Snapshot<Link>> {
    return this.cache.at(head);
  }

  async list(head: Head): Promise<Link[]> {
    const links = [...(await this.unrevoked(head)).values()];
    return links.sort((left, right) => compareText(linkOrder(left), linkOrder(right)));
  }

  async get(head: Head, id: string): Promise<Link> {
    const link = (await this.unrevoked(head)).get(id);
    if (!link) throw noSuchLink();
    return link;
  }

  create(caller: Caller, request: LinkRequest, publicUrl: string): Promise<CreatedLink> {
    // Like a key, a link never holds more than its maker.
    demand(caller, 'skill.use', 'Making a link');
    return this.store.execute(caller, 'links', async (changes) => {
      const id = randomUUID();
      const token = `shl_${randomBytes(32).toString('hex')}`;
      const now = this.clock.now();
      const expiresAt = new Date(
        request.expiresAt ?? now.getTime() + DEFAULT_LINK_DAYS * DAY_MS,
      ).toISOString();
      const { project = null, profile = null } = request;
      const link = { linkId: id, secretDigest: sha256(token), project, profile, expiresAt };
      await changes.decide(linkAggregate, id, { type: 'create', link, now: now.toISOString() });
      return { id, url: `${publicUrl}/d/${token}`, expiresAt };
    });
  }

  async revoke(caller: Caller, id: string): Promise<Receipt> {
    if (!UUID.test(id)) throw noSuchLink();
    return this.store.execute(caller, 'links', async (changes) => {
      const { before } = await changes.decide(linkAggregate, id, { type: 'revoke' });
      checkPreconditions(caller, before && !before.revoked ? tagOfAnswer(describe(before)) : undefined);
      return {};
    });
  }
}
