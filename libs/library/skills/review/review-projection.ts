import { sql, type Insertable } from 'kysely';
import { getOrInsert } from '#libs/shared/kernel';
import { kindOf, type Copy, type Projection, type RecordedEvent } from '#libs/infra/event-store';
import { skillAggregate } from '../aggregates.js';
import type { SkillEvent } from '../domain/events.js';
import type { Tables, Tx } from '../tables.js';

const LEAVE_IT_WAITING: SkillEvent['type'][] = [
  'SkillRebound',
  'SkillSourceChanged',
  'SkillRegressionFlagged',
  'SkillRegressionDismissed',
  'SkillVersionFixed',
  'SkillRolloutWished',
  'SkillRolloutStarted',
  'SkillRolloutAdvanced',
  'SkillRolloutAsked',
  'SkillRolloutCompleted',
  'SkillRolloutRolledBack',
  'SkillRolloutStopped',
];

const rowsOf = (tx: Tx, { org_id, generation }: Copy) =>
  tx.deleteFrom('review_queue').where('org_id', '=', org_id).where('generation', '=', generation);

/** What a page of events does to one skill's rows. */
interface SkillChanges {
  isRemoved: boolean;
  /** The versions whose wait has ended. One may be in `waiting` again. */
  ended: Set<number>;
  waiting: Map<number, Insertable<Tables['review_queue']>>;
}

function note(changes: SkillChanges, copy: Copy, recorded: RecordedEvent<SkillEvent>): void {
  const { stream, position, actor, at, event } = recorded;
  if (
    event.type === 'SkillHeld' ||
    event.type === 'SkillHoldChanged' ||
    event.type === 'SkillEvalsHoldChanged' ||
    event.type === 'SkillGateHoldChanged' ||
    (event.type === 'SkillRescanned' && event.waits)
  ) {
    const { type, scope, key, waits, ...revision } = { waits: true, ...event };
    const row = { ...copy, stream, position, scope, key, submitted_by: actor, submitted_at: new Date(at) };
    changes.waiting.set(event.version, { ...row, ...changes.waiting.get(event.version), revision });
  } else if ('version' in event && !LEAVE_IT_WAITING.includes(event.type)) {
    // Whatever else happens to a version ends its wait.
    changes.waiting.delete(event.version);
    changes.ended.add(event.version);
  } else if (event.type === 'SkillRemoved' || event.type === 'SkillExpired') {
    changes.waiting.clear();
    changes.isRemoved = true;
  }
}

async function write(tx: Tx, copy: Copy, skills: [stream: string, SkillChanges][]): Promise<void> {
  const removed = skills.filter(([, { isRemoved }]) => isRemoved).map(([stream]) => stream);
  if (removed.length > 0) await rowsOf(tx, copy).where('stream', 'in', removed).execute();

  const ended = skills.flatMap(([stream, changes]) =>
    [...changes.ended].map((version) => ({ stream, version })),
  );
  if (ended.length > 0) {
    const streams = ended.map(({ stream }) => stream);
    const versions = ended.map(({ version }) => version);
    await rowsOf(tx, copy)
      .where(sql<boolean>`stream = ANY (${streams})`)
      .where(
        sql<boolean>`(stream, version) IN (SELECT * FROM unnest(${streams}::text[], ${versions}::integer[]))`,
      )
      .execute();
  }

  const waiting = skills.flatMap(([, changes]) => [...changes.waiting.values()]);
  if (waiting.length === 0) return;
  // A rescan of a version that waits already changes its findings, and not its place in the queue.
  await tx
    .insertInto('review_queue')
    .values(waiting)
    .onConflict((conflict) =>
      conflict
        .columns(['org_id', 'generation', 'stream', 'version'])
        .doUpdateSet((row) => ({ revision: row.ref('excluded.revision') })),
    )
    .execute();
}

export const reviewProjection: Projection = {
  name: 'review-queue',

  async apply(tx: Tx, copy, events) {
    const skills = new Map<string, SkillChanges>();
    for (const recorded of events) {
      if (kindOf(recorded.stream) !== skillAggregate.kind) continue;
      const changes = getOrInsert(skills, recorded.stream, () => ({
        isRemoved: false,
        ended: new Set<number>(),
        waiting: new Map(),
      }));
      note(changes, copy, recorded as RecordedEvent<SkillEvent>);
    }
    await write(tx, copy, [...skills]);
  },

  async clear(tx: Tx, copy) {
    await rowsOf(tx, copy).execute();
  },
};
