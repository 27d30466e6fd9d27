// What time does to an execution: its jitter ends, its lease or its time runs out, its retry comes, its text goes.
import { later, unleased, type Execution } from '../domain/execution.js';
import { executionsOf } from '../tables.js';
import type { ExecutionTransaction } from '../executions/execution-transaction.js';

/** Beyond the executions that still have their text. */
const HISTORY_KEPT = 1000;
const RETRY_PATIENCE_MS = 5000;
const NEEDS_EVALS = ' It needs one that was started with --evals.';

async function advanceActive(executions: ExecutionTransaction, execution: Execution): Promise<Execution> {
  if (!execution.deadline) {
    const automation = executions.automationOf(execution);
    if (automation?.enabled)
      return executions.dispatch({ ...execution, profile: automation.definition.profile });
    return executions.end(execution, {
      status: 'skipped',
      error: 'The automation was disabled during the jitter.',
    });
  }
  if (executions.now < execution.deadline) {
    if (execution.runner === 'model') executions.wakes.modelRunner = true;
    return unleased(execution);
  }
  const error = execution.startedAt
    ? `It did not end within ${execution.timeoutMs / 1000} s.`
    : `No runner took it within ${execution.timeoutMs / 1000} s.${execution.task?.evals ? NEEDS_EVALS : ''}`;
  return executions.end({ ...execution, lease: null }, { status: 'timeout', error });
}

async function retry(executions: ExecutionTransaction, execution: Execution): Promise<void> {
  const automation = executions.automationOf(execution);
  // An automation that was disabled since the failure drops the retry, even if it is enabled again.
  if (automation?.enabled && execution.completedAt && new Date(automation.since) <= execution.completedAt) {
    if ((await executions.busy([automation.id])).size > 0)
      return executions.save({ ...execution, retryAt: later(executions.now, RETRY_PATIENCE_MS) });
    await executions.start({
      automationId: automation.id,
      profile: automation.definition.profile,
      triggeredBy: 'retry',
      scheduledFor: execution.scheduledFor,
      attempt: execution.attempt + 1,
      timeoutMs: automation.definition.timeoutMs,
    });
  }
  await executions.save({ ...execution, retryAt: null });
}

async function forget(executions: ExecutionTransaction, expired: Execution[]): Promise<void> {
  const { tx, facts } = executions;
  const rows = tx.deleteFrom('automationRuns').where('orgId', '=', facts.orgId);
  const orphans = expired.filter((execution) => !executions.automationOf(execution)).map(({ id }) => id);
  if (orphans.length > 0) await rows.where('id', 'in', orphans).execute();

  const others = expired.filter((execution) => executions.automationOf(execution));
  await executions.save(
    ...others.map((execution) => ({ ...execution, output: null, error: null, forgetAt: null })),
  );
  for (const id of new Set(others.map(({ automationId }) => automationId))) {
    const newest = executionsOf(tx, facts.orgId)
      .select('seq')
      .where('automationId', '=', id)
      .orderBy('seq', 'desc');
    await rows
      .where('automationId', '=', id)
      .where('dueAt', 'is', null)
      .where('seq', '<=', newest.offset(HISTORY_KEPT).limit(1))
      .execute();
  }
}

/** Tells how many executions were due. Ends that are yet to be told are not its business. */
export async function advanceExecutions(executions: ExecutionTransaction, limit: number): Promise<number> {
  const due = await executionsOf(executions.tx, executions.facts.orgId)
    .selectAll()
    .where('dueAt', '<=', executions.now)
    .where('untold', '=', false)
    // Slots are claimed next, and must not find an execution active whose time is up.
    .orderBy('completedAt', (order) => order.desc().nullsFirst())
    .limit(limit)
    .execute();
  const active: Execution[] = [];
  for (const execution of due)
    if (!execution.completedAt) active.push(await advanceActive(executions, execution));
  await executions.save(...active);

  const isRetried = ({ retryAt }: Execution) => !!retryAt && retryAt <= executions.now;
  for (const execution of due.filter(isRetried)) await retry(executions, execution);
  await forget(
    executions,
    due.filter((execution) => execution.completedAt && !isRetried(execution)),
  );
  return due.length;
}
