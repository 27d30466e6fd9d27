import type { Audit, DraftEvidence, EditedSkill, Scope, StoredFile } from '#libs/shared/contracts';
import { DAY_MS, quote, Refusal } from '#libs/shared/kernel';
import type { RunDocument } from '#libs/learning/runs';
import type { DraftState } from './domain/draft.js';
import type { Signature } from './domain/procedure/likeness.js';

/** More would tell a reviewer nothing new, and each addition is an event. */
export const MAX_EVIDENCE = 50;
/** Beyond its evidence, a draft keeps one run of each further person, to count them. */
const MAX_SOURCES = 500;

export interface DraftSource extends DraftEvidence {
  agentId: string;
  person: string | null;
  /** Of a run with steps. */
  signature?: Signature | undefined;
  /** The draft's text was made from its steps and its prompt. */
  quoted?: true | undefined;
}

export function sourceOf({ docId, runId, agentId, person, ingestedAt }: RunDocument): DraftSource {
  return { docId, runId, agentId, person, at: ingestedAt.toISOString() };
}

/** A blob. */
export interface Origin {
  key: string;
  /** What its runs asked for, as `taskOf` gives it. Null if it was not made from runs. */
  task: string | null;
  /** `authorsOf` tells which of them its text comes from. */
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

const whoOf = ({ person, agentId }: DraftSource) => (person ? `person ${person}` : `agent ${agentId}`);

export const peopleOf = ({ sources }: Origin): number =>
  new Set(sources.filter(({ refuted }) => !refuted).map(whoOf)).size;

export function withinLimits(sources: DraftSource[]): DraftSource[] {
  const people = new Set<string>();
  const kept = sources.filter((source, at) => {
    const isKept = at < MAX_EVIDENCE || !people.has(whoOf(source));
    people.add(whoOf(source));
    return isKept;
  });
  return kept.slice(0, MAX_SOURCES);
}

/** Whether it was made from steps, and so from all of its runs together. */
export const isJoined = ({ sources }: Origin): boolean => sources.some(({ signature }) => signature);

/** The sources that its text comes from. The others are only evidence. */
export const authorsOf = (draft: Origin): DraftSource[] =>
  isJoined(draft) ? draft.sources.filter(({ quoted }) => quoted) : draft.sources.slice(0, 1);

/** The key of the skill that it becomes. */
export const skillKeyOf = ({ key, edits }: Origin): string => edits?.key ?? key;

export const isOpen = ({ state }: DraftRecord): boolean => state.status === 'open';

/** Until a person works on it, a draft is a copy of a run's text, and goes with that text. */
export const isUntouched = ({ state, task }: DraftRecord): boolean =>
  task !== null && state.status === 'open' && !state.isEdited && !state.submitted;

export const expiryOfSource = ({ at }: DraftSource, retentionDays: number): number =>
  Date.parse(at) + retentionDays * DAY_MS;

/** When each run that its text comes from expires. It goes with the last. None if a person has worked on it. */
export const expiriesOf = (draft: DraftRecord, retentionDays: number): number[] =>
  isUntouched(draft) ? authorsOf(draft).map((source) => expiryOfSource(source, retentionDays)) : [];

export function noSuchDraft(key: string, elsewhere?: Scope): Refusal {
  const fix = elsewhere
    ? `There is one in the scope ${elsewhere}; select that.`
    : 'List the drafts to find it.';
  return new Refusal('not_found', `There is no draft ${quote(key)} here. ${fix}`);
}

export const changedMeanwhile = (key: string): Refusal =>
  new Refusal('stale_digest', `The draft ${quote(key)} changed while it was being read. Try again.`);
