import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import type { Profile, Runner, Tuning } from '#libs/shared/contracts';
import type { Snapshot } from '#libs/infra/event-store';
import { DAY_MS } from '#libs/shared/kernel';
import type { Defined } from '../automation-read-model.js';
import {
  ended,
  later,
  pending,
  type Ending,
  type Execution,
  type NewExecution,
} from '../domain/execution.js';
import { activeExecutionsOf, executionsOf, type Tx } from '../tables.js';

const noRunner = (profile: string) =>
  `The profile ${profile} has no runner. Start one with "skillhive runner --profile ${profile} -- <command>", ` +
  `or add a provider to the settings and give the profile a model with "skillhive profile set ${profile} --model <model>".`;

const NO_PROMPT =
  'The org was restored without its private text, which held the prompt. Set the prompt again.';

/** What the log says of the org, read before its lock is taken. */
export interface Facts {
  orgId: string;
  /** Up to where the log shows the automations, profiles and settings. */
  position: number;
  automations: Snapshot<Defined>;
  profiles: Snapshot<Profile>;
  tuning: Tuning;
  hasProvider: boolean;
}

function toRow({ dueAt: _generated, ...execution }: Execution & { dueAt?: unknown }) {
  const json = <Value>(value: Value) => sql<Value>`${value && JSON.stringify(value)}::json`;
  return { ...execution, task: json(execution.task), usage: json(execution.usage) };
}

/** An org's executions, inside a transaction that holds the org's lock. */
export class ExecutionTransaction {
  /** What follows from this transaction, once it has committed. */
  readonly wakes = { scheduler: false, modelRunner: false };
  private pulled: Promise<{ profile: string }[]> | undefined;

  constructor(
    readonly tx: Tx,
    readonly facts: Facts,
    readonly now: Date,
    readonly head: { position: number; seq: number },
  ) {}

  automationOf({ automationId, removed }: Execution): Defined | undefined {
    return automationId === null || removed ? undefined : this.facts.automations.get(automationId);
  }

  find(id: string): Promise<Execution | undefined> {
    return executionsOf(this.tx, this.facts.orgId).selectAll().where('id', '=', id).executeTakeFirst();
  }

  /** The start of a statement that changes some of the org's executions. */
  update() {
    return this.tx.updateTable('automationRuns').where('orgId', '=', this.facts.orgId);
  }

  /** Stores a new execution that is offered to its runner at once. Unless it says otherwise, it is for now. */
  async start(
    execution: Omit<NewExecution, 'scheduledFor' | 'readyAt'> & { scheduledFor?: Date },
  ): Promise<Execution> {
    const started = await this.dispatch(
      this.create({ scheduledFor: this.now, ...execution, readyAt: this.now }),
    );
    await this.save(started);
    return started;
  }

  /** Ends the execution, and stores it. */
  async finish(execution: Execution, ending: Ending): Promise<Execution> {
    const finished = await this.end(execution, ending);
    await this.save(finished);
    return finished;
  }

  /** Those of these automations that have an execution pending or running. */
  async busy(automationIds: string[]): Promise<Set<string | null>> {
    const rows = await activeExecutionsOf(this.tx, this.facts.orgId)
      .select('automationId')
      .where('automationId', 'in', automationIds)
      .execute();
    return new Set(rows.map(({ automationId }) => automationId));
  }

  // These three give the execution in its next state, which `save` then stores.

  create(execution: NewExecution): Execution {
    return pending({ id: randomUUID(), ...execution, orgId: this.facts.orgId, seq: ++this.head.seq });
  }

  /** Offers the execution to its profile's runner. */
  async dispatch(execution: Execution): Promise<Execution> {
    const automation = this.automationOf(execution);
    const offer = { dispatchedAt: this.now, deadline: later(this.now, execution.timeoutMs) };
    const evals = automation?.definition.evals;
    // A suite has commands, and the server runs no skill's code, whichever runner the profile names.
    if (evals) return { ...execution, ...offer, runner: 'pull', task: { prompt: '', evals } };
    if (automation?.prompt === '')
      return this.end(execution, { status: 'failed', error: NO_PROMPT, final: true });
    const runner = await this.runnerOf(execution.profile);
    if (!runner)
      return this.end(execution, { status: 'failed', error: noRunner(execution.profile), final: true });
    if (runner === 'model') this.wakes.modelRunner = true;
    return { ...execution, ...offer, runner };
  }

  async end(execution: Execution, ending: Ending): Promise<Execution> {
    const { orgId, tuning } = this.facts;
    const automation = this.automationOf(execution);
    const plan = sql<boolean>`org_id = ${orgId} AND automation_id = ${execution.automationId}`;
    const last =
      ending.status === 'completed'
        ? await this.tx.selectFrom('automationPlans').select('lastOutput').where(plan).executeTakeFirst()
        : undefined;
    const next = ended(execution, ending, {
      now: this.now,
      automation,
      lastOutput: last?.lastOutput ?? null,
      keepTextMs: tuning.memory.retentionDays * DAY_MS,
    });
    if (last && last.lastOutput !== next.outputDigest)
      await this.tx
        .updateTable('automationPlans')
        .set({ lastOutput: next.outputDigest })
        .where(plan)
        .execute();
    if (next.execution.untold) this.wakes.scheduler = true;
    // Its place is free for an execution that waits.
    if (execution.status === 'running' && this.facts.hasProvider) this.wakes.modelRunner = true;
    return next.execution;
  }

  async save(...executions: Execution[]): Promise<void> {
    const rows = executions.map(toRow);
    if (!rows[0]) return;
    const columns = Object.keys(rows[0]).map((column) => [column, sql.ref(`excluded.${column}`)] as const);
    await this.tx
      .insertInto('automationRuns')
      .values(rows)
      .onConflict((conflict) => conflict.columns(['orgId', 'id']).doUpdateSet(Object.fromEntries(columns)))
      .execute();
  }

  /** The profile's own choice; else `pull` once a runner has asked for its work; else `model`, given a provider. */
  async runnerOf(profileId: string): Promise<Runner | undefined> {
    const profile = this.facts.profiles.get(profileId);
    if (profile?.runner) return profile.runner;
    this.pulled ??= this.tx
      .selectFrom('pullRunners')
      .select('profile')
      .where('orgId', '=', this.facts.orgId)
      .execute();
    if ((await this.pulled).some((seen) => seen.profile === profileId)) return 'pull';
    return profile && this.facts.hasProvider ? 'model' : undefined;
  }
}
