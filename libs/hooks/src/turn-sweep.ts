import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Heads } from '#libs/event-store';
import { Log, Queues, repeat, type Repeating } from '#libs/platform';
import { TurnRecorder } from './turn-recorder.js';
import { TurnStore } from './turn-store.js';

const QUEUE = 'hook-turns';
const ORGS_AT_ONCE = 2;
const SWEEP_PAUSE_MS = 1000;

/** Records the turns whose end never came, or whose node died while it recorded them. */
@Injectable()
export class TurnSweep implements OnApplicationBootstrap, OnModuleDestroy {
  private loop: Repeating | undefined;

  constructor(
    private readonly turns: TurnStore,
    private readonly recorder: TurnRecorder,
    private readonly heads: Heads,
    private readonly queues: Queues,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    this.queues.work(QUEUE, ORGS_AT_ONCE, async (data) => {
      const { orgId } = data as { orgId: string };
      const overdue = await this.turns.endOverdue(orgId);
      const head = await this.heads.read(orgId);
      if (head) await this.recorder.record(head, overdue);
    });
    this.loop = repeat('The sweep of open turns', SWEEP_PAUSE_MS, this.log, async () => {
      for (const orgId of await this.turns.orgsWithOverdueTurns()) this.queues.wake(QUEUE, orgId, { orgId });
    });
  }

  async onModuleDestroy(): Promise<void> {
    await this.loop?.stop();
  }
}
