import type { Scope, Verdict } from '#libs/shared/contracts';
import { Refusal, type Decider } from '#libs/shared/kernel';

/** A draft's files and their audit. */
export interface ContentFacts {
  /** The blob that lists the files and holds the findings. */
  content: string;
  digest: string;
  verdict: Verdict;
  rules: string[];
}

/** Its key and where it came from. */
export interface OriginFacts {
  /** The blob that holds them. */
  origin: string;
  documents: string[];
}

export type DeletionCause = 'asked' | 'erased' | 'expired' | 'refuted' | 'merged' | 'outdated';

export type DraftFact =
  | ({ type: 'SkillDrafted'; scope: Scope; sourceScope?: Scope; confidential: boolean } & ContentFacts &
      OriginFacts)
  | ({ type: 'DraftUpgraded'; sourceScope: Scope | null; movedTo: Scope | null } & ContentFacts & OriginFacts)
  | ({ type: 'DraftRevised'; sourceScope: Scope; confidential: boolean } & ContentFacts & OriginFacts)
  | ({ type: 'DraftEdited' } & ContentFacts)
  | ({ type: 'DraftEvidenceChanged' } & OriginFacts)
  | { type: 'DraftSubmitted' | 'DraftPublished'; key: string; version: number; digest: string; to?: Scope }
  | { type: 'DraftDeleted'; cause: DeletionCause };

export type DraftEvent = DraftFact & { draft: number };

export interface DraftState {
  number: number;
  scope: Scope;
  /** Where its text comes from, or null if that is lost. Absent in an earlier release's draft until it is upgraded. */
  sourceScope?: Scope | null | undefined;
  /** The scope that it was last sent to, if that is not its own. */
  sentTo?: Scope | undefined;
  /** A published draft keeps its origin, so that its task is not drafted again. */
  status: 'open' | 'published' | 'deleted';
  origin: string;
  content: string;
  digest: string;
  /** No model may receive its text. */
  confidential: boolean;
  /** The digest that was last held for approval. */
  submitted: string | null;
  /** What an upgrade made of the submitted files. */
  upgradedSubmission?: string | undefined;
  isEdited: boolean;
  createdAt: string;
  updatedAt: string;
}

/** The scope of the skill that it became, or of its version that is held. */
export const destinationOf = ({ sentTo, scope }: DraftState): Scope => sentTo ?? scope;

/** Whether nobody has edited it since it was sent for approval. */
export const isAsSubmitted = ({ digest, submitted, upgradedSubmission }: DraftState): boolean =>
  digest === submitted || digest === upgradedSubmission;

/** The salted blobs that it needs. A published draft keeps its origin alone. */
export const blobsOf = (draft: DraftState | null): string[] =>
  !draft || draft.status === 'deleted'
    ? []
    : draft.status === 'open'
      ? [draft.content, draft.origin]
      : [draft.origin];

const gone = () =>
  Refusal.withFix('not_found', 'This draft has just been published or deleted.', 'List the drafts.');

/** A command is the fact that it asks for. The rules say whether it can happen, and whether it is news. */
export const draftRules: Decider<DraftState | null, DraftEvent, DraftEvent> = {
  initial: null,

  decide(fact, draft) {
    if (fact.type === 'SkillDrafted') {
      if (draft) throw new Error(`The draft number ${fact.draft} is taken.`);
      return [fact];
    }
    if (fact.type === 'DraftEvidenceChanged' && draft?.status === 'published') return [fact];
    if (draft?.status !== 'open') throw gone();
    if (fact.type === 'DraftRevised' && (draft.isEdited || draft.submitted))
      throw new Error(`A person has worked on the draft ${fact.draft}, so its text must stay.`);
    const isRepeat =
      fact.type === 'DraftSubmitted' && fact.digest === draft.submitted && fact.to === draft.sentTo;
    return isRepeat ? [] : [fact];
  },

  evolve(draft, event, { at }) {
    if (event.type === 'SkillDrafted') {
      const { draft: number, scope, sourceScope, origin, content, digest, confidential } = event;
      const fresh = {
        status: 'open',
        submitted: null,
        isEdited: false,
        createdAt: at,
        updatedAt: at,
      } as const;
      return {
        number,
        scope,
        ...(sourceScope && { sourceScope }),
        origin,
        content,
        digest,
        confidential,
        ...fresh,
      };
    }
    if (!draft) return null;
    switch (event.type) {
      case 'DraftUpgraded': {
        const { sourceScope, movedTo, origin, content, digest } = event;
        const move = movedTo && { scope: movedTo, ...(draft.submitted && { sentTo: draft.scope }) };
        const held = draft.submitted === draft.digest && { upgradedSubmission: digest };
        return { ...draft, ...move, ...held, sourceScope, origin, content, digest };
      }
      case 'DraftRevised': {
        const { sourceScope, confidential, origin, content, digest } = event;
        return { ...draft, sourceScope, confidential, origin, content, digest, updatedAt: at };
      }
      case 'DraftEdited':
        return { ...draft, content: event.content, digest: event.digest, isEdited: true, updatedAt: at };
      case 'DraftEvidenceChanged':
        return { ...draft, origin: event.origin };
      case 'DraftSubmitted':
        return { ...draft, submitted: event.digest, sentTo: event.to, upgradedSubmission: undefined };
      case 'DraftPublished':
        return { ...draft, status: 'published', sentTo: event.to };
      case 'DraftDeleted':
        return { ...draft, status: 'deleted' };
    }
  },
};
