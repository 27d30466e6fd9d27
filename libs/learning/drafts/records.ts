import type { Audit, DraftEvidence, EditedSkill, Scope, StoredFile } from '#libs/shared/contracts';
import { DAY_MS, quote, Refusal } from '#libs/shared/kernel';
import type { DraftState } from './domain/draft.js';

export interface DraftSource extends DraftEvidence {
  agentId: string;
  person: string | null;
}

/** A blob. */
export interface Origin {
  key: string;
  /** What its runs asked for, as `taskOf` gives it. Null if it was not made from runs. */
  task: string | null;
  /** Its text comes from the first. */
  sources: DraftSource[];
  edits?: EditedSkill | undefined;
  provenance?: Record<string, unknown> | undefined;
}

/** A blob. */
export interface Content {
  files: StoredFile[];
  description: string;
  audit: Audit;
  rewrittenBy: string | null;
}

/** A draft that is open or published, with the text that finds it. */
export interface DraftRecord extends Origin {
  state: DraftState;
  /** Empty once it is published. */
  description: string;
}

export const peopleOf = ({ sources }: Pick<Origin, 'sources'>): number =>
  new Set(sources.map(({ person, agentId }) => (person ? `person ${person}` : `agent ${agentId}`))).size;

export const isOpen = ({ state }: DraftRecord): boolean => state.status === 'open';

/** Until a person works on it, a draft is a copy of a run's text, and goes with that text. */
export const isUntouched = ({ state, task }: DraftRecord): boolean =>
  task !== null && state.status === 'open' && !state.isEdited && !state.submitted;

export function expiryOf(draft: DraftRecord, retentionDays: number): number | undefined {
  const [source] = draft.sources;
  return isUntouched(draft) && source ? Date.parse(source.at) + retentionDays * DAY_MS : undefined;
}

export function noSuchDraft(key: string, elsewhere?: Scope): Refusal {
  const fix = elsewhere
    ? `There is one in the scope ${elsewhere}; select that.`
    : 'List the drafts to find it.';
  return new Refusal('not_found', `There is no draft ${quote(key)} here. ${fix}`);
}

export const changedMeanwhile = (key: string): Refusal =>
  new Refusal('stale_digest', `The draft ${quote(key)} changed while it was being read. Try again.`);
