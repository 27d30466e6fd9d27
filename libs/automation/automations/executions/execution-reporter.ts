import { Injectable } from '@nestjs/common';
import type { AutomationRun, Outcome, Run } from '#libs/shared/contracts';
import type { Head } from '#libs/infra/event-store';
import { systemCaller } from '#libs/tenancy/orgs';
import { Database, ExtensionPoint } from '#libs/infra/platform';
import { workspaceOf } from '#libs/learning/routing';
import { RunIntake } from '#libs/learning/runs';
import { groupBy } from '#libs/shared/kernel';
import { AutomationReadModel } from '../automation-read-model.js';
import { describeExecution, type Execution } from '../domain/execution.js';
import { inOrg, executionsOf } from '../tables.js';
import { ExecutionStore } from './execution-store.js';

@Injectable()
export class ExecutionListeners extends ExtensionPoint<{
  /** Gets each ended execution at least once, suppressed ones too. If it throws, it gets them again. */
  onEnded(head: Head, executions: AutomationRun[]): Promise<void>;
}> {}

function outcomeOf({ status, output, usage, startedAt }: Execution): Outcome {
  if (status === 'completed') return output?.trim() ? 'success' : 'partial';
  if (status === 'aborted') return 'aborted';
  // A timeout may be the provider's or the machine's, and an execution that never started reached no agent.
  return status === 'timeout' || !startedAt || usage?.unrated ? 'unknown' : 'failure';
}

function reportOf(execution: Execution, prompt: string | undefined): Run {
  const { id, profile, automationId, usage } = execution;
  return {
    id,
    // Each execution has a fresh session.
    sessionKey: `agent:${profile}:cron:${id}`,
    workspace: workspaceOf(profile),
    provider: usage?.provider,
    model: usage?.model,
    tools: usage?.tools,
    skills: usage?.skills,
    prompt,
    answer: execution.output ?? undefined,
    outcome: outcomeOf(execution),
    durationMs: describeExecution(execution).durationMs ?? undefined,
    finishedAt: execution.completedAt?.toISOString(),
    meta: { automationId },
  };
}

/** Tells the rest of the product that executions have ended. */
@Injectable()
export class ExecutionReporter {
  constructor(
    private readonly database: Database,
    private readonly store: ExecutionStore,
    private readonly definitions: AutomationReadModel,
    private readonly intake: RunIntake,
    private readonly listeners: ExecutionListeners,
  ) {}

  /** Gives the number that it reported. */
  async reportDue(orgId: string, now: Date, limit: number): Promise<number> {
    const executions = await inOrg(this.database, orgId, (tx) =>
      executionsOf(tx, orgId)
        .selectAll()
        .where('dueAt', '<=', now)
        .where('untold', '=', true)
        .orderBy('seq')
        .limit(limit)
        .execute(),
    );
    if (executions.length === 0) return 0;
    const head = await this.store.headOf(orgId);
    await this.report(head, executions);
    for (const listener of this.listeners.all)
      await listener.onEnded(head, executions.map(describeExecution));
    const ids = executions.map(({ id }) => id);
    await this.store.change(orgId, (locked) =>
      locked.update().set({ untold: false }).where('id', 'in', ids).execute(),
    );
    return executions.length;
  }

  /** Reports a profile's ended executions ahead of their turn. The later report counts as a repeat. */
  async reportEarly(head: Head, profile: string): Promise<void> {
    const executions = await inOrg(this.database, head.orgId, (tx) =>
      executionsOf(tx, head.orgId)
        .selectAll()
        .where('dueAt', 'is not', null)
        .where('untold', '=', true)
        .where('profile', '=', profile)
        .execute(),
    );
    await this.report(head, executions);
  }

  private async report(head: Head, executions: Execution[]): Promise<void> {
    const automations = await this.definitions.at(head);
    const promptOf = ({ task, automationId, removed, profile }: Execution) => {
      const automation = removed ? undefined : automations.get(automationId ?? '');
      // One that has moved must not leave its new prompt in the old profile's memory.
      return task?.prompt ?? (automation?.definition.profile === profile ? automation.prompt : undefined);
    };
    // An evaluation is a test. As a run it would feed routing, outcomes, memory and drafts.
    const worked = executions.filter(({ task }) => !task?.evals);
    await Promise.all(
      [...groupBy(worked, ({ profile }) => profile)].map(([profile, own]) =>
        this.intake.report(
          { ...systemCaller(head, { project: null, profile }), agentId: profile },
          own.map((each) => reportOf(each, promptOf(each))),
        ),
      ),
    );
  }
}
