import type { DeviceAgent, Outcome, TokenUsage, Visibility } from '#libs/shared/contracts';
import type { Rated } from '#libs/shared/kernel';
import type { SkillLoad } from '../transcripts/turn.js';

/** `open` and `close` are of a session, and the others of a turn. */
export type EventKind = 'open' | 'prompt' | 'step' | 'end' | 'close' | 'rate';

/** What one of an agent's events adds to a turn. It never holds a tool's input or output. */
export interface Happening {
  kind: EventKind;
  prompt?: string;
  answer?: string;
  tool?: string;
  loads?: SkillLoad[];
  /** The agent's own verdict, from `report_run`. */
  reported?: Outcome;
  /** The person's own. It is of the run with `runId`, or else of the session's last. */
  rated?: Rated;
  runId?: string;
  isAborted?: boolean;
  /** The model's API failed. */
  isFaulted?: boolean;
  tokens?: TokenUsage;
  repository?: string;
}

/** Where an agent had got to in its transcript. */
export interface TranscriptMark {
  path: string;
  size: number;
}

/** An event in the spool, in the same form for every agent. */
export interface HookEvent extends Happening {
  at: number;
  agent: DeviceAgent;
  sessionId: string;
  /** Without one, it belongs to the turn that its session is in. */
  turnId?: string;
  cwd?: string;
  model?: string;
  transcript?: TranscriptMark;
  /** Whose it is: see `ownerOf`. */
  owner: string;
  visibility: Visibility;
}
