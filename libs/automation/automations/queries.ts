import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import type {
  AutomationPage,
  AutomationRun,
  AutomationRunPage,
  AutomationRunQuery,
  AutomationStatus,
  FailingAutomation,
  PageQuery,
} from '#libs/shared/contracts';
import { ReadRights } from '#libs/library/skills';
import { byText } from '#libs/shared/kernel';
import { UUID, type Caller } from '#libs/tenancy/orgs';
import { Clock, Database, numberCursor, pageOf, pageSize, toPage } from '#libs/infra/platform';
import { AutomationReadModel, describeAutomation, isInView, type Defined } from './automation-read-model.js';
import { describeExecution, type Execution } from './domain/execution.js';
import { nextSlots } from './domain/slots.js';
import { noSuchExecution } from './executions/execution-commands.js';
import { inOrg, executionsOf, type Tx } from './tables.js';

const SLOTS_SHOWN = 3;
const END_OF_TIME = Date.UTC(9999, 0);

type LastExecution = Pick<Execution, 'automationId' | 'id' | 'status' | 'scheduledFor'>;

function historyOf(tx: Tx, { orgId, view }: Caller, id: string, { status, sinceMs }: AutomationRunQuery) {
  let query = executionsOf(tx, orgId).where('automationId', '=', id).where('removed', '=', false);
  // The automation may have run in another profile before.
  if (view.profile) query = query.where('profile', '=', view.profile);
  if (status) query = query.where('status', '=', status);
  if (sinceMs !== undefined)
    query = query.where('scheduledFor', '>=', new Date(Math.min(sinceMs, END_OF_TIME)));
  return query;
}

@Injectable()
export class AutomationQueries {
  constructor(
    private readonly definitions: AutomationReadModel,
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly rights: ReadRights,
  ) {}

  async list(caller: Caller, query: PageQuery): Promise<AutomationPage> {
    const all = (await this.inView(caller)).sort(byText(({ id }) => id));
    const { items, nextCursor } = pageOf(all, query, ({ id }) => id);
    return { items: await this.withStatus(caller, items), nextCursor };
  }

  async count(caller: Caller): Promise<number> {
    return (await this.inView(caller)).length;
  }

  /** An execution that is under way, was skipped or was aborted says nothing of an automation's health. */
  async failing(caller: Caller): Promise<FailingAutomation[]> {
    const enabled = (await this.inView(caller)).filter((automation) => automation.enabled);
    const names = new Map(enabled.map((automation) => [automation.id, describeAutomation(automation).name]));
    const failures = sql<Pick<FailingAutomation, 'id' | 'status'> & { at: Date }>`
      SELECT wanted AS id, last.* FROM unnest(${[...names.keys()]}::text[]) AS wanted, LATERAL (
        SELECT status, completed_at AS at FROM automation_runs
        WHERE org_id = ${caller.orgId} AND automation_id = wanted AND NOT removed
          AND status IN ('completed', 'failed', 'timeout')
        ORDER BY seq DESC LIMIT 1) AS last
      WHERE status <> 'completed' ORDER BY at DESC`;
    const { rows } = await inOrg(this.database, caller.orgId, (tx) => failures.execute(tx));
    return rows.map(({ id, status, at }) => ({
      id,
      name: names.get(id) ?? id,
      status,
      at: at.toISOString(),
    }));
  }

  async get(caller: Caller, id: string): Promise<AutomationStatus> {
    const [status] = await this.withStatus(caller, [await this.definitions.find(caller, id)]);
    return status as AutomationStatus;
  }

  /** Newest first. */
  async executions(caller: Caller, id: string, query: AutomationRunQuery): Promise<AutomationRunPage> {
    await this.definitions.find(caller, id);
    const before = numberCursor(query);
    const rows = await inOrg(this.database, caller.orgId, (tx) => {
      let history = historyOf(tx, caller, id, query).selectAll();
      if (before !== undefined) history = history.where('seq', '<', before);
      return history
        .orderBy('seq', 'desc')
        .limit(pageSize(query) + 1)
        .execute();
    });
    const { items, nextCursor } = toPage(rows, query, ({ seq }) => seq);
    return { items: items.map(describeExecution), nextCursor };
  }

  /** On all pages together. */
  async countExecutions(caller: Caller, id: string, query: AutomationRunQuery): Promise<number> {
    const { total } = await inOrg(this.database, caller.orgId, (tx) =>
      historyOf(tx, caller, id, query)
        .select(sql<number>`count(*)::integer`.as('total'))
        .executeTakeFirstOrThrow(),
    );
    return total;
  }

  async execution(caller: Caller, id: string): Promise<AutomationRun> {
    if (!UUID.test(id)) throw noSuchExecution(id);
    const execution = await inOrg(this.database, caller.orgId, (tx) =>
      executionsOf(tx, caller.orgId).selectAll().where('id', '=', id).executeTakeFirst(),
    );
    if (!execution || !isInView(caller, execution.profile)) throw noSuchExecution(id);
    return describeExecution(execution);
  }

  private async inView(caller: Caller): Promise<Defined[]> {
    const all = await this.definitions.at(caller.head);
    return [...all.values()].filter(({ definition }) => isInView(caller, definition.profile));
  }

  private async withStatus(caller: Caller, automations: Defined[]): Promise<AutomationStatus[]> {
    const { orgId } = caller;
    const lastExecutions = sql<LastExecution>`
      SELECT last.* FROM unnest(${automations.map(({ id }) => id)}::text[]) AS wanted, LATERAL (
        SELECT automation_id, id, status, scheduled_for FROM automation_runs
        WHERE org_id = ${orgId} AND automation_id = wanted AND NOT removed ORDER BY seq DESC LIMIT 1) AS last`;
    const { rows } = await inOrg(this.database, orgId, (tx) => lastExecutions.execute(tx));
    const last = new Map(
      rows.map(({ automationId, ...execution }) => [
        automationId,
        { ...execution, scheduledFor: execution.scheduledFor.toISOString() },
      ]),
    );
    const now = this.clock.now().getTime();
    const access =
      automations.some(({ definition }) => definition.evals?.skills) && (await this.rights.of(caller));
    return automations.map((automation) => {
      const { evals, profile } = automation.definition;
      const skills =
        access && evals?.skills?.filter((key) => access.sees({ scope: `profile:${profile}`, key }));
      const slots = automation.enabled ? nextSlots(automation.definition, now, SLOTS_SHOWN) : [];
      const times = slots.map((slot) => new Date(slot).toISOString());
      return {
        ...describeAutomation(automation),
        ...(skills && { evals: { ...evals, skills } }),
        nextRunAt: times[0] ?? null,
        nextSlots: times,
        lastRun: last.get(automation.id) ?? null,
      };
    });
  }
}
