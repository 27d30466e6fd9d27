import type { AutomationEvals } from './generated/requests.js';

export const MAX_LEASE_WAIT_SECONDS = 20;
/** A runner that renews this often also learns soon of an abort. */
export const RENEW_EVERY_MS = 2000;
/** For a model, provider, tool or skill in a run's usage. */
export const USAGE_NAME = /^[^\p{Cc}\p{Cs}]{1,200}$/u;
export const MAX_USAGE_NAMES = 100;

/** Times are spans, so that the runner's clock need not agree with the server's. */
export interface LeaseTerm {
  /** The lease ends after this long, unless it is renewed. */
  leaseMs: number;
}

export interface Lease extends LeaseTerm {
  /** The same each time that the run is handed out. */
  runId: string;
  /** Names this lease in the calls that follow. */
  token: string;
  /** Null for the curator's review. */
  jobId: string | null;
  profileId: string;
  /** Empty with `evals`. */
  prompt: string;
  /** What to evaluate. Only a runner that asked for such runs gets one. */
  evals?: AutomationEvals;
  /** What the routing chain chose, if anything. */
  model: string | null;
  /** If set, the only tools that the run may use. */
  tools: string[] | null;
  /** Whom the run's tool calls should count for. */
  agentId: string;
  /** What is left of the run's timeout. */
  remainingMs: number;
}

export interface LeaseOffer {
  lease: Lease | null;
}
