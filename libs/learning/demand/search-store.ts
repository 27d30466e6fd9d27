import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { anyOf, Database } from '#libs/infra/platform';
import { HOUR_MS } from '#libs/shared/kernel';
import type { View } from '#libs/tenancy/orgs';
import type { StoredMeaning } from './meanings.js';
import type { SearchRow, Tx } from './tables.js';

/** Of each kind: those in vain, and the others. */
const SEARCHES_PER_HOLDER = 500;
const SEARCHES_PER_REPORT = 2000;
/** A search that found something is kept only to be matched with the run that follows it. */
const WAIT_FOR_RUN_MS = 24 * HOUR_MS;

const teachesIn = (orgId: string) =>
  sql<boolean>`id IN (SELECT search_id FROM lessons WHERE org_id = ${orgId})`;

@Injectable()
export class SearchStore {
  constructor(private readonly database: Database) {}

  /** A holder's newest push out their own oldest, and never another's. */
  add(orgId: string, rows: SearchRow[], sweepAt: Date): Promise<void> {
    const holders = [...new Set(rows.map(({ holder }) => holder))];
    return this.database.inOrg(orgId, async (tx: Tx) => {
      await tx
        .insertInto('lesson_heads')
        .values({ org_id: orgId, sweep_at: sweepAt })
        .onConflict((conflict) =>
          conflict
            .column('org_id')
            .doUpdateSet({ sweep_at: sweepAt })
            .where('lesson_heads.sweep_at', 'is', null),
        )
        .execute();
      await tx.insertInto('searches').values(rows).execute();
      await sql`
        DELETE FROM searches WHERE org_id = ${orgId} AND id IN (
          SELECT id FROM (
            SELECT id, row_number() OVER (PARTITION BY holder, in_vain ORDER BY id DESC) AS nth
            FROM searches WHERE org_id = ${orgId} AND holder = ANY(${holders})) AS own
          WHERE nth > ${SEARCHES_PER_HOLDER})
        AND NOT ${teachesIn(orgId)}`.execute(tx);
    });
  }

  /** Oldest first. If there are too many, each holder's newest are taken in turn. */
  async inVain(orgId: string, { project, profile }: View, keptAfter: Date): Promise<SearchRow[]> {
    const rows = await this.database.inOrg(orgId, (tx: Tx) =>
      searchesOf(tx, orgId)
        .where('in_vain', '=', true)
        .where('asked_at', '>', keptAfter)
        .$if(project !== null, (query) => query.where('project', '=', project))
        .$if(profile !== null, (query) => query.where('profile', '=', profile))
        .orderBy(sql`row_number() OVER (PARTITION BY holder ORDER BY id DESC)`)
        .orderBy('id', 'desc')
        .limit(SEARCHES_PER_REPORT)
        .execute(),
    );
    return rows.sort((left, right) => (left.id < right.id ? -1 : 1));
  }

  /** Oldest first. */
  between(orgId: string, holders: string[], from: Date, to: Date): Promise<SearchRow[]> {
    return this.database.inOrg(orgId, (tx: Tx) =>
      searchesOf(tx, orgId)
        .where('holder', '=', anyOf(holders))
        .where('asked_at', '>=', from)
        .where('asked_at', '<=', to)
        .orderBy('id')
        .execute(),
    );
  }

  toEmbed(orgId: string, limit: number): Promise<SearchRow[]> {
    return this.database.inOrg(orgId, (tx: Tx) =>
      searchesOf(tx, orgId).where('in_vain', '=', true).where('model', 'is', null).limit(limit).execute(),
    );
  }

  setMeanings(orgId: string, rows: (StoredMeaning & { id: string })[]): Promise<void> {
    return this.database.inOrg(orgId, async (tx: Tx) => {
      for (const { id, model, vector } of rows)
        await tx
          .updateTable('searches')
          .set({ model, vector })
          .where('org_id', '=', orgId)
          .where('id', '=', id)
          .execute();
    });
  }

  /** Deletes those that have expired, and has those embedded again that `model` has not. */
  sweep(orgId: string, now: Date, keptAfter: Date, model: string | undefined): Promise<void> {
    return this.database.inOrg(orgId, async (tx: Tx) => {
      const waitedSince = new Date(+now - WAIT_FOR_RUN_MS);
      await tx
        .deleteFrom('searches')
        .where('org_id', '=', orgId)
        .where(
          sql<boolean>`(asked_at <= ${keptAfter} OR NOT in_vain AND asked_at <= ${waitedSince} AND NOT ${teachesIn(orgId)})`,
        )
        .execute();
      if (model)
        await tx
          .updateTable('searches')
          .set({ model: null, vector: null })
          .where('org_id', '=', orgId)
          .where('model', '<>', model)
          .execute();
    });
  }

  /** With what was learned from them. `names` are holders and subjects. */
  async erase(orgId: string, names: string[], agentIds: string[]): Promise<void> {
    const query = sql`
      WITH gone AS (
        DELETE FROM searches
        WHERE org_id = ${orgId} AND (holder = ANY(${names}) OR subject = ANY(${names}) OR agent_id = ANY(${agentIds}))
        RETURNING id)
      DELETE FROM lessons WHERE org_id = ${orgId} AND search_id IN (SELECT id FROM gone)`;
    await this.database.inOrg(orgId, (tx: Tx) => query.execute(tx));
  }
}

const searchesOf = (tx: Tx, orgId: string) =>
  tx.selectFrom('searches').selectAll().where('org_id', '=', orgId);
