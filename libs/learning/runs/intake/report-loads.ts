import type { Run } from '#libs/shared/contracts';
import { getOrInsert, groupBy } from '#libs/shared/kernel';
import { subjectOf, type Caller } from '#libs/tenancy/orgs';
import type { DescribedEntry } from '#libs/library/skills';
import type { RecentLoads, TimedLoad } from '#libs/library/usage';
import { loadOfRun, reachOf, spanOf } from '../domain/nearest-load.js';

export const isRollingOut = (entries: DescribedEntry[]): boolean => entries.some(({ rollout }) => rollout);

/**
 * Tells the loads of what `entries` serve. One from an earlier step of a rollout than `nearest` does not count, as it
 * may be the same reader's from before the step moved them.
 */
function isServedBeside(nearest: TimedLoad, entries: DescribedEntry[]): (load: TimedLoad) => boolean {
  const steps = entries
    .flatMap(({ rollout }) => rollout?.state.stepsBegan ?? [])
    .map((time) => Date.parse(time));
  const since = Math.max(0, ...steps.filter((began) => began <= +nearest.lastAt));
  return ({ scope, version, lastAt }) =>
    +lastAt >= since && entries.some((entry) => entry.scope === scope && entry.current?.version === version);
}

/** The loads that the server recorded around one report's runs. It reads each skill's at most once. */
export class ReportLoads {
  private readonly byKey = new Map<string, Promise<Map<string, TimedLoad[]>>>();

  constructor(
    private readonly loads: RecentLoads,
    private readonly caller: Caller,
    private readonly runs: Run[],
    private readonly now: number,
  ) {}

  /** `entries` are the skill's, as the run's subject is served them, the narrowest scope first. */
  async of(run: Run, entries: DescribedEntry[]): Promise<TimedLoad | undefined> {
    const { caller } = this;
    const key = entries[0]?.key;
    if (!key || !caller.key) return undefined;
    const byAgent = await getOrInsert(this.byKey, key, () => this.read(key, isRollingOut(entries)));
    const subject = subjectOf(caller, run);
    const isNamed = !!(run.person?.trim() || caller.namedPerson);
    const span = spanOf(run, this.now);

    // A reporter may label its reports alone, and then its loads are under the request's agent.
    for (const agentId of new Set([run.agentId ?? caller.agentId, caller.agentId])) {
      const loads = (byAgent.get(agentId) ?? []).filter((load) =>
        entries.some(({ scope }) => scope === load.scope),
      );
      const nearest = loadOfRun(loads, span);
      if (!nearest) continue;
      // A load names a key and an agent, which several named people may share.
      const isShared = isNamed && subject !== subjectOf({ ...caller, agentId, namedPerson: undefined });
      return isShared ? loadOfRun(loads, span, isServedBeside(nearest, entries)) : nearest;
    }
    return undefined;
  }

  private async read(key: string, withReads: boolean): Promise<Map<string, TimedLoad[]>> {
    const { caller, runs, now } = this;
    const reaches = runs.map((run) => reachOf(spanOf(run, now)));
    const loads = await this.loads.ofSkill(caller, {
      key,
      withReads,
      agentIds: [...new Set([caller.agentId, ...runs.flatMap(({ agentId }) => agentId ?? [])])],
      from: new Date(Math.max(0, Math.min(...reaches.map(({ from }) => from)))),
      to: new Date(Math.max(0, ...reaches.map(({ to }) => to))),
    });
    return groupBy(loads, ({ agentId }) => agentId);
  }
}
