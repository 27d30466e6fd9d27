import { Injectable } from '@nestjs/common';
import { ExtensionPoint } from '#libs/infra/platform';
import { keyHolder } from '#libs/shared/kernel';
import type { Caller, Keys } from '#libs/tenancy/orgs';

export type ErasureSubject = { agentId: string } | { person: string };

/** Gives the test of whether an event's actor is the subject, or a key that stands for them. */
export const standsFor =
  (subject: ErasureSubject, actorOf: Awaited<ReturnType<Keys['actorsAt']>>) =>
  ({ actor }: { actor: string }): boolean =>
    'agentId' in subject
      ? actorOf(actor)?.agentId === subject.agentId
      : actor === subject.person || actorOf(actor)?.holder === keyHolder(subject.person);

/** How text from outside, such as a commit, names a person. */
export interface Mentioned {
  memberId: string | undefined;
  /** In lower case. */
  address: string | undefined;
}

/** What a step adds to the receipt. */
export interface Erased {
  runs?: number;
  notes?: number;
  /** How many unpublished drafts went. */
  drafts?: number;
  /** The keys of the skills that were published from their runs. These belong to the org, and stay. */
  publishedSkills?: string[];
}

/** An erasure calls these methods in this order, each on all steps before the next. Each must be safe to run twice. */
export interface ErasureStep {
  /** Stores the subject's runs that are still on their way, so that the erasure finds them. */
  flushRuns?(caller: Caller, subject: ErasureSubject): Promise<void>;
  /** Takes the text off their runs, so that nothing more is made from it. */
  eraseRuns?(caller: Caller, subject: ErasureSubject): Promise<Erased>;
  /** Erases what names them by their address, while that is still known. */
  eraseMentions?(caller: Caller, mentioned: Mentioned): Promise<void>;
  /** Erases whatever else the feature keeps of them. */
  erase?(caller: Caller, subject: ErasureSubject): Promise<Erased>;
}

/** Whatever keeps something of an agent or a person extends this. */
@Injectable()
export class ErasureSteps extends ExtensionPoint<ErasureStep> {}
