/** One thing that a shared run did. Paths are relative to its workspace, and secrets are redacted on the laptop. */
export type RunStep =
  /** A command that worked. `check` marks one that proved the work. */
  | { kind: 'command'; command: string; check?: boolean }
  | { kind: 'edit'; path: string }
  /** The point at which the agent loaded a skill. */
  | { kind: 'load'; key: string };
