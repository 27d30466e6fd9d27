import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { VersionAddress } from '#libs/shared/contracts';
import { isShared } from '#libs/shared/kernel';
import type { Head } from '#libs/infra/event-store';
import { Clock, KeyedMutex, timeSlices } from '#libs/infra/platform';
import type { Taught } from './domain/boost.js';
import { requestOf } from './domain/request.js';
import { LessonStore } from './lesson-store.js';
import { meaningIn } from './meanings.js';

const MAX_LESSONS = 40_000;
/** A cache only grows, so it is read anew after this long, or once it has gained so many. */
const MAX_AGE_MS = 10 * 60_000;
const MAX_GROWTH = 5000;

export interface KnownLesson extends Taught, VersionAddress {
  place: number;
  project: string | null;
  finishedAt: Date;
}

interface Kept {
  epoch: Head['epoch'];
  readAt: number;
  firstPlace: number;
  lastPlace: number;
  lessons: readonly KnownLesson[];
}

/** Each org's lessons, ready to be matched. It has all that are placed, and some that have since been taken back. */
@Injectable()
export class LessonCache {
  private readonly mutex = new KeyedMutex();
  private readonly orgs = new LRUCache<string, Kept>({
    maxSize: MAX_LESSONS,
    sizeCalculation: ({ lessons }) => lessons.length + 1,
    // Erased text does not linger in the memory of an org that no longer searches.
    ttl: MAX_AGE_MS,
    ttlAutopurge: true,
  });

  constructor(
    private readonly store: LessonStore,
    private readonly clock: Clock,
  ) {}

  async of({ orgId, epoch }: Head, keptAfter: Date): Promise<readonly KnownLesson[]> {
    const lastPlace = await this.store.lastPlace(orgId);
    if (lastPlace === 0) return [];
    return this.mutex.take(orgId, async () => {
      const [kept, now] = [this.orgs.get(orgId), +this.clock.now()];
      const isUsable =
        kept?.epoch === epoch && now - kept.readAt < MAX_AGE_MS && lastPlace - kept.firstPlace < MAX_GROWTH;
      if (isUsable && kept.lastPlace >= lastPlace) return kept.lessons;
      const from: Kept = isUsable
        ? kept
        : { epoch, readAt: now, firstPlace: lastPlace, lastPlace: 0, lessons: [] };
      const lessons = [...from.lessons];
      const giveWay = timeSlices();
      for (const row of await this.store.after(orgId, from.lastPlace, keptAfter)) {
        const { place, scope, key, version, owner: holder, project } = row;
        if (place > lastPlace) continue;
        lessons.push({
          place,
          scope,
          key,
          version,
          holder,
          project,
          subject: row.subject ?? holder,
          request: requestOf(row.text, meaningIn(row)),
          // A search stays private though its run is shared.
          isShared: isShared(row.provenance) && !row.search_id,
          finishedAt: row.finished_at,
        });
        await giveWay();
      }
      this.orgs.set(orgId, { ...from, lastPlace, lessons });
      return lessons;
    });
  }
}
