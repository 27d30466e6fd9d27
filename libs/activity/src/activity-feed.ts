import { Injectable } from '@nestjs/common';
import type { Transaction } from 'kysely';
import type { ActivityPage, ActivityQuery } from '#libs/contracts';
import {
  Blobs,
  liveGeneration,
  Projections,
  type Copy,
  type Projection,
  type Reason,
  type RecordedEvent,
} from '#libs/event-store';
import { Keys, type Caller } from '#libs/orgs';
import { Database, numberCursor, pageSize, toPage } from '#libs/platform';
import { subjectOf, summarise, type KnownEvent } from './summaries.js';

interface Tables {
  activity: Copy & {
    position: number;
    at: Date;
    type: string;
    actor: string;
    subject: string | null;
    scope: string | null;
    summary: string;
    reason_digest: string | null;
  };
}

const projection: Projection<Tables> = {
  name: 'activity',

  async apply(tx, copy, events) {
    const rows = (events as RecordedEvent<KnownEvent>[]).flatMap(({ position, at, actor, event }) => {
      const summary = summarise(event);
      if (summary === null) return [];
      const scope = 'scope' in event ? event.scope : null;
      const reason_digest = 'reason' in event ? event.reason : null;
      return [
        {
          ...copy,
          position,
          at: new Date(at),
          type: event.type,
          actor,
          subject: subjectOf(event),
          scope,
          summary,
          reason_digest,
        },
      ];
    });
    if (rows.length > 0) await tx.insertInto('activity').values(rows).execute();
  },

  async clear(tx, { org_id, generation }) {
    await tx
      .deleteFrom('activity')
      .where('org_id', '=', org_id)
      .where('generation', '=', generation)
      .execute();
  },
};

/** The log as people read it: newest first, with names and reasons joined in. */
@Injectable()
export class ActivityFeed {
  constructor(
    private readonly database: Database,
    private readonly blobs: Blobs,
    private readonly keys: Keys,
    projections: Projections,
  ) {
    projections.register(projection);
  }

  async list({ orgId, head }: Caller, query: ActivityQuery): Promise<ActivityPage> {
    const rows = await this.database.inOrg(orgId, (tx: Transaction<Tables>) =>
      tx
        .selectFrom('activity')
        .selectAll()
        .where('org_id', '=', orgId)
        .where('generation', '=', liveGeneration(orgId, projection))
        .where('position', '<', numberCursor(query) ?? head.position + 1)
        .$if(!!query.subject, (rows) => rows.where('subject', '=', query.subject ?? ''))
        .orderBy('position', 'desc')
        .limit(pageSize(query) + 1)
        .execute(),
    );
    const { items, nextCursor } = toPage(rows, query, ({ position }) => position);
    const reasons = await this.blobs.readJson<Reason>(
      orgId,
      items.flatMap(({ reason_digest }) => reason_digest ?? []),
    );
    const keys = await this.keys.known(head);

    const entries = items.map(({ position, at, type, actor, subject, scope, summary, reason_digest }) => ({
      position,
      at: at.toISOString(),
      type,
      actor,
      actorName: keys.get(actor)?.key.name ?? actor,
      subject,
      scope,
      summary,
      reason: reasons.get(reason_digest ?? '')?.text ?? null,
    }));
    return { items: entries, nextCursor };
  }
}
