import { streamName, type Aggregate } from '#libs/infra/event-store';
import { sha256 } from '#libs/shared/kernel';
import { draftRules, type DeletionCause, type DraftEvent, type DraftState } from './domain/draft.js';
import { fenceRules, type FenceEvent } from './domain/fence.js';
import { watermarkRules, type WatermarkEvent } from './domain/watermark.js';

const ENDINGS: Record<DeletionCause, string> = {
  asked: 'was deleted',
  erased: 'was erased',
  expired: 'expired',
  refuted: 'was withdrawn, as its run was no success',
  merged: 'joined another draft of its task',
  outdated: 'was withdrawn, as the skill that it edits has changed',
};

/**
 * An org's drafts are numbered from 1, so a stream's name tells nothing of the key. Two commands that make a
 * draft want the same stream, and the loser decides again: no race doubles a task or a key.
 */
export const draftAggregate: Aggregate<DraftState | null, DraftEvent, DraftEvent, DraftState> = {
  ...draftRules,
  kind: 'draft',
  section: 'catalog',
  events: {
    SkillDrafted: ({ draft }) => `Draft ${draft} was made, and waits for a review`,
    DraftUpgraded: ({ draft, movedTo }) =>
      movedTo && `Draft ${draft} was moved to ${movedTo}, where its run was reported`,
    DraftRevised: null,
    DraftEdited: ({ draft }) => `Draft ${draft} was edited`,
    DraftEvidenceChanged: null,
    DraftSubmitted: null,
    DraftPublished: ({ draft, key, version }) => `Draft ${draft} was published as ${key} v${version}`,
    DraftDeleted: ({ draft, cause }) => `Draft ${draft} ${ENDINGS[cause]}`,
  },
  subjectOf: (event) => ('key' in event ? event.key : null),
  subjectKind: 'skill',
  scopeOf: (event) => (event.type === 'SkillDrafted' ? event.scope : undefined),
  entry: (draft) => draft,
};

export const watermarkAggregate: Aggregate<number, Omit<WatermarkEvent, 'type'>, WatermarkEvent> = {
  ...watermarkRules,
  kind: 'watermark',
  section: 'catalog',
  events: { SynthesisAdvanced: null },
  entry: () => null,
};

export const fenceAggregate: Aggregate<null, null, FenceEvent> = {
  ...fenceRules,
  kind: 'draft-fence',
  section: 'catalog',
  events: { DraftErasureBegan: null },
  entry: () => null,
};

export const FENCE_ID = 'org';

export const watermarkIdOf = (orgId: string, agentId: string): string => sha256(`${orgId} ${agentId}`);

/** Holds one salted blob of a draft, and the files that it lists. */
export const holderOf = (number: number, blob: string): string =>
  `${streamName(draftAggregate, String(number))}@${blob}`;
