import type { Org } from './access.js';
import type { ProjectionStatus } from './history.js';

export const MAX_LISTED_PROJECTIONS = 100;

/** A job is a wake-up for one org, however much work that org has. */
export interface QueueDepth {
  name: string;
  /** Null while the queues' store does not answer, as is `active`. */
  waiting: number | null;
  active: number | null;
}

export interface QueueWait {
  name: string;
  /** How long its oldest job has waited. */
  seconds: number;
}

export interface OrgProjectionStatus extends ProjectionStatus {
  org: Org;
}

/** The read models of all orgs. Each count is of pairs of an org and a read model. */
export interface ProjectionBacklog {
  lagging: number;
  parked: number;
  rebuilding: number;
  /** In events. */
  maxLag: number;
  /** At most 100 of those that are counted: the parked first, then by lag. */
  items: OrgProjectionStatus[];
}

export type EmbeddingRuntime = 'native' | 'webassembly';

/** The embedding model of the node that answers. Unless it is `ready`, search goes by words alone. */
export interface EmbeddingModelStatus {
  name: string;
  state: 'off' | 'loading' | 'fetching' | 'ready' | 'failed';
  /** Once it is ready. */
  runtime?: EmbeddingRuntime;
  /** Why it has failed. It is tried again by itself. */
  reason?: string;
  fix?: string;
}

export function describeEmbeddingModel({ name, state, runtime, reason }: EmbeddingModelStatus): string {
  const byWords = 'Search goes by words alone, unless an org has its own endpoint.';
  return {
    ready: `${name} is ready, on the ${runtime === 'native' ? 'native' : 'slower WebAssembly'} runtime.`,
    loading: `${name} is being loaded.`,
    fetching: `${name} is being downloaded.`,
    off: `SKILLHIVE_EMBEDDING_MODEL switches it off. ${byWords}`,
    failed: `${reason} ${byWords}`,
  }[state];
}

export interface OperatorStatus {
  embeddingModel: EmbeddingModelStatus;
  queues: QueueDepth[];
  /** Those in which a job has waited for a minute or more. */
  stalledQueues: QueueWait[];
  projections: ProjectionBacklog;
}

/** An id tells one key from another, and gives nothing of it away. */
export interface SecretKeys {
  keyId: string;
  previousKeyIds: string[];
  /** Whether the server keeps its key in its data folder, and so can make a new one itself. */
  isStored: boolean;
}

export interface ResealPage {
  keyId: string;
  orgs: number;
  /** How many things rested on a previous key. Only after a dry run do they still. */
  stale: number;
  /** What none of the node's keys opens or verifies. */
  unreadable: { org: Org; what: string }[];
  nextCursor: string | null;
}
