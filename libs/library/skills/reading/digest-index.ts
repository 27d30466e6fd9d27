import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { VersionAddress } from '#libs/shared/contracts';
import { EventLog, type Head, type RecordedEvent } from '#libs/infra/event-store';
import { getOrInsert } from '#libs/shared/kernel';
import { servedEarlyTo } from '../domain/hold.js';
import type { RecallEvent } from '../domain/recall.js';
import { revisionsIn, VERSIONED, type Versioned } from '../domain/version-events.js';

const MAX_CACHED_DIGESTS = 300_000;
const TYPES = [...VERSIONED, 'DigestRecalled', 'RecallLifted'];

/** Files that some version of a skill or a plugin has had. */
export interface KnownFiles {
  digest: string;
  /** The position at which the org first had them. It is a shorter name than the digest, and as lasting. */
  number: number;
  firstAt: string;
  /** Oldest first, under every key and in every scope, restricted ones too. */
  versions: (VersionAddress & { wasServed: boolean })[];
  /** The recall that bars them now. */
  recall: { position: number; at: string } | null;
  wasEverRecalled: boolean;
}

export interface Digests {
  byDigest: ReadonlyMap<string, KnownFiles>;
  byNumber: ReadonlyMap<number, KnownFiles>;
  /** The position of the last version, recall or lifted recall. */
  changedAt: number;
}

class OrgDigests implements Digests {
  readonly byDigest = new Map<string, KnownFiles>();
  readonly byNumber = new Map<number, KnownFiles>();
  position = 0;
  changedAt = 0;

  constructor(readonly epoch: number) {}

  apply({ event, position, at }: RecordedEvent<Versioned | RecallEvent>): void {
    this.position = this.changedAt = position;
    if (event.type === 'SkillHeld' || event.type === 'SkillInstalled' || event.type === 'SkillRenamed') {
      this.addVersions(event, position, at);
      return;
    }
    const files = this.byDigest.get(event.digest);
    if (!files) return;
    files.recall = event.type === 'DigestRecalled' ? { position, at } : null;
    files.wasEverRecalled = true;
  }

  /** A rename brings several versions at one position, but none with new files. */
  private addVersions(event: Versioned, number: number, firstAt: string): void {
    const { scope, key } = event;
    for (const revision of revisionsIn(event)) {
      const { digest, version } = revision;
      const files = getOrInsert(this.byDigest, digest, () => {
        const added = { digest, number, firstAt, versions: [], recall: null, wasEverRecalled: false };
        this.byNumber.set(number, added);
        return added;
      });
      const wasServed = event.type !== 'SkillHeld' || !!servedEarlyTo(revision);
      const known = files.versions.find(
        (each) => each.version === version && each.key === key && each.scope === scope,
      );
      if (known) known.wasServed ||= wasServed;
      else files.versions.push({ scope, key, version, wasServed });
    }
  }
}

/** Finds versions by their digest, which is all that a copy on a disk shows. Callers decide who may see them. */
@Injectable()
export class DigestIndex {
  private readonly cache = new LRUCache<string, { digests: OrgDigests }>({
    maxSize: MAX_CACHED_DIGESTS,
    sizeCalculation: ({ digests }) => Math.min(digests.byDigest.size + 1, MAX_CACHED_DIGESTS),
  });
  private readonly refreshing = new Map<string, Promise<OrgDigests>>();

  constructor(private readonly log: EventLog) {}

  /** It holds at least every write up to `head`, and grows in place. */
  async at(head: Head): Promise<Digests> {
    const { orgId } = head;
    let digests = this.cache.get(orgId)?.digests;
    // A refresh that is under way may have begun before this head was read.
    while (!digests || isOlder(digests, head)) {
      digests = await getOrInsert(this.refreshing, orgId, () =>
        this.refresh(head).finally(() => this.refreshing.delete(orgId)),
      );
    }
    return digests;
  }

  private async refresh({ orgId, epoch, position }: Head): Promise<OrgDigests> {
    const known = this.cache.get(orgId)?.digests;
    const digests = known?.epoch === epoch ? known : new OrgDigests(epoch);
    const filter = { types: TYPES, after: digests.position, upTo: position };
    for await (const recorded of this.log.matching<Versioned | RecallEvent>(orgId, filter))
      digests.apply(recorded);
    digests.position = position;
    // A new wrapper, as the cache weighs a value only once.
    this.cache.set(orgId, { digests });
    return digests;
  }
}

const isOlder = ({ epoch, position }: OrgDigests, head: Head): boolean =>
  epoch === head.epoch ? position < head.position : epoch < head.epoch;
