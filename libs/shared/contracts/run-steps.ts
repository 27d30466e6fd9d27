/** One thing that a shared run did. Paths are relative to its workspace, and secrets are redacted on the laptop. */
export type RunStep =
  /** A command that worked. `check` marks one that proved the work, and `title` is what the agent called it. */
  | { kind: 'command'; command: string; check?: boolean; title?: string }
  | { kind: 'edit'; path: string }
  /** The point at which the agent loaded a skill. */
  | { kind: 'load'; key: string };

export const STEP_KINDS = ['command', 'edit', 'load'] as const;

export const MAX_RUN_STEPS = 100;
/** Of one command, path or key. */
export const MAX_STEP_CHARACTERS = 2000;
export const MAX_STEP_TITLE_CHARACTERS = 80;
/** Of all of a run's steps together. */
export const MAX_STEPS_CHARACTERS = 16_000;

/** A step's command, path or key. */
export const textOfStep = (step: { command?: string; path?: string; key?: string }): string =>
  step.command ?? step.path ?? step.key ?? '';
