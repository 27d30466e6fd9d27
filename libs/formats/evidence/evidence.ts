import type { Outcome } from '#libs/shared/contracts';

const HEAD_CHARACTERS = 4000;
const TAIL_CHARACTERS = 12_000;

export interface CommandStep {
  kind: 'command';
  command: string;
  /** Absent if it never ran, or has not ended. */
  exitCode?: number;
  output: string;
  /** The folder in which it began, if the transcript tells. */
  cwd?: string;
  /** What the agent said that it is for. */
  title?: string;
}

export type Step =
  | CommandStep
  | { kind: 'edit'; path: string; added?: string; removed?: string }
  /** The agent loaded a skill. */
  | { kind: 'load'; name: string }
  /** Work of a subagent, which may have edited. */
  | { kind: 'delegation' };

/** All that is known of how one turn went, whichever agent ran it. */
export interface Evidence {
  prompt?: string;
  answer: string;
  cwd?: string;
  /** In the order in which they began. Absent where no transcript tells of them. */
  steps?: Step[];
  isInterrupted?: boolean;
  /** The model's API failed, which says nothing about the work. */
  isFaulted?: boolean;
  /** What the agent gave to `report_run`. */
  reported?: Outcome;
  /** The person's next prompt, and how long after the turn's end it came. */
  next?: { prompt: string; afterMs: number };
  /** The person's own word, and when they gave it. */
  rating?: { outcome: Outcome; at: number };
}

/** Tools say why they could not start at the top, and sum up at the bottom. */
export const excerptOf = (output: string): string =>
  output.length > HEAD_CHARACTERS + TAIL_CHARACTERS
    ? `${output.slice(0, HEAD_CHARACTERS)}\n${output.slice(-TAIL_CHARACTERS)}`
    : output;
