import { Injectable } from '@nestjs/common';
import type { Org } from '#libs/contracts';
import { Database } from '#libs/platform';
import type { HeadRow, Tx } from './tables.js';

const READ_HEADS = {
  name: 'read_heads',
  text: 'SELECT org_id, slug, position, catalog_position, keys_position, epoch FROM read_heads($1)',
};

export interface Head {
  orgId: string;
  slug: string;
  position: number;
  /** The last position that changed each section of the catalog. */
  sections: { catalog: number; keys: number };
  epoch: number;
}

type Row = Omit<HeadRow, 'hash' | 'at' | 'signature'>;

function toHead({ org_id, slug, position, catalog_position, keys_position, epoch }: Row): Head {
  return {
    orgId: org_id,
    slug,
    position,
    sections: { catalog: catalog_position, keys: keys_position },
    epoch,
  };
}

@Injectable()
export class Heads {
  private next: { orgIds: Set<string>; heads: Promise<Map<string, Head>> } | undefined;
  private running: Promise<unknown> = Promise.resolve();

  constructor(private readonly database: Database) {}

  /**
   * The head, by a query that begins after this call, so it shows every write acknowledged before it
   * on any node. All callers who wait share one query.
   */
  async read(orgId: string): Promise<Head | undefined> {
    if (!this.next) {
      const orgIds = new Set<string>();
      const heads = this.running.then(async () => {
        this.next = undefined;
        const rows = await this.database.call<Row>(READ_HEADS, [[...orgIds]]);
        return new Map(rows.map((row) => [row.org_id, toHead(row)]));
      });
      this.running = heads.catch(() => undefined);
      this.next = { orgIds, heads };
    }
    this.next.orgIds.add(orgId);
    return (await this.next.heads).get(orgId);
  }

  /** For the operator, who belongs to no org. */
  async idOfSlug(slug: string): Promise<string | undefined> {
    const row = await this.database.acrossOrgs((tx: Tx) =>
      tx.selectFrom('heads').select('org_id').where('slug', '=', slug).executeTakeFirst(),
    );
    return row?.org_id;
  }

  list(afterSlug: string, limit: number): Promise<Org[]> {
    return this.database.acrossOrgs((tx: Tx) =>
      tx
        .selectFrom('heads')
        .select(['org_id as id', 'slug'])
        .where('slug', '>', afterSlug)
        .orderBy('slug')
        .limit(limit)
        .execute(),
    );
  }
}
