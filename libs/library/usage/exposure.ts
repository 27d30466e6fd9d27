import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import {
  UNKNOWN_VERSION,
  type Channel,
  type ExposurePage,
  type Holders,
  type PageQuery,
  type SkillAddress,
  type VersionAddress,
} from '#libs/shared/contracts';
import { pageSize, textCursor, toPage } from '#libs/infra/platform';
import { amongSkills, totalsOf } from './totals.js';
import { UsageGaps } from './usage-gaps.js';
import { UsageQueries } from './usage-queries.js';
import type { UseKind } from './use.js';

interface Total extends VersionAddress {
  agent_id: string;
  kind: UseKind;
  channels: Channel[];
  count: number;
  first_at: Date;
  last_at: Date;
  place: string;
}

export interface ExposureFilter {
  skills: SkillAddress[];
  /** Only these bytes, and the loads of an unknown version that may have been of them. */
  digest?: string;
  /** When the first of the wanted versions was submitted. */
  since: Date;
}

export type UsePage = Omit<ExposurePage, keyof Holders>;

const PLACE = sql`concat_ws(' ', scope, key, lpad(version::text, 10, '0'), agent_id, kind) COLLATE "C"`;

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
    private readonly queries: UsageQueries,
    private readonly gaps: UsageGaps,
  ) {}

  async list(orgId: string, filter: ExposureFilter, page: PageQuery): Promise<UsePage> {
    const { digest, since } = filter;
    const skills = amongSkills(filter.skills);
    const wanted = digest ? sql`${skills} AND (digest = ${digest} OR version = ${UNKNOWN_VERSION})` : skills;
    const rows = await this.queries.rows(
      orgId,
      sql<Total>`
        SELECT scope, key, version, agent_id, kind, ${PLACE} AS place,
          array_agg(DISTINCT channel) AS channels, sum(count) FILTER (WHERE nth = 1)::bigint AS count,
          min(first_at) AS first_at, max(last_at) AS last_at
        FROM (${totalsOf(orgId, 'load', wanted)} UNION ALL ${totalsOf(orgId, 'download', wanted)}) AS totals,
          unnest(channels) WITH ORDINALITY AS each (channel, nth)
        WHERE ${PLACE} > ${textCursor(page) ?? ''} AND (version <> ${UNKNOWN_VERSION} OR last_at >= ${since})
        GROUP BY scope, key, version, agent_id, kind
        ORDER BY place LIMIT ${pageSize(page) + 1}`,
    );
    const { items, nextCursor } = toPage(rows, page, ({ place }) => place);
    const gaps = await this.gaps.since(orgId, since);
    return {
      items: items.filter(({ kind }) => kind === 'load').map((row) => ({ ...common(row), loads: row.count })),
      downloads: items
        .filter(({ kind }) => kind === 'download')
        .map((row) => ({ ...common(row), downloads: row.count })),
      nextCursor,
      complete: gaps.length === 0,
      gaps,
    };
  }
}
