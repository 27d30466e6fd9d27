import { setTimeout as sleep } from 'node:timers/promises';
import { backoffMs } from '#libs/shared/backoff';
import { ApiError } from '#libs/shared/client';
import { ACCESS_ENDED, type Problem, type RevisionResult, type Run } from '#libs/shared/contracts';
import { writePrivateJson } from '#libs/shared/local';
import { requireDevice, type DeviceFile } from '../device/device-file.js';
import { deviceSession } from '../device/device-session.js';
import { readStatus } from '../device/status.js';
import { keepCurrent, type Upkeep } from '../device/upkeep.js';
import { toProblem } from '../failure.js';
import type { Session } from '../session.js';
import { acquireLock } from '../sync/mutex.js';
import { Collector, type Collected } from './collect.js';
import { Delivery, type DeliveryCounts } from './delivery.js';
import { RunQueue } from './run-queue.js';
import { isPaused, isUpkeepDue, mayEndPause, readState, statePath, type SenderState } from './schedule.js';
import { ownerOf, spoolDir, spoolState, type SpoolState } from './spool.js';
import { loadsSoFar } from './used-skills.js';

const BACKOFF = { firstMs: 5000, longestMs: 5 * 60_000, jitter: -0.3 };
const LONGEST_LIMIT_MS = 86_400_000;
const SETTLE_POLL_MS = 250;
/** Agents that end turns without pause must not keep one sender for ever. */
const MAX_PASSES = 20;

export interface Flush extends DeliveryCounts, SpoolState {
  /** Turns that have not ended. */
  running: number;
  /** Why the server refused runs, which were dropped. */
  refusals: string[];
  /** Absent if none was due. */
  upkeep?: Upkeep;
  /** Why runs still wait. */
  problem?: Problem;
  /** Why a turn could not be made a run. */
  fault?: string;
}

/** Makes runs of the spool's events, delivers them, and keeps the skills current. */
export class Sender {
  /** The events that it has looked at. */
  seen = new Set<string>();
  /** The turns that had not ended when it last looked. */
  runningIds = new Set<string>();
  /** What became of the revisions that it sent, by their runs' ids. */
  readonly revised = new Map<string, RevisionResult['status']>();
  private readonly counts: DeliveryCounts = { recorded: 0, revised: 0, duplicate: 0, expired: 0 };
  private readonly result: Pick<Flush, 'running' | 'refusals' | 'upkeep' | 'problem' | 'fault'> = {
    running: 0,
    refusals: [],
  };
  private readonly announced = new Set<string>();
  private readonly dataDir: string;
  private state: SenderState;

  /** `isUrgent`: a person asked, so no pause is kept, and a sync is always due. */
  constructor(
    private readonly session: Session,
    private readonly isUrgent: boolean,
    private readonly options = { syncs: true },
  ) {
    this.dataDir = session.dataDir;
    this.state = readState(this.dataDir);
  }

  /** The spool's folder must exist. */
  async run(): Promise<Flush> {
    const lock = await acquireLock(spoolDir(this.dataDir));
    try {
      this.state = readState(this.dataDir);
      this.save({ triedAt: Date.now() });
      for (let pass = 1; (await this.pass()).settling > 0 && pass < MAX_PASSES; pass++)
        await sleep(SETTLE_POLL_MS);
      return { ...this.counts, ...spoolState(this.dataDir), ...this.result };
    } finally {
      await lock.release();
    }
  }

  private async pass(): Promise<Collected> {
    // `setup` may have run meanwhile, for another person too.
    const device = requireDevice(this.dataDir);
    const collected = await new Collector(this.dataDir, ownerOf(device), device.stepsSince).collect();
    const hasOpened = collected.opened.some((name) => !this.seen.has(name));
    this.seen = collected.seen;
    this.result.running = collected.running.length;
    this.runningIds = new Set(collected.running.map(({ id }) => id));
    this.result.fault = collected.fault;

    const mayTry =
      this.isUrgent ||
      !isPaused(this.state, Date.now()) ||
      (hasOpened && mayEndPause(this.state, Date.now()));
    if (mayTry && !this.result.problem) await this.deliver(device, loadsSoFar(collected.running));
    if (hasOpened || this.needsUpkeep()) await this.keepCurrent(device);
    return collected;
  }

  private needsUpkeep(): boolean {
    if (this.result.upkeep || !this.options.syncs) return false;
    if (this.isUrgent) return true;
    const status = readStatus(this.dataDir);
    if (this.result.problem?.reason === ACCESS_ENDED && !status.ended) return true;
    return isUpkeepDue(this.state, status, Date.now());
  }

  private async keepCurrent(device: DeviceFile): Promise<void> {
    this.save({ upkeepAt: Date.now() });
    this.result.upkeep = await keepCurrent(this.session, device);
  }

  private async deliver(device: DeviceFile, running: Run[]): Promise<void> {
    try {
      const { runs } = await deviceSession(this.session, device).org();
      const delivery = new Delivery(
        new RunQueue(this.dataDir, ownerOf(device)),
        runs,
        device.visibility,
        this.counts,
      );
      const unannounced = running.filter((run) => !this.announced.has(JSON.stringify(run)));
      if (unannounced.length > 0) await delivery.announce(unannounced);
      for (const run of unannounced) this.announced.add(JSON.stringify(run));
      try {
        await delivery.deliver(new RunQueue(this.dataDir, ownerOf(device), 'revisions'));
      } finally {
        for (const { id, status } of delivery.revisions) this.revised.set(id, status);
        this.result.refusals.push(...delivery.refusals);
      }
      if (this.state.failures > 0) this.save({ failures: 0, pauseMs: 0, askedMs: 0, isLimited: false });
    } catch (error) {
      const problem = (this.result.problem = toProblem(error));
      const { failures } = this.state;
      const inHeader = error instanceof ApiError ? error.retryAfterMs : 0;
      const askedMs = Math.min(inHeader || 1000 * Number(problem.retryAfter) || 0, LONGEST_LIMIT_MS);
      const pauseMs = askedMs + backoffMs(BACKOFF, failures, Math.random());
      this.save({
        failures: failures + 1,
        failedAt: Date.now(),
        pauseMs,
        askedMs,
        isLimited: problem.status === 429,
      });
    }
  }

  private save(change: Partial<SenderState>): void {
    this.state = { ...this.state, ...change };
    try {
      writePrivateJson(statePath(this.dataDir), this.state);
    } catch (error) {
      // Delivering frees space, and a recall must arrive on a full disk too.
      if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
    }
  }
}
