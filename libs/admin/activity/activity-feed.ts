import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import type { ActivityFacets, ActivityPage, ActivityQuery } from '#libs/shared/contracts';
import { Aggregates, Blobs, liveGeneration, type Reason } from '#libs/infra/event-store';
import { can, GLOBAL_SCOPE, Keys, SubjectNames, type Caller } from '#libs/tenancy/orgs';
import { Database, numberCursor, pageSize, toPage } from '#libs/infra/platform';
import { oneLine } from '#libs/shared/kernel';
import { ReadRights } from '#libs/library/skills';
import { ACTIVITY } from './activity-projection.js';
import { isAboutAny, isAboutHidden } from './skill-filters.js';
import type { Tx } from './tables.js';

/** How a summary begins whose subject has a name. Names can be erased, so they are put in when it is read. */
const UNNAMED = /^A (key|member|device|link|webhook|repository)\b/;
const SHORT_ID = 8;

/** Turns "A key was issued" into `The key "ci" was issued`. The id stands in for a lost name. */
const withName = (summary: string, id: string, name: string | undefined): string =>
  summary.replace(
    UNNAMED,
    (_, noun: string) => `The ${noun} ${name ? `"${oneLine(name)}"` : id.slice(0, SHORT_ID)}`,
  );

/** Steps through the column's index from one value to the next, so a long feed costs no more than a short one. */
async function distinct(tx: Tx, orgId: string, name: 'type' | 'actor' | 'scope'): Promise<string[]> {
  const column = sql.ref(name);
  const live = sql`activity WHERE org_id = ${orgId} AND generation = ${liveGeneration(orgId, ACTIVITY)}`;
  const { rows } = await sql<{ value: string }>`
    WITH RECURSIVE found (value) AS (
      SELECT min(${column}) FROM ${live}
      UNION ALL
      SELECT (SELECT min(${column}) FROM ${live} AND ${column} > value) FROM found WHERE value IS NOT NULL)
    SELECT value FROM found WHERE value IS NOT NULL`.execute(tx);
  return rows.map(({ value }) => value);
}

/** The log as people read it: newest first, with names and reasons joined in. */
@Injectable()
export class ActivityFeed {
  constructor(
    private readonly database: Database,
    private readonly blobs: Blobs,
    private readonly keys: Keys,
    private readonly names: SubjectNames,
    private readonly rights: ReadRights,
    private readonly aggregates: Aggregates,
  ) {}

  async list(caller: Caller, query: ActivityQuery): Promise<ActivityPage> {
    const { orgId, head } = caller;
    const access = await this.rights.of(caller);
    const types = this.aggregates.eventTypesAbout('skill');
    const isReadable = can(caller, 'history.read')
      ? sql<boolean>`NOT ${isAboutHidden(types, access)}`
      : isAboutAny(types, access.allWith('history.read'));
    const rows = await this.database.inOrg(orgId, (tx: Tx) =>
      tx
        .selectFrom('activity')
        .selectAll()
        .where('org_id', '=', orgId)
        .where('generation', '=', liveGeneration(orgId, ACTIVITY))
        .where('position', '<', numberCursor(query) ?? head.position + 1)
        .where(isReadable)
        .$if(!!query.subject, (rows) => rows.where('subject', '=', query.subject ?? ''))
        .$if(!!query.scope, (rows) => rows.where('scope', '=', query.scope ?? ''))
        .$if(!!query.type, (rows) => rows.where('type', '=', query.type ?? ''))
        .$if(!!query.actor, (rows) => rows.where('actor', '=', query.actor ?? ''))
        .$if(!!query.from, (rows) => rows.where('at', '>=', new Date(query.from ?? 0)))
        .$if(!!query.to, (rows) => rows.where('at', '<', new Date(query.to ?? 0)))
        .orderBy('position', 'desc')
        .limit(pageSize(query) + 1)
        .execute(),
    );
    const { items: found, nextCursor } = toPage(rows, query, ({ position }) => position);
    // The query knows a key by today's spelling, and a removed skill may have had another.
    const items = found.filter(
      ({ type, subject, scope }) =>
        !types.includes(type) || access.sees({ key: subject ?? '', scope: scope ?? GLOBAL_SCOPE }),
    );
    const reasons = await this.blobs.readJson<Reason>(
      orgId,
      items.flatMap(({ reason_digest }) => reason_digest ?? []),
    );
    const actorOf = await this.keys.actorsAt(head);
    const names = await this.namesIn(caller, items);

    const entries = items.map(({ position, at, type, actor, subject, scope, summary, reason_digest }) => ({
      position,
      at: at.toISOString(),
      type,
      actor,
      actorName: actorOf(actor)?.name ?? actor,
      subject,
      scope,
      summary: subject ? withName(summary, subject, names.get(subject) ?? actorOf(subject)?.name) : summary,
      reason: reasons.get(reason_digest ?? '')?.text ?? null,
    }));
    return { items: entries, nextCursor };
  }

  async facets({ orgId, head }: Caller): Promise<ActivityFacets> {
    const { types, actors, scopes } = await this.database.inOrg(orgId, async (tx: Tx) => ({
      types: await distinct(tx, orgId, 'type'),
      actors: await distinct(tx, orgId, 'actor'),
      scopes: await distinct(tx, orgId, 'scope'),
    }));
    const actorOf = await this.keys.actorsAt(head);
    return { types, scopes, actors: actors.map((id) => ({ id, name: actorOf(id)?.name ?? id })) };
  }

  private async namesIn(caller: Caller, entries: { subject: string | null; summary: string }[]) {
    const names = new Map<string, string | undefined>();
    for (const { noun } of this.names.all) {
      const ids = entries.flatMap(
        ({ subject, summary }) => (UNNAMED.exec(summary)?.[1] === noun && subject) || [],
      );
      for (const [id, name] of await this.names.of(caller, noun, ids)) names.set(id, name);
    }
    return names;
  }
}
