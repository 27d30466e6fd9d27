import { Injectable } from '@nestjs/common';
import type { Transaction } from 'kysely';
import type { Audit, PageQuery, ReviewPage } from '#libs/contracts';
import {
  Blobs,
  kindOf,
  liveGeneration,
  Projections,
  type Copy,
  type Projection,
  type RecordedEvent,
} from '#libs/event-store';
import { GLOBAL_SCOPE, type Caller } from '#libs/orgs';
import { Database, numberCursor, pageSize, toPage } from '#libs/platform';
import { skillAggregate } from '../aggregate.js';
import type { Revision, SkillEvent } from '../domain/events.js';
import { Library } from '../reading/library.js';
import { reviewScopes } from '../reading/skill-queries.js';

interface Row extends Copy {
  stream: string;
  position: number;
  scope: string;
  key: string;
  revision: Revision;
  submitted_by: string;
  submitted_at: Date;
}
interface Tables {
  review_queue: Row;
}

const endsHold = ({ type }: SkillEvent) =>
  type === 'SkillApproved' || type === 'SkillRejected' || type === 'SkillSuperseded';

const rowsOf = (tx: Transaction<Tables>, { org_id, generation }: Copy) =>
  tx.deleteFrom('review_queue').where('org_id', '=', org_id).where('generation', '=', generation);

const projection: Projection<Tables> = {
  name: 'review-queue',

  async apply(tx, copy, events) {
    // Only each stream's last word in the page matters.
    const latest = new Map<string, Row | null>();
    const aboutSkills = events.filter(
      ({ stream }) => kindOf(stream) === skillAggregate.kind,
    ) as RecordedEvent<SkillEvent>[];
    for (const { stream, position, actor, at, event } of aboutSkills) {
      if (event.type === 'SkillHeld') {
        const { type, scope, key, ...revision } = event;
        latest.set(stream, {
          ...copy,
          stream,
          position,
          scope,
          key,
          revision,
          submitted_by: actor,
          submitted_at: new Date(at),
        });
      } else if (endsHold(event)) {
        latest.set(stream, null);
      }
    }
    const held = [...latest.values()].filter((row) => !!row);
    if (latest.size > 0)
      await rowsOf(tx, copy)
        .where('stream', 'in', [...latest.keys()])
        .execute();
    if (held.length > 0) await tx.insertInto('review_queue').values(held).execute();
  },

  async clear(tx, copy) {
    await rowsOf(tx, copy).execute();
  },
};

/** What waits for a reviewer, oldest first. It may lag by a moment; an approval never rests on it. */
@Injectable()
export class ReviewQueue {
  constructor(
    private readonly database: Database,
    private readonly blobs: Blobs,
    private readonly library: Library,
    projections: Projections,
  ) {
    projections.register(projection);
  }

  async list(caller: Caller, page: PageQuery): Promise<ReviewPage> {
    const { orgId } = caller;
    const scopes = reviewScopes(caller);
    const rows = await this.database.inOrg(orgId, (tx: Transaction<Tables>) =>
      tx
        .selectFrom('review_queue')
        .selectAll()
        .where('org_id', '=', orgId)
        .where('generation', '=', liveGeneration(orgId, projection))
        .where('position', '>', numberCursor(page) ?? 0)
        .$if(!!scopes, (query) => query.where('scope', 'in', scopes ?? []))
        .orderBy('position')
        .limit(pageSize(page) + 1)
        .execute(),
    );
    const { items, nextCursor } = toPage(rows, page, ({ position }) => position);
    const texts = await this.blobs.readJson<unknown>(
      orgId,
      items.flatMap(({ revision: { blobs } }) => [blobs.audit, blobs.source]),
    );
    const shelf = await this.library.shelf(caller.head);

    const reviews = items.map(({ scope, key, revision, submitted_by, submitted_at }) => {
      const { version, digest, operation, trust, verdict, blobs } = revision;
      const served = shelf.served(key, [scope, GLOBAL_SCOPE]);
      return {
        key,
        scope,
        version,
        digest,
        operation,
        trust,
        source: (texts.get(blobs.source) as string | undefined) ?? '',
        audit: (texts.get(blobs.audit) as Audit | undefined) ?? { verdict, findings: [] },
        servedVersion: served?.revision.version ?? null,
        servedScope: served?.entry.scope ?? null,
        submittedBy: submitted_by,
        submittedAt: submitted_at.toISOString(),
      };
    });
    return { items: reviews, nextCursor };
  }
}
