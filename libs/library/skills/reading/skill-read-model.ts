import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import {
  Blobs,
  Catalog,
  CatalogCache,
  Heads,
  type Head,
  type Reason,
  type Snapshot,
} from '#libs/infra/event-store';
import { can, isOrgOwner, OrgSettings, ownActors, subjectOf, type Caller } from '#libs/tenancy/orgs';
import { keyHolder } from '#libs/shared/kernel';
import { Clock } from '#libs/infra/platform';
import { readManifest, toLibraryKey, type Manifest } from '#libs/formats/skill-format';
import { skillAggregate } from '../aggregates.js';
import type { SkillEntry } from '../domain/entry.js';
import type { Revision } from '../domain/events.js';
import type { AudienceSnapshot } from './audience-snapshot.js';
import type { Audience } from './audiences.js';
import { EntryIndex } from './entry-index.js';
import { SkillSnapshot, type Described, type DescribedEntry, type SnapshotReader } from './skill-snapshot.js';
import { withOwnNames } from '../domain/own-names.js';

const CACHE_BYTES = 256 << 20;
const INDEXES_KEPT = 10_000;
/** A list of the past is read page by page, and each page needs all of its entries. */
const PAST_ENTRIES_KEPT = 25_000;
const PAST_KEPT_MS = 60_000;

/** Stands in for the manifest of a purged version. */
const ERASED_MANIFEST = readManifest({
  frontmatter: {},
  body: '',
  bodyLine: 1,
  advice: [],
  strictYaml: true,
});

const revisionsOf = ({ current, held, withdrawn, fixed = [], rollout }: SkillEntry) =>
  [current, held, withdrawn, rollout?.stable.revision, ...fixed.map(({ revision }) => revision)].filter(
    (revision) => !!revision,
  );

const lastChangeAt = ({ sections }: Head) => sections[skillAggregate.section];

export type Recipient = Pick<
  Caller,
  'head' | 'view' | 'actor' | 'key' | 'agentId' | 'person' | 'namedPerson' | 'deviceId'
>;

/** Of a labels' blob, the part that selectors read. */
interface LabelText {
  said?: { tags?: string[] | null };
}

/** Who asks for one team's view gets what that team gets, and no restricted skill that only they may read. */
export const audienceOf = (
  caller: Pick<Caller, 'view' | 'key'>,
  assigned?: Audience['assigned'],
): Audience => ({
  teams: caller.view.teams,
  project: caller.view.project,
  readsAll: isOrgOwner(caller) && !caller.view.team,
  assigned,
});

export const assignedOf = (caller: Recipient): Audience['assigned'] => ({ subject: subjectOf(caller) });

/** Whether someone who manages skills asks as an agent would, and so is to be served their arm. */
export const actsAsAgent = ({ key, agentId, namedPerson, deviceId }: Recipient): boolean =>
  !!(namedPerson ?? deviceId) || (!!key && agentId !== keyHolder(key.id));

/** Gives an org's snapshot: the present one from memory, an earlier one from the catalog's ranges. */
@Injectable()
export class SkillReadModel {
  private readonly cache = new CatalogCache(this.catalog, skillAggregate, {
    maxBytes: CACHE_BYTES,
    hydrate: (orgId, entries) => this.describeEntries(orgId, entries),
  });
  private readonly snapshots = new WeakMap<Snapshot<DescribedEntry>, SkillSnapshot>();
  /** By org. Weak, so that an index goes when the cache lets go of the org's last snapshot. */
  private readonly indexes = new LRUCache<string, WeakRef<EntryIndex>>({ max: INDEXES_KEPT });
  private readonly pasts = new LRUCache<string, DescribedEntry[]>({
    maxSize: PAST_ENTRIES_KEPT,
    sizeCalculation: ({ length }) => Math.min(length + 1, PAST_ENTRIES_KEPT),
    ttl: PAST_KEPT_MS,
    ttlAutopurge: true,
  });

  constructor(
    private readonly catalog: Catalog,
    private readonly heads: Heads,
    private readonly blobs: Blobs,
    private readonly settings: OrgSettings,
    private readonly clock: Clock,
  ) {}

  async snapshot(head: Head): Promise<SkillSnapshot> {
    const entries = await this.cache.at(head);
    const now = this.clock.now().getTime();
    const known = this.snapshots.get(entries);
    if (known && now < known.nextExpiry) return known;
    const index = this.indexes.get(head.orgId)?.deref() ?? new EntryIndex();
    this.indexes.set(head.orgId, new WeakRef(index));
    const snapshot = new SkillSnapshot(entries.values(), now, index);
    this.snapshots.set(entries, snapshot);
    return snapshot;
  }

