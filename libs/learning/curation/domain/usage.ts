import type {
  Lifecycle,
  SkillAddress,
  SkillState,
  Thresholds,
  Usage,
  UsageRow,
} from '#libs/shared/contracts';
import { byText, DAY_MS } from '#libs/shared/kernel';
import type { WriteHistory } from './write-history.js';
import { observedDaysOf, type Observation } from './observation.js';

/** All that is known about one skill's use. Times are epoch milliseconds. */
export interface Facts extends SkillAddress {
  state: SkillState;
  pinned: boolean;
  agentAuthored: boolean;
  writes: WriteHistory;
  loadCount: number;
  writeErrorCount: number;
  lastLoadedAt: number | null;
  observation: Observation;
}

const lastActivityOf = ({ writes, lastLoadedAt }: Facts): number =>
  Math.max(writes.createdAt, writes.lastWriteAt, lastLoadedAt ?? 0);

export const idleDaysOf = (facts: Facts, now: number): number =>
  Math.max(0, Math.floor((now - lastActivityOf(facts)) / DAY_MS));

/** Missing reports are never read as disuse, so only these days count towards stale and archived. */
export const unusedDaysOf = (facts: Facts, now: number): number =>
  observedDaysOf({ from: lastActivityOf(facts), until: now }, facts.observation);

function lifecycleOf({ state, pinned, writes }: Facts): Lifecycle {
  if (state === 'archived') return 'archived';
  if (pinned) return 'pinned';
  return writes.isStale ? 'stale' : 'active';
}

export const isoOf = (time: number): string => new Date(time).toISOString();

export function usageOf(facts: Facts, thresholds: Thresholds, now: number): Usage {
  const { key, scope, state, pinned, agentAuthored, writes, loadCount, writeErrorCount, lastLoadedAt } =
    facts;
  const idleDays = idleDaysOf(facts, now);
  // Nobody can load a skill that is not served, so its idle time says nothing.
  const isCurated = agentAuthored && !pinned && state === 'active';
  const unusedDays = unusedDaysOf(facts, now);
  return {
    name: key,
    scope,
    state,
    lifecycle: lifecycleOf(facts),
    agentAuthored,
    loadCount,
    writeCount: writes.writeCount,
    writeErrorCount,
    createdAt: isoOf(writes.createdAt),
    lastLoadedAt: lastLoadedAt === null ? null : isoOf(lastLoadedAt),
    lastWriteAt: isoOf(writes.lastWriteAt),
    lastActivityAt: isoOf(lastActivityOf(facts)),
    idleDays,
    unusedDays: agentAuthored ? unusedDays : null,
    staleCandidate: isCurated && unusedDays >= thresholds.staleAfterDays,
    archiveCandidate: isCurated && unusedDays >= thresholds.archiveAfterDays,
  };
}

/** Sorts archive candidates first, then stale ones, then the rest, each by name. */
export function placeOf({ archiveCandidate, staleCandidate, name, scope }: Usage): string {
  return `${archiveCandidate ? 0 : staleCandidate ? 1 : 2} ${name} ${scope}`;
}

export function inReportOrder(rows: Usage[]): Usage[] {
  return rows
    .map((row) => ({ row, place: placeOf(row) }))
    .sort(byText(({ place }) => place))
    .map(({ row }) => row);
}

export const toRow = (usage: Usage): UsageRow => ({
  name: usage.name,
  scope: usage.scope,
  state: usage.state,
  lifecycle_state: usage.lifecycle,
  agent_authored: usage.agentAuthored,
  load_count: usage.loadCount,
  write_count: usage.writeCount,
  write_error_count: usage.writeErrorCount,
  created_at: usage.createdAt,
  last_loaded_at: usage.lastLoadedAt,
  last_write_at: usage.lastWriteAt,
  last_activity_at: usage.lastActivityAt,
  idle_days: usage.idleDays,
  stale_candidate: usage.staleCandidate,
  archive_candidate: usage.archiveCandidate,
});
