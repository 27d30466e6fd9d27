import type { Org } from './access.js';
import type { PageQuery } from './common.js';
import type { ProjectionStatus } from './history.js';

export const MAX_LISTED_PROJECTIONS = 100;

export interface OrgQuery extends PageQuery {
  /** Only orgs whose slug holds this. */
  q?: string;
}

/** A job is a wake-up for one org, however much work that org has. */
export interface QueueDepth {
  name: string;
  /** Null while the queues' store does not answer, as is `active`. */
  waiting: number | null;
  active: number | null;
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

export interface OperatorStatus {
  queues: QueueDepth[];
  projections: ProjectionBacklog;
}

export interface OperatorAnswers {
  OperatorStatus: OperatorStatus;
}