  /** What this caller can be served: its arms and fixed versions, the held ones that its agent wrote, and nothing hidden. */
  async snapshotFor(caller: Recipient, known?: SkillSnapshot): Promise<AudienceSnapshot> {
    const { head } = caller;
    const snapshot = known ?? (await this.snapshot(head));
    const audience = audienceOf(caller, assignedOf(caller));
    const writers = ownActors(caller);
    if (snapshot.hasWritesOf(writers) && !(await this.settings.read(head)).policy.requireApproval)
      audience.writers = writers;
    return snapshot.seenBy(audience);
  }

  /** For the routes that also manage skills. Who may read history sees a held version as held, even their own. */
  async libraryFor(caller: Caller, known?: SkillSnapshot): Promise<AudienceSnapshot> {
    if (!can(caller, 'history.read')) return this.snapshotFor(caller, known);
    const assigned = actsAsAgent(caller) ? assignedOf(caller) : undefined;
    return (known ?? (await this.snapshot(caller.head))).seenBy(audienceOf(caller, assigned));
  }

  /** The org's skills as they are, less those that are restricted to others. */
  async readableBy(caller: Pick<Caller, 'head' | 'key'>): Promise<SnapshotReader> {
    const memberOf = caller.key?.teams?.map(({ team }) => team) ?? [];
    const snapshot = await this.snapshot(caller.head);
    return snapshot.seenBy({ teams: [], project: null, readsAll: isOrgOwner(caller), memberOf });
  }

  /** Unlike `snapshot`, it holds no write that came after `head`. */
  async snapshotExactlyAt(head: Head): Promise<SkillSnapshot> {
    const snapshot = await this.snapshot(head);
    const isUnchanged = lastChangeAt(await this.heads.latest(head)) === lastChangeAt(head);
    return isUnchanged ? snapshot : this.snapshotAsOf(head, head.position, this.clock.now().getTime());
  }

  /** With `now`, less the skills that had expired by then. */
  async snapshotAsOf(head: Head, position: number, now?: number): Promise<SkillSnapshot> {
    const { orgId, epoch } = head;
    // A purge takes text out of the past too, so any change to a skill ends what is kept.
    const id = [orgId, epoch, lastChangeAt(head), Math.min(position, lastChangeAt(head))].join();
    let entries = this.pasts.get(id);
    if (!entries) {
      const rows = await this.catalog.asOf(orgId, skillAggregate, position);
      entries = await this.describeEntries(
        orgId,
        rows.map(({ entry }) => entry),
      );
      this.pasts.set(id, entries);
    }
    return new SkillSnapshot(entries, now);
  }

  /** Fetches the text of these revisions in one go, and gives the function that joins it to each. */
  async describer(orgId: string, revisions: Revision[]): Promise<(revision: Revision) => Described> {
    const texts = await this.blobs.readJson<unknown>(
      orgId,
      revisions.flatMap(({ blobs }) => [blobs.manifest, blobs.source, blobs.location ?? blobs.source]),
    );
    return (revision) => {
      const manifest = (texts.get(revision.blobs.manifest) as Manifest | undefined) ?? ERASED_MANIFEST;
      const source = (texts.get(revision.blobs.source) as string | undefined) ?? '';
      const location = texts.get(revision.blobs.location ?? '') as string | undefined;
      return { source, location, ...revision, ...withOwnNames(manifest, source) };
    };
  }

  private async describeEntries(orgId: string, entries: SkillEntry[]): Promise<DescribedEntry[]> {
    const describe = await this.describer(orgId, entries.flatMap(revisionsOf));
    const refusals = await this.blobs.readJson<Reason>(
      orgId,
      entries.flatMap(({ refusal }) => refusal ?? []),
    );
    const labels = await this.blobs.readJson<LabelText>(
      orgId,
      entries.flatMap((entry) => entry.labels?.text ?? []),
    );
    // Here and in `describer`, the spread is not first. Node 20 gives each object that starts with one and adds
    // fields a hidden class of its own, which makes every loop over the library several times slower.
    return entries.map((entry) => ({
      name: toLibraryKey(entry.key),
      ...entry,
      current: entry.current && describe(entry.current),
      held: entry.held && describe(entry.held),
      withdrawn: entry.withdrawn && describe(entry.withdrawn),
      fixed: entry.fixed?.map((fixed) => ({ ...fixed, revision: describe(fixed.revision) })),
      rollout: entry.rollout && {
        ...entry.rollout,
        stable: { ...entry.rollout.stable, revision: describe(entry.rollout.stable.revision) },
      },
      tags: labels.get(entry.labels?.text ?? '')?.said?.tags ?? undefined,
      refusalText: entry.refusal && (refusals.get(entry.refusal)?.text ?? null),
    }));
  }
}
