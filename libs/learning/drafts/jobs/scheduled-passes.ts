import { EventLog, Reactor, type Head } from '#libs/infra/event-store';
import { ALL_AGENTS } from '#libs/shared/contracts';
import { hoursToMs } from '#libs/shared/kernel';
import { OrgSettings, systemCaller } from '#libs/tenancy/orgs';
import { JobRunner } from '#libs/infra/jobs';
import { Database, Extends } from '#libs/infra/platform';
import { watermarkIdOf } from '../aggregates.js';
import { Synthesis } from '../synthesis/synthesis.js';
import type { Tx } from '../tables.js';

/** Each step takes a batch of one agent, or of all. A pass stays due until no document is left, so a crash resumes it. */
@Extends(JobRunner)
export class ScheduledPasses extends Reactor {
  constructor(
    private readonly synthesis: Synthesis,
    private readonly settings: OrgSettings,
    private readonly events: EventLog,
    private readonly database: Database,
  ) {
    super({ queue: 'synthesis', version: '1', concurrency: 4 });
  }

  async react(head: Head): Promise<Date | undefined> {
    const { orgId } = head;
    const { enabled, agentId, intervalHours, maxDocs } = (await this.settings.tuning(head)).synthesis;
    if (!enabled) return undefined;
    const agents = agentId.includes(ALL_AGENTS) ? [ALL_AGENTS] : agentId;
    const now = this.clock.now();
    const after = (time: Date) => new Date(time.getTime() + hoursToMs(intervalHours));
    // The environment can turn the flag on again, which no event tells.
    if (!(await this.settings.features(systemCaller(head))).isOn('skill_synthesis_drafts')) return after(now);

    const [next] = (await this.lastPasses(orgId, agents)).sort((left, right) => +left.at - +right.at);
    if (!next) return undefined;
    if (after(next.at) > now) return after(next.at);
    const hasMore =
      (await this.synthesis.advance(head, next.agentId, maxDocs)) ||
      (await this.synthesis.takeLateSuccesses(head, next.agentId, maxDocs));
    if (!hasMore) await this.endPass(orgId, next.agentId, now);
    return now;
  }

  /** The first interval counts from the org's first event. */
  private async lastPasses(orgId: string, agents: string[]): Promise<{ agentId: string; at: Date }[]> {
    const rows = await this.database.inOrg(orgId, (tx: Tx) =>
      tx
        .selectFrom('synthesis_passes')
        .select(['watermark', 'ended_at'])
        .where('org_id', '=', orgId)
        .execute(),
    );
    const ends = new Map(rows.map(({ watermark, ended_at }) => [watermark, ended_at]));
    const passes = agents.map((agentId) => ({ agentId, at: ends.get(watermarkIdOf(orgId, agentId)) }));
    const [first] = passes.every(({ at }) => at) ? [] : await this.events.read(orgId, { after: 0, limit: 1 });
    return passes.map(({ agentId, at }) => ({ agentId, at: at ?? new Date(first?.at ?? 0) }));
  }

  private async endPass(orgId: string, agentId: string, at: Date): Promise<void> {
    await this.database.inOrg(orgId, (tx: Tx) =>
      tx
        .insertInto('synthesis_passes')
        .values({ org_id: orgId, watermark: watermarkIdOf(orgId, agentId), ended_at: at })
        .onConflict((conflict) => conflict.columns(['org_id', 'watermark']).doUpdateSet({ ended_at: at }))
        .execute(),
    );
  }
}
