import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { isOutage, KeyedMutex, Log, OrgCache, within } from '#libs/infra/platform';
import { getOrInsert, HOUR_MS } from '#libs/shared/kernel';
import { originOf, type Caller } from '#libs/tenancy/orgs';
import { audienceOf } from '#libs/library/skills';
import { indexOf } from './commit-index.js';
import { CommitStore, type StoredCommit } from './commit-store.js';
import { contentChunks } from './content-chunks.js';
import type { Repository } from './marketplace.js';
import { joined } from './pack-entries.js';

const PAGE_BITS = 12;
const PAGES_BYTES = 32 << 20;
const MAX_NOTED = 50_000;
const MAX_COMMITS = 500;
const LOOKUP_KEPT_MS = 60_000;
/** A clone has one or two commits of the server's: that of its branch, and that of its last fetch. */
const MAX_COMMON = 3;
/** How long a fetch waits for its commit to be stored. */
const PATIENCE_MS = 2000;

const digestOf = (content: Buffer | string) => hash('sha256', content, 'base64url').slice(0, 22);

/** The same for callers with the same scopes, teams and right to restricted skills, whatever their arms. */
export const audienceIdOf = (caller: Caller): string =>
  digestOf(JSON.stringify([caller.view.scopes, audienceOf(caller)]));

/** A member may change teams, and keeps what they were served before. A key cannot. */
const readersOf = (caller: Caller) => [
  audienceIdOf(caller),
  ...(caller.person ? [digestOf(caller.person)] : []),
];

/**
 * Remembers which objects each served commit had, so that any node can send a client only what it lacks. To anyone
 * but those it was served to, a commit is unknown. All of this is a cache: without it, the whole pack is sent.
 */
@Injectable()
export class ServedCommits {
  private readonly pages = new OrgCache<Buffer>({ maxBytes: PAGES_BYTES, bytesOf: ({ length }) => length });
  private readonly paged = new LRUCache<string, StoredCommit>({ max: MAX_COMMITS });
  private readonly noted = new LRUCache<string, Promise<void>>({ max: MAX_NOTED, ttl: HOUR_MS });
  /** The readers of a commit who come while it is being written share the next statement. */
  private readonly waiting = new Map<string, { readers: Set<string>; stored: Promise<void> }>();
  private readonly writers = new KeyedMutex();
  private readonly lookups = new LRUCache<string, Promise<StoredCommit[]>>({
    max: MAX_COMMITS,
    ttl: LOOKUP_KEPT_MS,
  });

  constructor(
    private readonly store: CommitStore,
    private readonly log: Log,
  ) {}

  /** It never fails. */
  async note(caller: Caller, commit: string, repository: () => Promise<Repository>): Promise<void> {
    const { orgId, epoch } = caller.head;
    const writes = readersOf(caller).map((reader) => {
      const key = `${orgId}/${epoch}/${commit}/${reader}`;
      return getOrInsert(this.noted, key, () =>
        this.addReader(orgId, commit, repository, reader).catch((error: unknown) => {
          this.noted.delete(key);
          this.warn(caller, error);
        }),
      );
    });
    await within(PATIENCE_MS, Promise.all(writes));
  }

  /** Those of the client's commits that it, or its audience, was served. */
  async among(caller: Caller, haves: string[]): Promise<StoredCommit[]> {
    if (haves.length === 0) return [];
    const { orgId } = caller;
    const asked = digestOf(haves.toSorted().join());
    for (const reader of readersOf(caller)) {
      const key = `${orgId}/${reader}/${asked}`;
      let commits: StoredCommit[] = [];
      try {
        commits = await getOrInsert(this.lookups, key, () =>
          this.store.find(orgId, haves, reader, MAX_COMMON),
        );
        if (commits.length > 0) return commits;
      } finally {
        // Another node may serve the commit at any moment.
        if (commits.length === 0) this.lookups.delete(key);
      }
    }
    return [];
  }

  /** One of which a page has expired or been altered is left out. */
  async indexesOf(orgId: string, commits: StoredCommit[]): Promise<Buffer[]> {
    const wanted = new Set(commits.flatMap(({ pages }) => pages));
    const pages = new Map([...wanted].map((digest) => [digest, this.pages.get(`${orgId}/${digest}`)]));
    const missing = [...wanted].filter((digest) => !pages.get(digest));
    for (const page of missing.length > 0 ? await this.store.readPages(orgId, missing) : []) {
      const digest = digestOf(page);
      pages.set(digest, page);
      this.pages.set(`${orgId}/${digest}`, joined([page]));
    }
    return commits.flatMap((commit) => {
      const own = commit.pages.map((digest) => pages.get(digest));
      return own.every((page) => !!page) ? [Buffer.concat(own)] : [];
    });
  }

  private addReader(
    orgId: string,
    commit: string,
    repository: () => Promise<Repository>,
    reader: string,
  ): Promise<void> {
    const key = `${orgId}/${commit}`;
    const batch = getOrInsert(this.waiting, key, () => {
      const readers = new Set<string>();
      // One at a time for each org, so that a storm's 60 views take one connection.
      const stored = Promise.resolve().then(() =>
        this.writers.take(orgId, () => {
          this.waiting.delete(key);
          return this.write(orgId, commit, repository, [...readers]);
        }),
      );
      return { readers, stored };
    });
    batch.readers.add(reader);
    return batch.stored;
  }

  /** Pages that this node has seen are most likely stored, so they are sent only if the database asks. */
  private async write(
    orgId: string,
    id: string,
    repository: () => Promise<Repository>,
    readers: string[],
  ): Promise<void> {
    const known = this.paged.get(`${orgId}/${id}`);
    if (known && (await this.store.store(orgId, known, readers, [])).length === 0) return;

    const pages = contentChunks(indexOf(await repository()), PAGE_BITS).map((page): [string, Buffer] => [
      digestOf(page),
      page,
    ]);
    const commit = { id, pages: pages.map(([digest]) => digest) };
    const unseen = pages.filter(([digest]) => !this.pages.get(`${orgId}/${digest}`));
    for (const [digest, page] of unseen) this.pages.set(`${orgId}/${digest}`, joined([page]));
    const missing = new Set(await this.store.store(orgId, commit, readers, unseen));
    const asked = pages.filter(([digest]) => missing.has(digest));
    if (asked.length > 0) await this.store.store(orgId, commit, readers, asked);
    this.paged.set(`${orgId}/${id}`, commit);
  }

  private warn(caller: Caller, error: unknown): void {
    if (!isOutage(error))
      this.log.warn(
        'A commit was not stored, so the fetch after it gets the whole pack',
        error,
        originOf(caller),
      );
  }
}
