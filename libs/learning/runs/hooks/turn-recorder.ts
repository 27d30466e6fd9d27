import type { Head } from '#libs/infra/event-store';
import { Keys, systemCaller, withTeamsOf, type Caller } from '#libs/tenancy/orgs';
import { RunIntake } from '../intake/run-intake.js';
import { ErasureSteps, type ErasureSubject } from '#libs/tenancy/erasure';
import { Extends } from '#libs/infra/platform';
import { runOf } from '../domain/turn.js';
import { TurnStore } from './turn-store.js';
import type { TurnRow } from '../tables.js';

/** Makes runs of ended turns. A run's id is its turn's, so doing it twice is harmless. */
@Extends(ErasureSteps)
export class TurnRecorder {
  constructor(
    private readonly turns: TurnStore,
    private readonly intake: RunIntake,
    private readonly keys: Keys,
  ) {}

  /** A turn that fails holds back no other. */
  async record(head: Head, rows: TurnRow[]): Promise<void> {
    const results = await Promise.allSettled(rows.map((row) => this.recordOne(head, row)));
    const failed = results.find((result) => result.status === 'rejected');
    if (failed) throw failed.reason;
  }

  /** With its id taken, neither a recording that is under way nor a late event can store a turn's text. */
  async flushRuns({ head }: Caller, subject: ErasureSubject): Promise<void> {
    for await (const rows of this.turns.endAllOf(head.orgId, subject)) await this.record(head, rows);
  }

  private async recordOne(head: Head, row: TurnRow): Promise<void> {
    const run = { ...runOf(row.state), id: row.id, person: row.person ?? undefined };
    await this.intake.report(await this.openerOf(head, row), [run], { subject: row.state.subject });
    await this.turns.markRecorded(row);
  }

  /** The run belongs to whoever opened the turn, even if their key has been revoked since. */
  private async openerOf(
    head: Head,
    { key_id, agent_id, project, profile, state }: TurnRow,
  ): Promise<Caller> {
    const system = systemCaller(head, { project, profile });
    const key = (await this.keys.actorsAt(head))(key_id) ?? null;
    return {
      ...system,
      key,
      view: withTeamsOf(key, system.view),
      actor: key_id,
      agentId: agent_id ?? system.agentId,
      features: state.features ?? [],
    };
  }
}
