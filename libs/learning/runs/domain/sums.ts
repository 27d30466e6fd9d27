import type { OutcomeCounts, VersionAddress } from '#libs/shared/contracts';
import { noOutcomes } from '#libs/shared/kernel';
import type { RunRecord } from './run-record.js';

const NO_BASES = { by_person: 0, by_reply: 0, by_check: 0, by_judge: 0 };

interface VersionSum extends VersionAddress, OutcomeCounts, Record<keyof typeof NO_BASES, number> {
  lastAt: number;
}

/** What these runs add to each version that they used. */
export function versionSums(runs: readonly RunRecord[]): VersionSum[] {
  const sums = new Map<string, VersionSum>();
  for (const { versions, outcome, basis, finishedAt } of runs) {
    for (const { scope, key, version } of versions) {
      const address = `${scope} ${key} ${version}`;
      let sum = sums.get(address);
      if (!sum) sums.set(address, (sum = { scope, key, version, lastAt: 0, ...noOutcomes(), ...NO_BASES }));
      sum[outcome]++;
      if (basis && basis !== 'agent') sum[`by_${basis}`]++;
      sum.lastAt = Math.max(sum.lastAt, finishedAt);
    }
  }
  return [...sums.values()];
}
