import type { Page, SkillAddress } from './common.js';
import type { BasisCounts, OutcomeCounts } from './runs.js';
import type { Regression } from './reviews.js';
import type { VersionStatus } from './skills.js';

export interface Interval {
  low: number;
  high: number;
}

export interface VersionOutcomes extends OutcomeFigures {
  version: number;
  digest: string;
  status: VersionStatus;
  /** Whether agents get this version now. */
  served: boolean;
}

export interface OutcomeFigures {
  loads: number;
  /** Every run that used it, whatever its outcome. */
  runs: number;
  outcomes: OutcomeCounts;
  /** The runs whose outcome is known. Only they count in the rate. */
  rated: number;
  /** The rated runs, by what their outcomes rest on. */
  byBasis: BasisCounts;
  /** From 0 to 1. Null without a rated run, as is `interval`. */
  successRate: number | null;
  /** The rate's 95% Wilson interval. */
  interval: Interval | null;
}

export interface OutcomePage extends Page<VersionOutcomes>, SkillAddress {
  /** Uses of a copy whose version nothing showed. They count for no version. */
  unknownVersion: OutcomeFigures;
  /** Set while the served version is flagged. */
  regression: Regression | null;
  /** How to read the figures. */
  note: string;
}

/** A share from 0 to 1, with `digits` decimals, or as many more as keep it from passing for none or all. */
export function percentOf(share: number, digits = 0): string {
  const text = (100 * share).toFixed(digits);
  const misleads = [0, 100].includes(Number(text)) && Number(text) !== 100 * share && digits < 6;
  return misleads ? percentOf(share, digits + 1) : `${text}%`;
}

/** A line of a table of outcomes. That of the unknown version has no more than its figures. */
export type OutcomeRow = OutcomeFigures & Partial<VersionOutcomes>;

export const unknownVersionRows = ({ unknownVersion }: OutcomePage): OutcomeRow[] =>
  unknownVersion.loads + unknownVersion.runs > 0 ? [unknownVersion] : [];
