import { randomUUID } from 'node:crypto';
import type { OnApplicationShutdown } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { labelOf } from '#libs/formats/audit';
import { getOrInsert, HOUR_MS, storable } from '#libs/shared/kernel';
import { Clock, Extends, KeyedMutex, Log, OrgUnavailable, Redactor } from '#libs/infra/platform';
import { OrgSettings, subjectOf, type Caller } from '#libs/tenancy/orgs';
import { SearchObservers, type SearchObserver } from '#libs/library/skills';
import { ownerOf } from '#libs/learning/runs';
import { hasTopic, REQUEST_CHARACTERS, requestOf } from './domain/request.js';
import { SearchStore } from './search-store.js';
import type { SearchRow } from './tables.js';

const PER_HOLDER_IN_A_MINUTE = 120;
const MAX_WAITING_PER_ORG = 1000;
/** Beyond the cut, since half a secret has no shape that the redactor knows. */
const CHECKED_CHARACTERS = 8 * REQUEST_CHARACTERS;

/** Keeps searches, in writes that no response waits for. One that cannot be stored is dropped. */
@Extends(SearchObservers)
export class SearchRecorder implements SearchObserver, OnApplicationShutdown {
  private readonly waiting = new Map<string, SearchRow[]>();
  private readonly writes = new Set<Promise<void>>();
  private readonly mutex = new KeyedMutex();
  private readonly counts = new LRUCache<string, { count: number }>({ max: 20_000 });
  private serial = 0;

  constructor(
    private readonly store: SearchStore,
    private readonly settings: OrgSettings,
    private readonly redactor: Redactor,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  async observe(caller: Caller, text: string, inVain: boolean): Promise<void> {
    const { orgId, actor, agentId, view } = caller;
    const [holder, subject, now] = [ownerOf(caller), subjectOf(caller), this.clock.now()];
    if (!subject || !(await this.settings.features(caller)).isOn('session_search')) return;
    const minute = `${orgId} ${holder} ${Math.floor(+now / 60_000)}`;
    if (++getOrInsert(this.counts, minute, () => ({ count: 0 })).count > PER_HOLDER_IN_A_MINUTE) return;
    const query = storable(text.slice(0, REQUEST_CHARACTERS).toWellFormed()).trim();
    if (!hasTopic(requestOf(query))) return;
    if (await this.redactor.holdsSecret(orgId, text.slice(0, CHECKED_CHARACTERS))) return;

    const rows = getOrInsert(this.waiting, orgId, () => []);
    if (rows.length >= MAX_WAITING_PER_ORG) return;
    rows.push({
      org_id: orgId,
      id: `${now.toISOString()} ${String(this.serial++).padStart(12, '0')} ${randomUUID().slice(0, 8)}`,
      asked_at: now,
      holder,
      subject: labelOf(subject),
      actor,
      agent_id: agentId,
      project: view.project,
      profile: view.profile,
      query,
      in_vain: inVain,
      model: null,
      vector: null,
    });
    if (rows.length === 1) void this.flush(orgId);
  }

  /** Resolves once all that this process has been told of the org is stored. It never fails. */
  flush(orgId: string): Promise<void> {
    const write: Promise<void> = this.mutex
      .take(orgId, async () => {
        const rows = this.waiting.get(orgId);
        this.waiting.delete(orgId);
        if (rows) await this.store.add(orgId, rows, new Date(+this.clock.now() + HOUR_MS));
      })
      .catch((error: unknown) => {
        if (!(error instanceof OrgUnavailable)) this.log.warn('Searches were not recorded', error, { orgId });
      })
      .finally(() => this.writes.delete(write));
    this.writes.add(write);
    return write;
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all(this.writes);
  }
}
