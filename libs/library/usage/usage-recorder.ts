import { randomUUID } from 'node:crypto';
import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Channel, ExactVersion } from '#libs/shared/contracts';
import { getOrInsert, Refusal, sha256 } from '#libs/shared/kernel';
import type { Caller } from '#libs/tenancy/orgs';
import { Clock, isOutage, Log, OrgUnavailable, repeat, within, type Repeating } from '#libs/infra/platform';
import { UseBuffer } from './use-buffer.js';
import { HEARTBEAT_MS, Heartbeats } from './heartbeats.js';
import { UseStore } from './use-store.js';
import { isSet, type Use, type UseKind, type UseSet } from './use.js';

const FLUSH_PAUSE_MS = 250;
/** How long a response waits for its record. After that the record follows it. */
const PATIENCE_MS = 5000;
const MAX_WAITING_PER_ORG = 200_000;
/** A read of this many versions is recorded as one set. */
const MIN_SET_SIZE = 8;
const MAX_CACHED_SET_MEMBERS = 200_000;
const MAX_CACHED_IDENTITIES = 100_000;

const nameOf = ({ scope, key, version }: ExactVersion) => `${scope} ${key} ${version}`;

/**
 * Records loads and downloads. A load, or an agent's first download of a version, is stored before it is served,
 * so every node knows of it at once, and a crash cannot lose it. Repeated downloads are stored later, in batches.
 */
@Injectable()
export class UsageRecorder implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly buffers = new Map<string, UseBuffer>();
  private readonly storedDownloads = new LRUCache<string, true>({ max: MAX_CACHED_IDENTITIES });
  /** Uses of one set that wait share one copy of it. */
  private readonly sets = new LRUCache<string, UseSet>({
    maxSize: MAX_CACHED_SET_MEMBERS,
    sizeCalculation: ({ versions }) => versions.length,
  });
  /** Everyone who downloads one view brings the same list, which is hashed once. */
  private readonly setsOfLists = new WeakMap<readonly ExactVersion[], UseSet>();
  private loops: Repeating[] = [];

  constructor(
    private readonly store: UseStore,
    private readonly heartbeats: Heartbeats,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  /** Await it before responding. It refuses only when it has no room left to remember the use. */
  async record(
    { orgId, head, actor, agentId }: Caller,
    kind: UseKind,
    channel: Channel,
    versions: readonly ExactVersion[],
  ): Promise<void> {
    const buffer = getOrInsert(
      this.buffers,
      orgId,
      () => new UseBuffer((uses) => this.storeBatch(orgId, uses)),
    );
    const [at, { position, epoch }] = [this.clock.now(), head];
    let mustWait = false;
    for (const of of versions.length < MIN_SET_SIZE ? versions : [this.setOf(versions)]) {
      const what = isSet(of) ? of.digest : nameOf(of);
      const identity = `${orgId} ${epoch} ${kind} ${channel} ${what} ${agentId} ${actor}`;
      mustWait ||= !this.storedDownloads.has(identity);
      if (buffer.repeat(identity, position, at)) continue;
      if (buffer.size >= MAX_WAITING_PER_ORG) {
        throw new Refusal(
          'unavailable',
          'The database has not been storing who gets which skill, so no more are handed out. Retry shortly.',
        );
      }
      const counted = { count: 1, firstAt: at, lastAt: at };
      buffer.add({ id: randomUUID(), identity, of, kind, channel, agentId, actor, position, ...counted });
    }
    // Reads go on while the database refuses writes, or is overdue with one.
    if (mustWait && !this.behindSince(orgId)) await within(PATIENCE_MS, this.flush(orgId));
  }

  /** Stores all that this process has counted for the org. It never fails: what it cannot store is kept. */
  async flush(orgId: string): Promise<void> {
    const buffer = this.buffers.get(orgId);
    if (!buffer) return;
    try {
      await buffer.flush();
      buffer.failure = undefined;
      if (buffer.size > 0) return;
    } catch (error) {
      const isDeleted = error instanceof OrgUnavailable && error.code === 'not_found';
      if (!isDeleted) {
        this.noteFailure(orgId, buffer, error);
        return;
      }
    }
    if (this.buffers.get(orgId) === buffer) this.buffers.delete(orgId);
  }

  /** The time of the org's oldest use that this process has failed to store. */
  behindSince(orgId: string): Date | undefined {
    const buffer = this.buffers.get(orgId);
    const oldestAt = buffer?.oldestAt;
    const isOverdue = !!oldestAt && this.clock.now().getTime() - oldestAt.getTime() >= PATIENCE_MS;
    return buffer?.failure || isOverdue ? oldestAt : undefined;
  }

  /** The first heartbeat comes before the first request, so no process serves unseen. */
  async onApplicationBootstrap(): Promise<void> {
    await this.beat();
    this.loops = [
      repeat('Storing loads and downloads', FLUSH_PAUSE_MS, this.log, () => this.flushAll(FLUSH_PAUSE_MS)),
      repeat("The usage recorder's heartbeat", HEARTBEAT_MS, this.log, () => this.beat()),
    ];
  }

  /** Runs after the last request has been served. */
  async onApplicationShutdown(): Promise<void> {
    await Promise.all(this.loops.map((loop) => loop.stop()));
    await this.flushAll();
    if (this.buffers.size === 0) return this.heartbeats.end().catch(ignoreOutage);
    this.log.warn('Uses were lost, and exposure will say so', 'they could not be stored before the stop');
    await this.beat();
  }

  private async beat(): Promise<void> {
    const behind = [...this.buffers.keys()].map((orgId) => [orgId, this.behindSince(orgId)] as const);
    await this.heartbeats.beat(Object.fromEntries(behind)).catch(ignoreOutage);
  }

  /** It waits for no org longer than `limitMs`, so one whose write hangs does not hold back the rest. */
  private async flushAll(limitMs?: number): Promise<void> {
    for (const orgId of [...this.buffers.keys()]) {
      const flushed = this.flush(orgId);
      await (limitMs ? within(limitMs, flushed) : flushed);
      if (isOutage(this.buffers.get(orgId)?.failure)) return;
    }
  }

  private noteFailure(orgId: string, buffer: UseBuffer, error: unknown): void {
    if (!buffer.failure && !isOutage(error) && !(error instanceof OrgUnavailable))
      this.log.error('Uses could not be stored, and are kept until they can', error, { orgId });
    buffer.failure = error;
  }

  private async storeBatch(orgId: string, uses: Use[]): Promise<void> {
    await this.store.add(orgId, uses);
    for (const { identity, kind } of uses) if (kind === 'download') this.storedDownloads.set(identity, true);
  }

  private setOf(versions: readonly ExactVersion[]): UseSet {
    return getOrInsert(this.setsOfLists, versions, () => {
      const lines = versions.map((version) => `${nameOf(version)} ${version.digest}`);
      const digest = sha256(lines.sort().join('\n'));
      return getOrInsert(this.sets, digest, () => ({ digest, versions }));
    });
  }
}

/** A heartbeat that is missed speaks for itself. */
function ignoreOutage(error: unknown): void {
  if (!isOutage(error)) throw error;
}
