import type { OutcomeCounts } from '#libs/contracts';
import { noOutcomes } from './outcome.js';
import type { RunRecord, VersionAddress } from './run-record.js';

interface Sum extends OutcomeCounts {
  lastAt: number;
}

export interface RouteSum extends Sum, Pick<RunRecord, 'family' | 'workspace' | 'provider' | 'model'> {
  timed: number;
  durationMs: number;
}

function add(sum: Sum, { outcome, finishedAt }: RunRecord): void {
  sum[outcome]++;
  sum.lastAt = Math.max(sum.lastAt, finishedAt);
}

/** What these runs add to each fingerprint. */
export function routeSums(runs: readonly RunRecord[]): RouteSum[] {
  const sums = new Map<string, RouteSum>();
  for (const run of runs) {
    if (!run.routed) continue;
    const { family, workspace, provider, model, durationMs } = run;
    // No stored part holds a NUL.
    const fingerprint = `${family}\0${workspace}\0${provider}\0${model}`;
    let sum = sums.get(fingerprint);
    if (!sum) {
      sum = { family, workspace, provider, model, timed: 0, durationMs: 0, lastAt: 0, ...noOutcomes() };
      sums.set(fingerprint, sum);
    }
    add(sum, run);
    if (durationMs !== null) sum.timed++;
    sum.durationMs += durationMs ?? 0;
  }
  return [...sums.values()];
}

/** What these runs add to each version that they used. */
export function versionSums(runs: readonly RunRecord[]): (Sum & VersionAddress)[] {
  const sums = new Map<string, Sum & VersionAddress>();
  for (const run of runs) {
    for (const { scope, key, version } of run.versions) {
      const address = `${scope} ${key} ${version}`;
      let sum = sums.get(address);
      if (!sum) sums.set(address, (sum = { scope, key, version, lastAt: 0, ...noOutcomes() }));
      add(sum, run);
    }
  }
  return [...sums.values()];
}
