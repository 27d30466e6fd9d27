import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import type { AutomationRun, Runner, RunUsage } from '#libs/shared/contracts';
import { Refusal } from '#libs/shared/kernel';
import { Lease } from '#libs/infra/jobs';
import { Clock, Database, Redactor } from '#libs/infra/platform';
import { isSameEvals, type AutomationState } from '../domain/automation.js';
import { describeExecution, later, type Ending, type Execution, type Task } from '../domain/execution.js';
import { uuidOf } from '../domain/uuid.js';
import { activeExecutionsOf, inOrg, type Tx } from '../tables.js';
import type { ExecutionTransaction } from './execution-transaction.js';
import { ExecutionStore } from './execution-store.js';

/** A runner renews its lease well within this. */
const LEASE_MS = 30_000;
const SEEN_PRECISION_MS = 60_000;

/** Whose work a runner takes. A pull runner serves one profile, and the model runner all. */
export type RunnerFilter = { runner: 'pull'; profile: string; evals?: boolean } | { runner: 'model' };

export interface Leased {
  execution: AutomationRun;
  task: Task;
  lease: string;
  leasedUntil: Date;
  deadline: Date;
}

/** Names a lease. With `profile`, an execution of another profile counts as lost. */
export interface Held {
  orgId: string;
  runId: string;
  lease: string;
  profile?: string | undefined;
}

const leaseLost = () =>
  new Refusal(
    'lease_lost',
    'This lease has ended: the run was aborted, timed out or went to another runner. Stop working on it.',
  );

/** The execution that is held under `lease` already, or else the oldest that waits. */
function onOffer(tx: Tx, orgId: string, filter: RunnerFilter, lease: string, now: Date) {
  const runner: Runner = filter.runner;
  let query = activeExecutionsOf(tx, orgId)
    .where((is) => is('status', '=', 'pending').or(is('lease', '=', lease).and('leasedUntil', '>', now)))
    .where('runner', '=', runner)
    .where('deadline', '>', now);
  if (filter.runner !== 'pull' || !filter.evals) query = query.where(sql<boolean>`task -> 'evals' IS NULL`);
  return (filter.runner === 'pull' ? query.where('profile', '=', filter.profile) : query)
    .orderBy((is) => is('status', '=', 'pending'))
    .orderBy('seq')
    .limit(1);
}

/** Why an execution that waits must not be handed out, now that its automation has changed. */
function whyOutdated({ profile, task }: Execution, { definition }: AutomationState): string | undefined {
  // The prompt is read now, and is no longer this profile's to see.
  if (definition.profile !== profile) return 'The automation was moved to another profile.';
  if (!isSameEvals(definition.evals, task?.evals)) return 'What the automation evaluates was changed.';
  return undefined;
}

const leaseOf = ({ lease }: Held) => new Lease(LEASE_MS, lease);

/** The execution while a runner may work on it. Its lease is lost as soon as it runs out, though nobody has taken it. */
const running = (executions: ExecutionTransaction, { runId, profile }: Held) =>
  executions
    .update()
    .where((where) => where.and({ id: runId, status: 'running', profile }))
    .where('leasedUntil', '>', executions.now)
    .where('deadline', '>', executions.now);

/** Hands executions to runners, at least once each and always under the same id. */
@Injectable()
export class ExecutionLeases {
  constructor(
    private readonly store: ExecutionStore,
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly redactor: Redactor,
  ) {}

