import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { ExactVersion, RecalledLines, SkillAddress } from '#libs/shared/contracts';
import { Blobs, EventLog, type Reason } from '#libs/infra/event-store';
import { BatchedReads } from '#libs/infra/platform';
import { Refusal } from '#libs/shared/kernel';
import type { Caller } from '#libs/tenancy/orgs';
import type { Bundle, BundleFile, Manifest } from '#libs/formats/skill-format';
import type { Revision } from '../domain/events.js';
import { currentOf } from '../domain/history.js';
import type { RecallEvent } from '../domain/recall.js';
import { changeOf, repeats, type RecalledChange } from '../domain/recalled-lines.js';
import { SkillHistoryStore } from '../history-store.js';
import { SkillThreads } from '../skill-threads.js';
import { Contents, type Versioned } from '../reading/contents.js';
import { ReadRights } from '../reading/read-access.js';
import type { SkillWrite } from '../skill-writes.js';

const CACHE_BYTES = 32 << 20;
const BYTES_PER_LINE = 60;

/** Bytes, and a skill that has had them. */
type Recall = SkillAddress & { digest: string };

interface Trace {
  recalled: ExactVersion;
  /** Absent if its files were purged. */
  change: RecalledChange<number> | undefined;
}

/** Compares versions with recalled ones, line by line. A recall itself bars only exact bytes. */
@Injectable()
export class RecalledContent {
  private readonly traces = new LRUCache<string, Trace>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ change }) =>
      BYTES_PER_LINE * (10 + (change ? change.all.size + change.dropped.length : 0)),
  });

  /** The uploads of a batch share one look at the log. */
  private readonly recalls = new BatchedReads({
    idOf: (orgId: string) => orgId,
    maxKeys: 1,
    read: async (orgId) => [await this.recallsIn(orgId)],
  });

  constructor(
    private readonly log: EventLog,
    private readonly historyStore: SkillHistoryStore,
    private readonly contents: Contents,
    private readonly blobs: Blobs,
    private readonly threads: SkillThreads,
    private readonly rights: ReadRights,
  ) {}

  /** The recalls in force that these files follow under the write's key, or repeat from anywhere in the org. */
  async concerning(write: SkillWrite, { digest, files }: Bundle): Promise<ExactVersion[]> {
    const history = await write.history();
    const current = currentOf(history)?.revision;
    if (current?.digest === digest) return [];
    const repeated = await this.repeatedBy(
      write.changes.orgId,
      files,
      current && { key: history.key, revision: current },
    );
    const inForce: ExactVersion[] = [];
    for (const recalled of [...history.recalled, ...repeated]) {
      const isListed = inForce.some((other) => other.digest === recalled.digest);
      if (!isListed && (await write.isRecalled(recalled.digest))) inForce.push(recalled);
    }
    return inForce;
  }

  /** What a version that was held after a recall keeps of each recalled one. */
  async linesKept(caller: Caller, reviewed: SkillAddress, revision: Revision): Promise<RecalledLines[]> {
    const { orgId } = caller;
    const concerned = revision.hold?.recalled ?? [];
    if (concerned.length === 0) return [];
    const candidate = await this.contents.files(orgId, { key: reviewed.key, revision });
    const access = await this.rights.of(caller);
    const recalls = await this.recallsIn(orgId);
    const items: RecalledLines[] = [];
    for (const { digest, ...address } of concerned) {
      const files = await this.filesAround(orgId, { digest, ...address });
      const lines = files
        ? await this.threads.run(orgId, 'compareLines', { ...files, candidate })
        : { introduced: null, keptCount: 0, kept: [], stillMissing: [] };
      const blob = recalls.get(digest)?.reason ?? '';
      const reason = (await this.blobs.findJson<Reason>(orgId, blob))?.text ?? '';
      items.push(
        access.tellsOf(address, reviewed)
          ? { digest, recalled: { ...address, reason }, ...lines }
          : { digest, recalled: null, ...lines, stillMissing: [] },
      );
    }
    return items;
  }

  /** Undefined if the version was purged. */
  async descriptionOf(orgId: string, { scope, key, digest }: Recall): Promise<string | undefined> {
    const { versions } = await this.historyStore.load(orgId, { scope, key });
    const blob = versions.find(({ revision }) => revision.digest === digest)?.revision.blobs.manifest ?? '';
    return (await this.blobs.findJson<Manifest>(orgId, blob))?.description;
  }

  /** Those of these versions that repeat the bytes with this digest, which the skill at that address has had. */
  async repeating<Skill extends Versioned>(orgId: string, recall: Recall, skills: Skill[]): Promise<Skill[]> {
    const { change } = await this.traceOf(orgId, recall);
    const found: Skill[] = [];
    for (const skill of skills) {
      const files = change && (await this.filesOf(orgId, skill));
      if (files && repeats(change, await this.hash(orgId, files), undefined)) found.push(skill);
    }
    return found;
  }

  private async repeatedBy(
    orgId: string,
    files: readonly BundleFile[],
    current: Versioned | undefined,
  ): Promise<ExactVersion[]> {
    const recalls = await this.recalls.load(orgId, orgId);
    if (recalls.size === 0) return [];
    const candidate = await this.hash(orgId, files);
    const near: [ExactVersion, RecalledChange<number>][] = [];
    for (const recall of recalls.values()) {
      const { recalled, change } = await this.traceOf(orgId, recall);
      if (change && repeats(change, candidate, undefined)) near.push([recalled, change]);
    }
    const currentFiles = near.length > 0 && current ? await this.filesOf(orgId, current) : undefined;
    const served = currentFiles && (await this.hash(orgId, currentFiles));
    return near.filter(([, change]) => repeats(change, candidate, served)).map(([recalled]) => recalled);
  }

  /** The latest recall of each digest, lifted or not. */
  private async recallsIn(orgId: string): Promise<Map<string, RecallEvent>> {
    const recalls = new Map<string, RecallEvent>();
    const filter = { types: ['DigestRecalled'], upTo: Number.MAX_SAFE_INTEGER };
    for await (const { event } of this.log.matching<RecallEvent>(orgId, filter))
      recalls.set(event.digest, event);
    return recalls;
  }

  private async traceOf(orgId: string, { scope, key, digest }: Recall): Promise<Trace> {
    const id = `${orgId} ${scope} ${key} ${digest}`;
    const known = this.traces.get(id);
    if (known) return known;
    const { versions } = await this.historyStore.load(orgId, { scope, key });
    const version = versions.findLastIndex(({ revision }) => revision.digest === digest) + 1;
    const recalled = { scope, key, version, digest };
    const files = await this.filesAround(orgId, recalled);
    const change =
      files && changeOf(await this.hash(orgId, files.recalled), await this.hash(orgId, files.before));
    this.traces.set(id, { recalled, change });
    return { recalled, change };
  }

  /** The recalled files, and those of the last good version from before they first came. */
  private async filesAround(orgId: string, { scope, key, digest }: ExactVersion) {
    const { versions } = await this.historyStore.load(orgId, { scope, key });
    const first = versions.find(({ revision }) => revision.digest === digest)?.revision;
    const recalled = first && (await this.filesOf(orgId, { key, revision: first }));
    if (!recalled) return undefined;
    const good = versions.slice(0, first.version - 1).findLast(({ status }) => status === 'approved');
    return {
      recalled,
      before: (good && (await this.filesOf(orgId, { key, revision: good.revision }))) ?? [],
    };
  }

  /** Undefined if they were purged. */
  private filesOf(orgId: string, skill: Versioned): Promise<BundleFile[] | undefined> {
    return this.contents.files(orgId, skill).catch((error: unknown) => {
      if (error instanceof Refusal && error.code === 'purged') return undefined;
      throw error;
    });
  }

  private async hash(orgId: string, files: readonly BundleFile[]): Promise<Set<number>> {
    return new Set(await this.threads.run(orgId, 'hashLines', [...files]));
  }
}
