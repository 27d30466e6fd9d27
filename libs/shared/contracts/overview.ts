import type { SkillAddress } from './common.js';
import type { OutcomeCounts } from './runs.js';

export const DEFAULT_OVERVIEW_DAYS = 30;
export const MAX_OVERVIEW_DAYS = 90;

export interface DayOfUse {
  /** A date in UTC. */
  day: string;
  loads: number;
  /** The runs that ended on that day, private ones too. */
  outcomes: OutcomeCounts;
}

export interface LoadedSkill extends SkillAddress {
  loads: number;
}

export interface FailingAutomation {
  id: string;
  name: string;
  status: 'failed' | 'timeout';
  /** When the run ended. */
  at: string;
}

export interface LibraryCounts {
  /** Served in their own scope. */
  served: number;
  /** Those that are not built in, in any state. */
  own: number;
  /** The versions that wait for a reviewer. */
  held: number;
  /** The flags on served versions, from their runs and from their evals. */
  regressions: number;
}

/** The whole org, with its projects and profiles. */
export interface Overview {
  skills: LibraryCounts;
  /** The recalled versions that were used all the same, and whose alert is still open. */
  alerts: number;
  /** Null without `ai_skill.get`, as is `failingAutomations`. */
  drafts: number | null;
  /** The enabled ones whose last result was a failure or a timeout, latest first. */
  failingAutomations: FailingAutomation[] | null;
  /** Oldest first, with none left out. */
  days: DayOfUse[];
  /** Over all time, most first. */
  mostLoaded: LoadedSkill[];
}
