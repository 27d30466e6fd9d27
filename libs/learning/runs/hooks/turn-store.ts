import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { holdsSecret } from '#libs/formats/audit';
import { personOfOwner, sha256 } from '#libs/shared/kernel';
import type { Caller } from '#libs/tenancy/orgs';
import { Clock, Database } from '#libs/infra/platform';
import { agentOf, ownerOf } from '../domain/document.js';
import type { ErasureSubject } from '#libs/tenancy/erasure';
import { sameRun, type TurnHints } from '../domain/same-run.js';
import { asRecorded, cutOff, dueAt, updateTurn, type TurnUpdate, type Turn } from '../domain/turn.js';
import type { TurnRow, Tx } from '../tables.js';
import type { HookEvent } from './hook-event.js';
import { label } from './texts.js';
import { TurnWriter } from './turn-writer.js';

const MAX_TURNS_AT_ONCE = 200;
/** A turn that was taken up but not recorded is taken up again after this. */
const RETRY_MS = 30_000;

/** A turn's id is its run's. */
export const turnIdOf = (promptId: string): string =>
  /^[!-~]{1,200}$/.test(promptId) && !holdsSecret(promptId) ? promptId : sha256(promptId);

const turnsOf = (tx: Tx, orgId: string) =>
  tx.selectFrom('hook_turns').selectAll().where('org_id', '=', orgId);

const inSession = (tx: Tx, { orgId, actor }: Caller, sessionId: string) =>
  turnsOf(tx, orgId).where('key_id', '=', actor).where('session', '=', sha256(sessionId));

/** A recorded turn under this id stands for an agent's last report. A prompt's id has no space. */
const lastReportId = ({ agentId }: Caller) => `report ${sha256(agentId)}`;

/** Whoever locks several turns takes them in this order. */
const newestFirst = (turns: ReturnType<typeof turnsOf>) => turns.orderBy('opened_at', 'desc').orderBy('id');

const changesFor = (state: Turn, due = dueAt(state)) => ({
  state,
  due_at: new Date(due),
  ...(state.recorded && { agent_id: null, person: null }),
});

async function save(tx: Tx, row: TurnRow, state: Turn, due?: number): Promise<TurnRow> {
  const changes = changesFor(state, due);
  await tx
    .updateTable('hook_turns')
    .set(changes)
    .where((where) => where.and({ org_id: row.org_id, key_id: row.key_id, id: row.id }))
    .execute();
  return { ...row, ...changes };
}

const emptyTurn = ({ orgId, actor }: Caller, id: string, now: Date): TurnRow => ({
  ...{ org_id: orgId, key_id: actor, id, session: id },
  ...{ agent_id: null, person: null, project: null, profile: null },
  ...{ opened_at: now, due_at: now, state: { seenAt: now.getTime() } },
});

/** Turns live in Postgres, since any node may get the next event. */
@Injectable()
export class TurnStore {
  constructor(
    private readonly database: Database,
    private readonly writer: TurnWriter,
    private readonly clock: Clock,
  ) {}

  /** Adds an event to its turn, which it opens if it is the first. */
  async add(caller: Caller, event: HookEvent, person?: string): Promise<{ before?: Turn; row: TurnRow }> {
    const now = this.clock.now();
    const opened: TurnRow = {
      ...emptyTurn(caller, await this.idFor(caller, event), now),
      session: sha256(event.sessionId),
      agent_id: agentOf(caller),
      person: caller.person ?? label(person) ?? personOfOwner(ownerOf(caller)) ?? null,
      project: caller.view.project,
      profile: caller.view.profile,
    };
    return this.writer.change(opened, (row = opened) => ({
      ...row,
      ...changesFor(updateTurn(row.state, event.update, now.getTime())),
    }));
  }

  /** Adds a verdict to the caller's turn that the hints point to, if there is one. */
  judge(caller: Caller, hints: TurnHints, update: TurnUpdate): Promise<TurnRow | undefined> {
    return this.database.inOrg(caller.orgId, async (tx: Tx) => {
      const own = turnsOf(tx, caller.orgId).where((where) =>
        where.and({ agent_id: agentOf(caller), key_id: caller.actor }),
      );
      const newest = await newestFirst(own).limit(MAX_TURNS_AT_ONCE).forUpdate().execute();
      const row = sameRun(newest.reverse(), hints);
      return row && save(tx, row, updateTurn(row.state, update, this.clock.now().getTime()));
    });
  }

