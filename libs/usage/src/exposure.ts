import { Injectable } from '@nestjs/common';
import { sql, type Transaction } from 'kysely';
import type { Channel, ExposurePage, PageQuery, Scope } from '#libs/contracts';
import { Database, pageSize, textCursor, toPage } from '#libs/platform';
import { UsageRecorder, type UsedVersion, type UseKind } from './usage-recorder.js';

interface Total extends UsedVersion {
  org_id: string;
  agent_id: string;
  kind: UseKind;
  channels: Channel[];
  count: number;
  first_at: Date;
  last_at: Date;
}

export interface ExposureFilter {
  /** One skill's versions, or one digest wherever it was served. */
  of: { scope: Scope; key: string } | { digest: string };
  /** Only uses of skills in these scopes. Undefined stands for all. */
  scopes: Scope[] | undefined;
}

const ORDER = sql<string>`concat_ws(' ', scope, key, lpad(version::text, 10, '0'), agent_id, kind) COLLATE "C"`;

function common({ agent_id, key, scope, version, channels, first_at, last_at }: Total) {
  return {
    agentId: agent_id,
    key,
    scope,
    version,
    channels,
    firstAt: first_at.toISOString(),
    lastAt: last_at.toISOString(),
  };
}

/** Who loaded or fetched what, for all time. */
@Injectable()
export class Exposure {
  constructor(
    private readonly database: Database,
    private readonly recorder: UsageRecorder,
  ) {}

  async list(orgId: string, { of, scopes }: ExposureFilter, page: PageQuery): Promise<ExposurePage> {
    await this.recorder.flush(orgId);
    const rows = await this.database.inOrg(orgId, (tx: Transaction<{ use_totals: Total }>) =>
      tx
        .selectFrom('use_totals')
        .selectAll()
        .select(ORDER.as('place'))
        .where((where) => where.and({ org_id: orgId, ...of }))
        .$if(!!scopes, (query) => query.where('scope', 'in', scopes ?? []))
        .where(ORDER, '>', textCursor(page) ?? '')
        .orderBy('place')
        .limit(pageSize(page) + 1)
        .execute(),
    );
    const { items, nextCursor } = toPage(rows, page, ({ place }) => place);
    return {
      items: items.filter(({ kind }) => kind === 'load').map((row) => ({ ...common(row), loads: row.count })),
      downloads: items
        .filter(({ kind }) => kind === 'download')
        .map((row) => ({ ...common(row), downloads: row.count })),
      nextCursor,
    };
  }
}
