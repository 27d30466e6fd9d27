import type { RatedVersion, Regression, RegressionEvidence, SkillAddress } from '#libs/shared/contracts';
import { getOrInsert, Refusal } from '#libs/shared/kernel';
import type { SkillFact } from './events.js';
import { currentOf, type RegressionFlag, type SkillHistory, type Version } from './history.js';

export interface DismissRegression {
  type: 'dismissRegression';
  version: number;
  reason: string | null;
}

/** A version, with the numbers of all that have its bytes. Their runs count together. */
export interface Content {
  version: number;
  digest: string;
  versions: number[];
}

export interface Comparison {
  served: Content;
  /** What it could be rolled back to, newest first. */
  earlier: Content[];
}

/** What the catalog keeps of a flag that waits for a reviewer. */
export type OpenRegression = Omit<Regression, keyof SkillAddress | 'message'>;

const flagsOf = ({ regressions }: SkillHistory, digest: string): RegressionFlag[] =>
  regressions.filter(({ evidence }) => evidence.digest === digest);

/** A version is flagged once, and a dismissal holds for its bytes under any later number. */
const isSettled = (history: SkillHistory, { revision }: Version): boolean =>
  flagsOf(history, revision.digest).some(
    ({ evidence, dismissed }) => dismissed || evidence.version === revision.version,
  );

/** Content that was found worse sets no standard, unless a reviewer accepted it. */
function isKnownWorse(history: SkillHistory, digest: string): boolean {
  const flags = flagsOf(history, digest);
  return flags.length > 0 && !flags.some(({ dismissed }) => dismissed);
}

/** A rollout's arms are better evidence than before and after. One that a person cut short settles nothing. */
const isJudgedByRollout = ({ rollouts }: SkillHistory, { revision }: Version): boolean =>
  rollouts.some(
    ({ status, cause, candidate }) =>
      status === 'running' ||
      (status === 'completed' && cause === 'evidence' && candidate.version === revision.version),
  );

/** What the current version is to be measured against, if it can still be flagged. */
export function comparisonOf(history: SkillHistory): Comparison | undefined {
  const current = currentOf(history);
  if (!current || isSettled(history, current) || isJudgedByRollout(history, current)) return undefined;

  const numbers = new Map<string, number[]>();
  const approved = history.versions
    .slice(history.removedThrough)
    .filter(({ status }) => status === 'approved');
  const contents = approved.map(({ revision: { version, digest } }): Content => {
    const versions = getOrInsert(numbers, digest, () => []);
    versions.push(version);
    return { version, digest, versions };
  });
  const served = contents.pop();
  if (!served) return undefined;

  // Whoever rolled back has turned down the versions in between, perhaps for reasons that no run shows.
  const end = current.revision.operation === 'rollback' ? Math.min(...served.versions) : served.version;
  const earlier = contents.filter(
    ({ version, digest }) => version < end && digest !== served.digest && !isKnownWorse(history, digest),
  );
  return earlier.length > 0 ? { served, earlier: earlier.reverse() } : undefined;
}

/** The evidence was gathered a moment ago, so it counts only if it still concerns what is served. */
export function decideFlagRegression(evidence: RegressionEvidence, history: SkillHistory): SkillFact[] {
  const comparison = comparisonOf(history);
  const stillApplies =
    comparison?.served.version === evidence.version &&
    comparison.earlier.some(({ version }) => version === evidence.baseline.version);
  return stillApplies ? [{ type: 'SkillRegressionFlagged', ...evidence }] : [];
}

export function decideDismissRegression(
  { version, reason }: DismissRegression,
  history: SkillHistory,
): SkillFact[] {
  const flag = history.regressions.find(({ evidence }) => evidence.version === version);
  if (!flag) {
    throw new Refusal(
      'not_found',
      `Version ${version} of ${history.key} is not flagged as a regression in the scope ${history.scope}. The review queue lists those that are.`,
    );
  }
  return flag.dismissed
    ? []
    : [{ type: 'SkillRegressionDismissed', version, digest: flag.evidence.digest, reason }];
}

/** The flag of the version that agents get, unless a reviewer has dismissed it. */
export function openRegressionOf(history: SkillHistory): OpenRegression | undefined {
  const served = history.mode === 'enabled' ? currentOf(history)?.revision : undefined;
  const flag = history.regressions.find(({ evidence }) => evidence.version === served?.version);
  if (!flag || flag.dismissed) return undefined;
  const { version } = flag.evidence.baseline;
  const rollbackTo = history.versions[version - 1]?.status === 'approved' ? version : null;
  return { ...flag.evidence, rollbackTo, flaggedAt: flag.at };
}

const recordOf = ({ successes, rated }: RatedVersion) =>
  `${successes} of ${rated} (${Math.round((100 * successes) / rated)}%)`;

export function describeRegression({ scope, key }: SkillAddress, open: OpenRegression): Regression {
  const { version, baseline } = open;
  const message =
    `Runs with version ${version} succeed clearly less often than with version ${baseline.version}: ` +
    `${recordOf(open)} against ${recordOf(baseline)} when it was flagged. This is association, not proof.`;
  return { key, scope, ...open, message };
}
