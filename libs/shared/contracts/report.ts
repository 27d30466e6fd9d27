import type { SkillAddress } from './common.js';
import type { Basis, OutcomeCounts } from './runs.js';

/** The outcomes and tokens of fewer people than this are withheld. */
export const MIN_REPORT_GROUP = 5;
export const DEFAULT_REPORT_DAYS = 90;
export const MAX_REPORT_DAYS = 366;

/** Days in UTC. Both count. */
export interface ReportPeriod {
  from: string;
  to: string;
  /** Such as `2026-Q4`, if a quarter was asked for. */
  quarter: string | null;
}

export interface ReportedOutcomes {
  counts: OutcomeCounts;
  /** The runs whose outcome is known. */
  rated: number;
  successRate: number | null;
  /** The rated runs, by the evidence for their outcome. A basis with no runs is left out. */
  byBasis: Partial<Record<Basis, Omit<OutcomeCounts, 'unknown'>>>;
}

export interface ReportedTokens {
  /** Of the whole runs, with those read from and written to the cache. */
  total: number;
  /** The runs that reported tokens. */
  runs: number;
}

/** Of the runs that used a skill. Null is withheld. */
export interface ReportFigures {
  /** Distinct people, else agents, else keys. */
  users: number;
  /** Only a team's are ever withheld. */
  runs: number | null;
  outcomes: ReportedOutcomes | null;
  tokensInUse: ReportedTokens | null;
}

export type RetireReason = 'failing' | 'unused' | 'costly';
export type KeptReason = 'pinned' | 'automation' | 'new' | 'unreported_use';

export interface SkillFigures extends SkillAddress, ReportFigures {
  /** The team that owns it. */
  owner: string | null;
  /** False if it has been removed, disabled or archived since. */
  served: boolean;
  loads: number;
  /** What its name and description cost today in each session that lists it. */
  listingTokens: number;
  retire: { reason: RetireReason; detail: string } | null;
  /** Why it is not to be retired, though its figures would suggest so. */
  kept: { reason: KeptReason; detail: string } | null;
}

export interface TeamFigures extends ReportFigures {
  /** Null for those who were in no team. */
  team: string | null;
  name: string;
  /** What its listing has today. Both are null for a team that has been deleted. */
  listedSkills: number | null;
  listingTokens: number | null;
}

export interface UsageReport {
  period: ReportPeriod;
  /** Runs that ended before this may be missing. Null until a run has used a skill. */
  completeFrom: string | null;
  /** Whether the period is over, began after `completeFrom`, and lost no time to a restore. */
  complete: boolean;
  /** What the figures lack, in sentences. */
  notes: string[];
  minGroup: number;
  /** Each run once. Null for a caller whose role holds only in teams. */
  total: ReportFigures | null;
  /** By id. */
  teams: TeamFigures[];
  /** Those with the most runs first. */
  skills: SkillFigures[];
}

/** The quarter that a time lies in, or one that is so many quarters before it. */
export function quarterOf(time: Date, back = 0): string {
  const index = time.getUTCFullYear() * 4 + Math.floor(time.getUTCMonth() / 3) - back;
  return `${Math.floor(index / 4)}-Q${(index % 4) + 1}`;
}

export const describePeriod = ({ from, to, quarter }: ReportPeriod): string =>
  quarter ? `${quarter} (${from} to ${to})` : `${from} to ${to}`;

export const ratedOn = ({ byBasis }: ReportedOutcomes, basis: Basis): number =>
  Object.values(byBasis[basis] ?? {}).reduce((sum, runs) => sum + runs, 0);

export const describeWithholding = ({ minGroup }: Pick<UsageReport, 'minGroup'>): string =>
  `Figures are withheld where they are those of fewer than ${minGroup} people, or would give such a group's away by subtraction.`;
