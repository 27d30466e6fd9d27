import type { Generated, Insertable, Transaction } from 'kysely';
import { kindOf, type Copy, type Projection, type RecordedEvent } from '#libs/event-store';
import { skillAggregate } from '../aggregate.js';
import type { Revision, SkillEvent } from '../domain/events.js';

export interface Tables {
  review_queue: Copy & {
    stream: string;
    version: Generated<number>;
    position: number;
    scope: string;
    key: string;
    revision: Revision;
    submitted_by: string;
    submitted_at: Date;
  };
}

type Tx = Transaction<Tables>;

const LEAVE_IT_WAITING: SkillEvent['type'][] = [
  'SkillSourceChanged',
  'SkillRegressionFlagged',
  'SkillRegressionDismissed',
];

const rowsOf = (tx: Tx, { org_id, generation }: Copy) =>
  tx.deleteFrom('review_queue').where('org_id', '=', org_id).where('generation', '=', generation);

/** A rescan of a version that waits already changes its findings, and not its place in the queue. */
async function enqueue(tx: Tx, row: Insertable<Tables['review_queue']>): Promise<void> {
  await tx
    .insertInto('review_queue')
    .values(row)
    .onConflict((conflict) =>
      conflict.columns(['org_id', 'generation', 'stream', 'version']).doUpdateSet({ revision: row.revision }),
    )
    .execute();
}

async function apply(
  tx: Tx,
  copy: Copy,
  { stream, position, actor, at, event }: RecordedEvent<SkillEvent>,
): Promise<void> {
  const ofSkill = rowsOf(tx, copy).where('stream', '=', stream);
  if (event.type === 'SkillHeld' || (event.type === 'SkillRescanned' && event.waits)) {
    const { type, scope, key, waits, ...revision } = { waits: true, ...event };
    await enqueue(tx, {
      ...copy,
      stream,
      position,
      scope,
      key,
      revision,
      submitted_by: actor,
      submitted_at: new Date(at),
    });
  } else if ('version' in event && !LEAVE_IT_WAITING.includes(event.type)) {
    // Whatever else happens to a version ends its wait.
    await ofSkill.where('version', '=', event.version).execute();
  } else if (event.type === 'SkillRemoved' || event.type === 'SkillExpired') {
    await ofSkill.execute();
  }
}

export const reviewProjection: Projection<Tables> = {
  name: 'review-queue',

  async apply(tx, copy, events) {
    for (const recorded of events) {
      if (kindOf(recorded.stream) === skillAggregate.kind)
        await apply(tx, copy, recorded as RecordedEvent<SkillEvent>);
    }
  },

  async clear(tx, copy) {
    await rowsOf(tx, copy).execute();
  },
};
