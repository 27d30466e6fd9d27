import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Reactors, type Head } from '#libs/event-store';
import { Clock, Database, Log, Queues, repeat, type Repeating } from '#libs/platform';
import { Definitions } from '../definitions.js';
import { acrossOrgs, inOrg } from '../tables.js';
import { Boards, SCHEDULER_QUEUE } from './boards.js';
import { RunEndings } from './endings.js';
import { claimSlots } from './plans.js';
import { advanceRuns } from './upkeep.js';

const ORGS_AT_ONCE = 4;
/** Then other orgs have their turn. */
const ROWS_PER_STEP = 200;
const SWEEP_PAUSE_MS = 500;
const ROWS_PER_SWEEP = 5000;

/** Does what falls due. All times are in Postgres, and the sweep reads only those that have come. */
@Injectable()
export class Scheduler implements OnApplicationBootstrap, OnModuleDestroy {
  private loop: Repeating | undefined;

  constructor(
    private readonly boards: Boards,
    private readonly endings: RunEndings,
    private readonly definitions: Definitions,
    private readonly reactors: Reactors,
    private readonly database: Database,
    private readonly queues: Queues,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    this.reactors.start({
      name: 'automation-plans',
      version: '1',
      concurrency: ORGS_AT_ONCE,
      react: (head) => this.follow(head),
    });
    this.queues.work(SCHEDULER_QUEUE, ORGS_AT_ONCE, async (data) => {
      const { orgId } = data as { orgId: string };
      if (!(await this.step(orgId))) this.queues.wake(SCHEDULER_QUEUE, orgId, { orgId });
    });
    this.loop = repeat('The scheduler', SWEEP_PAUSE_MS, this.log, async () => {
      for (const orgId of await this.dueOrgs()) this.queues.wake(SCHEDULER_QUEUE, orgId, { orgId });
    });
  }

  async onModuleDestroy(): Promise<void> {
    await this.loop?.stop();
  }

  /** Does a bounded share of the org's work, and tells whether that was all. */
  async step(orgId: string): Promise<boolean> {
    const counts = await this.boards.change(orgId, async (board) => {
      const advanced = await advanceRuns(board, ROWS_PER_STEP);
      const claimed = await claimSlots(board, ROWS_PER_STEP);
      board.wakes.scheduler = false;
      return [advanced, claimed];
    });
    const told = await this.endings.tell(orgId, this.clock.now(), ROWS_PER_STEP);
    return Math.max(...counts, told) < ROWS_PER_STEP;
  }

  async dueOrgs(): Promise<string[]> {
    const now = this.clock.now();
    const rows = await acrossOrgs(this.database, (tx) => {
      const plans = tx
        .selectFrom('automationPlans')
        .select('orgId')
        .where('nextSlot', '<=', now)
        .orderBy('nextSlot');
      const runs = tx.selectFrom('automationRuns').select('orgId').where('dueAt', '<=', now).orderBy('dueAt');
      return tx
        .selectFrom(plans.limit(ROWS_PER_SWEEP).as('plans'))
        .select('orgId')
        .union(tx.selectFrom(runs.limit(ROWS_PER_SWEEP).as('runs')).select('orgId'))
        .execute();
    });
    return rows.map(({ orgId }) => orgId);
  }

  /** Opening a board brings its plans up to date. Most orgs have none, and most events concern none. */
  private async follow(head: Head): Promise<undefined> {
    const { orgId } = head;
    const planned = await inOrg(this.database, orgId, (tx) =>
      tx.selectFrom('automationHeads').select('position').where('orgId', '=', orgId).executeTakeFirst(),
    );
    const isBehind = planned
      ? planned.position < head.sections.keys
      : (await this.definitions.at(head)).size > 0;
    if (isBehind) await this.boards.change(orgId, () => Promise.resolve());
    return undefined;
  }
}
