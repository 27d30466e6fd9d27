import { Injectable } from '@nestjs/common';
import { AutomationQueries } from '#libs/automation/automations';
import type { DayOfUse, LibraryCounts, LoadedSkill, Overview } from '#libs/shared/contracts';
import { DraftReadModel } from '#libs/learning/drafts';
import { DAY_MS } from '#libs/shared/kernel';
import { can, type Caller } from '#libs/tenancy/orgs';
import { Clock } from '#libs/infra/platform';
import { DailyOutcomes } from '#libs/learning/runs';
import {
  EvalQueries,
  ReadRights,
  RecallAlerts,
  flaggedIn,
  revisionOf,
  stateOf,
  type SkillEntry,
} from '#libs/library/skills';
import { UseCounts } from '#libs/library/usage';

const MOST_LOADED = 8;

function countSkills(entries: SkillEntry[], failingEvals: number): LibraryCounts {
  const count = (test: (entry: SkillEntry) => unknown) => entries.filter(test).length;
  return {
    served: count((entry) => stateOf(entry) === 'active'),
    own: count((entry) => revisionOf(entry) && revisionOf(entry)?.trust !== 'builtin'),
    held: count(({ held }) => held) + entries.flatMap(flaggedIn).length,
    regressions: count(({ regression }) => regression) + failingEvals,
  };
}

/** Gathers the totals that each feature keeps. */
@Injectable()
export class OverviewService {
  constructor(
    private readonly rights: ReadRights,
    private readonly alerts: RecallAlerts,
    private readonly evals: EvalQueries,
    private readonly drafts: DraftReadModel,
    private readonly automations: AutomationQueries,
    private readonly uses: UseCounts,
    private readonly outcomes: DailyOutcomes,
    private readonly clock: Clock,
  ) {}

  async of(caller: Caller, days: number): Promise<Overview> {
    const access = await this.rights.of(caller);
    const { snapshot, sees } = access;
    const failing = await this.evals.regressions(caller, access);
    const readsRecords = can(caller, 'ai_skill.get');
    // A removed skill keeps its counts, but has no page to lead to.
    const exists = ({ key, scope }: LoadedSkill) => !!revisionOf(snapshot.entriesOf(key, [scope])[0]);
    return {
      skills: countSkills(snapshot.entriesIn(snapshot.scopes()).filter(sees), failing.length),
      alerts: (await this.alerts.open(caller)).length,
      drafts: readsRecords ? (await this.drafts.at(caller.head)).open.length : null,
      failingAutomations: readsRecords ? await this.automations.failing(caller) : null,
      days: await this.lastDays(caller.orgId, days),
      mostLoaded: (await this.uses.loadsBySkill(caller.orgId))
        .filter(exists)
        .filter(sees)
        .slice(0, MOST_LOADED),
    };
  }

  private async lastDays(orgId: string, length: number): Promise<DayOfUse[]> {
    const first = this.clock.now().getTime() - (length - 1) * DAY_MS;
    const days = Array.from({ length }, (_, day) =>
      new Date(first + day * DAY_MS).toISOString().slice(0, 10),
    );
    const loads = await this.uses.loadsByDay(orgId, days);
    const counted = await this.outcomes.on(orgId, days);
    return counted.map(({ day, outcomes }) => ({ day, loads: loads.get(day) ?? 0, outcomes }));
  }
}