  /** Notes that what the agent has loaded so far belongs to a run that is reported. */
  async noteReport(caller: Caller): Promise<void> {
    const now = this.clock.now();
    const report = emptyTurn(caller, lastReportId(caller), now);
    await this.writer.change(report, (row = report) => ({
      ...row,
      ...changesFor(asRecorded(report.state, now.getTime())),
    }));
  }

  /** In epoch milliseconds, and 0 if that was over a day ago. */
  async lastReportOf(caller: Caller): Promise<number> {
    const row = await this.database.inOrg(caller.orgId, (tx: Tx) =>
      turnsOf(tx, caller.orgId)
        .where((where) => where.and({ key_id: caller.actor, id: lastReportId(caller) }))
        .executeTakeFirst(),
    );
    return row?.state.seenAt ?? 0;
  }

  /** Ends a session's turns, and gives them to be recorded. */
  endSession(caller: Caller, sessionId: string): Promise<TurnRow[]> {
    return this.database.inOrg(caller.orgId, async (tx: Tx) => {
      const open = inSession(tx, caller, sessionId).where('agent_id', 'is not', null);
      return this.takeUp(tx, await newestFirst(open).forUpdate().execute());
    });
  }

  /** Ends some of the turns that are due and gives them to be recorded. It deletes those long recorded. */
  endOverdue(orgId: string): Promise<TurnRow[]> {
    const now = this.clock.now();
    return this.database.inOrg(orgId, async (tx: Tx) => {
      const due = turnsOf(tx, orgId).where('due_at', '<=', now).forUpdate().skipLocked();
      const spent = due.clearSelect().select(['key_id', 'id']).where('agent_id', 'is', null);
      await tx
        .deleteFrom('hook_turns')
        .where('org_id', '=', orgId)
        .where((where) => where(where.refTuple('key_id', 'id'), 'in', spent.$asTuple('key_id', 'id')))
        .execute();
      return this.takeUp(tx, await due.where('agent_id', 'is not', null).limit(MAX_TURNS_AT_ONCE).execute());
    });
  }

  async markRecorded(turn: TurnRow): Promise<void> {
    const now = this.clock.now().getTime();
    await this.writer.change(
      turn,
      (row) => row && { ...row, ...changesFor(asRecorded(row.state, now)) },
      turn,
    );
  }

  /** Ends the subject's open turns. Each batch must be recorded before the next is asked for. */
  async *endAllOf(orgId: string, subject: ErasureSubject): AsyncGenerator<TurnRow[]> {
    const whose = 'agentId' in subject ? { agent_id: subject.agentId } : { person: subject.person };
    for (let isLast = false; !isLast;) {
      const rows = await this.database.inOrg(orgId, async (tx: Tx) => {
        const open = turnsOf(tx, orgId).where((where) => where.and(whose));
        return this.takeUp(tx, await newestFirst(open).limit(MAX_TURNS_AT_ONCE).forUpdate().execute());
      });
      isLast = rows.length < MAX_TURNS_AT_ONCE;
      yield rows;
    }
  }

  /** Older clients send no prompt_id. Their events belong to the session's last prompt. */
  private async idFor(caller: Caller, { promptId, sessionId, update }: HookEvent): Promise<string> {
    if (promptId) return turnIdOf(promptId);
    if (update.prompt) return randomUUID();
    const last = await this.database.inOrg(caller.orgId, (tx: Tx) =>
      inSession(tx, caller, sessionId).orderBy('opened_at', 'desc').limit(1).executeTakeFirst(),
    );
    return last?.id ?? randomUUID();
  }

  private async takeUp(tx: Tx, rows: TurnRow[]): Promise<TurnRow[]> {
    const retryAt = this.clock.now().getTime() + RETRY_MS;
    const taken: TurnRow[] = [];
    for (const row of rows) taken.push(await save(tx, row, cutOff(row.state), retryAt));
    return taken;
  }
}