  /**
   * The oldest execution that waits, unless the org is at its limit of concurrent executions. While a lease lasts,
   * its secret `seed` gives that execution again, for a runner that never got the response.
   */
  async take(orgId: string, filter: RunnerFilter, seed?: string): Promise<Leased | undefined> {
    const lease = new Lease(LEASE_MS, seed && uuidOf(seed));
    if (!(await this.hasOffer(orgId, filter, lease.token))) return undefined;
    return this.store.change(orgId, async (executions) => {
      const { tx, now, facts } = executions;
      const others = await activeExecutionsOf(tx, orgId)
        .select('id')
        .where('dueAt', '>', now)
        .where('status', '=', 'running')
        .execute();
      const found = await onOffer(tx, orgId, filter, lease.token, now).selectAll().executeTakeFirst();
      const isFull = others.length >= facts.tuning.automations.maxConcurrentRuns;
      if (isFull && found?.status !== 'running') return undefined;
      const automation = found && executions.automationOf(found);
      const error = automation && whyOutdated(found, automation);
      if (error) {
        await executions.finish(found, { status: 'aborted', error });
        return undefined;
      }
      const prompt = automation?.prompt;
      const task = found?.task ?? (prompt ? { prompt } : undefined);
      if (!found?.deadline || !task) return undefined;

      const taken = await lease
        .take(executions.update().where('id', '=', found.id), now)
        .set({ status: 'running', startedAt: now })
        .returningAll()
        .executeTakeFirstOrThrow();
      return {
        execution: describeExecution(taken),
        task,
        lease: lease.token,
        leasedUntil: lease.endFrom(now),
        deadline: found.deadline,
      };
    });
  }

  /** Gives the lease's new end. This and the next two refuse with `lease_lost`. */
  renew(held: Held, usage?: RunUsage): Promise<Date> {
    return this.store.change(held.orgId, async (executions) => {
      const [lease, { now }] = [leaseOf(held), executions];
      await lease
        .renew(running(executions, held), now)
        .set({ usage })
        .returning('id')
        .executeTakeFirstOrThrow(leaseLost);
      return lease.endFrom(now);
    });
  }

  /** For a runner that is stopping: another may take the execution at once. */
  async release(held: Held): Promise<void> {
    await this.store.change(held.orgId, (executions) =>
      leaseOf(held)
        .release(running(executions, held))
        .set({ status: 'pending' })
        .returning('id')
        .executeTakeFirstOrThrow(leaseLost),
    );
  }

  /** A result that is sent again, because its response was lost, gets the same response. */
  async finish(held: Held, reported: Ending): Promise<AutomationRun> {
    const redacted = async (text = '') => (await this.redactor.redact(held.orgId, text)).text;
    const ending = {
      ...reported,
      output: await redacted(reported.output),
      error: await redacted(reported.error),
    };
    return this.store.change(held.orgId, async (executions) => {
      const known = await executions.find(held.runId);
      const isRepeat =
        known?.completedAt && known.lease === held.lease && known.profile === (held.profile ?? known.profile);
      if (isRepeat) return describeExecution(known);
      const execution = await leaseOf(held)
        .renew(running(executions, held), executions.now)
        .returningAll()
        .executeTakeFirstOrThrow(leaseLost);
      return describeExecution(await executions.finish(execution, ending));
    });
  }

  /** Most calls find nothing, and so take no lock. Asking is also what makes a pull runner known. */
  private hasOffer(orgId: string, filter: RunnerFilter, lease: string): Promise<boolean> {
    const now = this.clock.now();
    return inOrg(this.database, orgId, async (tx) => {
      if (filter.runner === 'pull') await markSeen(tx, orgId, filter.profile, now);
      return !!(await onOffer(tx, orgId, filter, lease, now).select('id').executeTakeFirst());
    });
  }
}

async function markSeen(tx: Tx, orgId: string, profile: string, now: Date): Promise<void> {
  const seen = await tx
    .selectFrom('pullRunners')
    .select('seenAt')
    .where('orgId', '=', orgId)
    .where('profile', '=', profile)
    .executeTakeFirst();
  if (seen && now < later(seen.seenAt, SEEN_PRECISION_MS)) return;
  await tx
    .insertInto('pullRunners')
    .values({ orgId, profile, seenAt: now })
    .onConflict((conflict) => conflict.columns(['orgId', 'profile']).doUpdateSet({ seenAt: now }))
    .execute();
}
