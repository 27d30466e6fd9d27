import { Injectable } from '@nestjs/common';
import type { UsedSkill } from '#libs/shared/contracts';
import type { Caller } from '#libs/tenancy/orgs';
import { Clock } from '#libs/infra/platform';
import { JUST_LOADED_MS } from '../domain/nearest-load.js';
import { UsedVersions } from '../intake/used-versions.js';
import { RecentLoads, type RecentLoad } from '#libs/library/usage';
import { TurnStore } from './turn-store.js';

const LONGEST_TASK_MS = 86_400_000;

const keysOf = (loads: RecentLoad[]) => new Set(loads.map(({ key }) => key));

/** Works out which versions an agent's report is about. Agents know skills by name, and often name none. */
@Injectable()
export class ReportedSkills {
  constructor(
    private readonly loads: RecentLoads,
    private readonly versions: UsedVersions,
    private readonly turns: TurnStore,
    private readonly clock: Clock,
  ) {}

  /** Those that are named, or else what the agent has loaded since its last report. Intake finds a load's version. */
  async ofRun(caller: Caller, named: UsedSkill[] | undefined, durationMs = 0): Promise<UsedSkill[]> {
    if (named?.every(({ version }) => version)) return named;
    const reach = Math.min(Math.max(JUST_LOADED_MS, durationMs), LONGEST_TASK_MS);
    const all = await this.loads.since(caller, new Date(this.clock.now().getTime() - reach));
    // A load that a hook reported has its own turn.
    const loads = all.filter(({ channel }) => channel !== 'hook');
    if (named) {
      const loaded = keysOf(loads);
      const copies = named.filter(({ key }) => !loaded.has(key));
      return [...named.filter(({ key }) => loaded.has(key)), ...(await this.ofCopies(caller, copies))];
    }
    const reportedAt = await this.turns.lastReportOf(caller);
    return [...keysOf(loads.filter(({ lastAt }) => lastAt.getTime() > reportedAt))].map((key) => ({ key }));
  }

  /** Takes each skill that has no version for a copy on the agent's machine. */
  async ofCopies(caller: Caller, named: UsedSkill[]): Promise<UsedSkill[]> {
    const used: UsedSkill[] = [];
    for (const skill of named) {
      const found = skill.version ? skill : await this.versions.ofCopy(caller, skill.key);
      if (found) used.push({ key: found.key, version: found.version });
    }
    return used;
  }
}
