import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { sql } from 'kysely';
import { Heads } from '#libs/event-store';
import { Clock, Database, Log, Queues, sweepOrgs, type Repeating } from '#libs/platform';
import { sweepFor } from '../domain/memory-retention.js';
import { MemoryStore } from './memory-store.js';
import { expireOldest, followRuns } from './upkeep-steps.js';

const SWEEP_PAUSE_MS = 2000;
/** Indexing gives way to a burst of runs: it waits for a lull, but no longer than its patience lasts. */
const LULL_MS = 2000;
const PATIENCE_MS = 60_000;

/** Indexes new runs before a search has to, and deletes the documents that have expired. */
@Injectable()
export class MemoryUpkeep implements OnApplicationBootstrap, OnModuleDestroy {
  private loop: Repeating | undefined;

  constructor(
    private readonly store: MemoryStore,
    private readonly heads: Heads,
    private readonly database: Database,
    private readonly queues: Queues,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    this.loop = sweepOrgs(this.queues, this.log, {
      queue: 'memory-upkeep',
      pauseMs: SWEEP_PAUSE_MS,
      due: (limit) => this.dueOrgs(limit),
      step: (orgId) => this.step(orgId),
    });
  }

  async onModuleDestroy(): Promise<void> {
    await this.loop?.stop();
  }

  /** Tells whether the next step should follow at once. */
  private async step(orgId: string): Promise<boolean> {
    const head = await this.heads.read(orgId);
    const progress = await this.store.progress(orgId);
    if (!head || !progress) return false;
    const retention = await this.store.retention(head);

    return this.store.change(orgId, async (memory) => {
      const indexed = await followRuns(memory, progress.seq, retention);
      const oldest = await expireOldest(memory, retention);
      const expiring = !!oldest && oldest <= retention.keptAfter;
      await memory.moveHead({
        swept_position: head.position,
        due_at: expiring ? this.clock.now() : oldest ? sweepFor(oldest, retention) : null,
        // With no run counted as seen, the sweep comes back for what is left.
        ...(indexed ? { swept_seq: progress.seq, swept_at: this.clock.now() } : { swept_seq: 0 }),
      });
      const mayIndex = progress.activeAt < this.ago(LULL_MS) || memory.head.swept_at < this.ago(PATIENCE_MS);
      return expiring || (!indexed && mayIndex);
    });
  }

  /** A log that has grown may hold new settings. */
  private async dueOrgs(limit: number): Promise<string[]> {
    const due = sql<{ org_id: string }>`
      SELECT r.org_id FROM run_heads r JOIN heads h USING (org_id) LEFT JOIN memory_heads m USING (org_id)
      WHERE m.swept_position IS DISTINCT FROM h.position OR m.due_at <= ${this.clock.now()}
        OR (m.swept_seq <> r.seq AND (r.active_at < ${this.ago(LULL_MS)} OR m.swept_at < ${this.ago(PATIENCE_MS)}))
      LIMIT ${limit}`;
    const { rows } = await this.database.acrossOrgs((tx) => due.execute(tx));
    return rows.map(({ org_id: orgId }) => orgId);
  }

  private ago(ms: number): Date {
    return new Date(this.clock.now().getTime() - ms);
  }
}
