import { AutomationReadModel } from '../../automation-read-model.js';
import { namesIn } from '../../named-skills.js';
import { ExecutionListeners } from '../../executions/execution-reporter.js';
import {
  UNKNOWN_VERSION,
  type AutomationRun,
  type ExactVersion,
  type UsedSkill,
} from '#libs/shared/contracts';
import type { Head } from '#libs/infra/event-store';
import { systemCaller } from '#libs/tenancy/orgs';
import { ServedSkills, type Skill } from '#libs/library/skills';
import { RunLoads } from '#libs/library/usage';
import { Extends } from '#libs/infra/platform';

/** The served version, if that is the one reported, or has been served since before the execution. Never a guess. */
function versionUsed({ key, entry, revision }: Skill, { version }: UsedSkill, startedAt: Date): ExactVersion {
  const changedAt = entry.standing?.changed.at;
  // The runner's key may be that of a team that stays at another version, or be in a rollout's other arm.
  const candidate = entry.rollout?.state.candidate;
  if (candidate && version === candidate.version) return { scope: entry.scope, key, ...candidate };
  const isOnlyOne =
    !candidate && (entry.fixed ?? []).every((fixed) => fixed.revision.version === revision.version);
  const isKnown = version
    ? version === revision.version
    : isOnlyOne && !!changedAt && new Date(changedAt) <= startedAt;
  const known = isKnown ? revision : { version: UNKNOWN_VERSION, digest: '' };
  return { scope: entry.scope, key, version: known.version, digest: known.digest };
}

/**
 * A pull runner's agent reads synced copies, which the server does not see. So its execution's end counts the
 * loads.
 */
@Extends(ExecutionListeners)
export class PulledSkills {
  constructor(
    private readonly definitions: AutomationReadModel,
    private readonly served: ServedSkills,
    private readonly loads: RunLoads,
  ) {}

  async onEnded(head: Head, executions: AutomationRun[]): Promise<void> {
    for (const execution of executions)
      if (execution.runner === 'pull' && !execution.evaluates) await this.count(head, execution);
  }

  private async count(head: Head, execution: AutomationRun): Promise<void> {
    const { id, profileId: profile, startedAtMs, completedAtMs } = execution;
    if (startedAtMs === null || completedAtMs === null) return;
    const caller = { ...systemCaller(head, { project: null, profile }), agentId: profile };
    const [startedAt, endedAt] = [new Date(startedAtMs), new Date(completedAtMs)];
    const versions = new Map<string, ExactVersion>();
    for (const used of await this.skillsOf(head, execution)) {
      const skill = await this.served.one(caller, used.key);
      if (skill) versions.set(skill.key, versionUsed(skill, used, startedAt));
    }
    await this.loads.add(caller, { id, startedAt, endedAt }, [...versions.values()]);
  }

  /** Those that the runner saw loaded. Most commands tell it none, and then those that the automation names. */
  private async skillsOf(head: Head, { jobId, status, usage }: AutomationRun): Promise<UsedSkill[]> {
    // The curator's review reads skills to judge them.
    if (jobId === null) return [];
    if (usage.skills?.length) return usage.skills;
    const automation = status === 'completed' && (await this.definitions.at(head)).get(jobId);
    return automation ? [...namesIn(automation)].map((key) => ({ key })) : [];
  }
}
