import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Clock, SharedWork } from '#libs/infra/platform';
import type { Caller } from '#libs/tenancy/orgs';
import { fingerprintOf, SkillHistoryStore, type ServedView, type Skill } from '#libs/library/skills';
import { versionsOf } from './marketplace.js';
import { audienceIdOf } from './served-commits.js';

/** How long a client may take from being told of a commit to asking for it. */
const GRACE_MS = 30_000;
const MAX_FETCHES = 20_000;
const VERDICTS_BYTES = 1 << 20;
/** Each needs its history read. */
const MAX_UPDATES = 20;

interface Told {
  view: ServedView;
  at: number;
  /** Agents may share a key. Each advertisement is good for one pack. */
  open: number;
}

const keyOf = (caller: Caller, commit: string) =>
  [caller.orgId, caller.head.epoch, caller.actor, caller.agentId, audienceIdOf(caller), commit].join('/');

/**
 * A fetch is several requests, and git fails if the commit that the first named is refused in a later one. So a fetch
 * that has begun may end with that commit, if nothing has happened since but additions and ordinary updates.
 */
@Injectable()
export class FetchesUnderWay {
  private readonly told = new LRUCache<string, Told>({ max: MAX_FETCHES, ttl: GRACE_MS, ttlAutopurge: true });
  private readonly verdicts = new SharedWork<{ isHarmless: boolean }>({
    maxBytes: VERDICTS_BYTES,
    bytesOf: () => 0,
  });

  constructor(
    private readonly histories: SkillHistoryStore,
    private readonly clock: Clock,
  ) {}

  begin(caller: Caller, commit: string, view: ServedView): void {
    const key = keyOf(caller, commit);
    this.told.set(key, { view, at: this.clock.now().getTime(), open: (this.told.get(key)?.open ?? 0) + 1 });
  }

  end(caller: Caller, commit: string): void {
    const key = keyOf(caller, commit);
    const told = this.told.get(key);
    if (told && --told.open === 0) this.told.delete(key);
  }

  /** The view of a commit that is no longer the current one, if this caller may still be sent it. */
  async viewOf(caller: Caller, commit: string, current: ServedView): Promise<ServedView | undefined> {
    const told = this.told.get(keyOf(caller, commit));
    if (!told || this.clock.now().getTime() - told.at > GRACE_MS) return undefined;
    const { orgId, epoch, position } = caller.head;
    const key = [orgId, epoch, position, fingerprintOf(told.view), fingerprintOf(current)].join('/');
    const { isHarmless } = await this.verdicts.get(key, async () => ({
      isHarmless: await this.isOnlyOutdated(orgId, told.view, current),
    }));
    return isHarmless ? told.view : undefined;
  }

  /** Whether each of its versions is still served, or is still approved and has given way to a newer one. */
  private async isOnlyOutdated(orgId: string, earlier: ServedView, current: ServedView): Promise<boolean> {
    const successors = new Map(versionsOf(current).map((skill) => [skill.key, skill]));
    const updated: Skill[] = [];
    for (const skill of versionsOf(earlier)) {
      const next = successors.get(skill.key);
      if (next?.entry.scope !== skill.entry.scope || next.revision.version < skill.revision.version)
        return false;
      if (next.revision.version > skill.revision.version) updated.push(skill);
    }
    if (updated.length > MAX_UPDATES) return false;
    for (const { entry, revision } of updated) {
      const { versions, removedThrough } = await this.histories.load(orgId, entry);
      const version = versions[revision.version - 1];
      if (version?.status !== 'approved' || version.flagged || revision.version <= removedThrough)
        return false;
      // A rollback has a higher number too, and leaves the version that it gives up approved.
      if (versions.slice(revision.version).some((later) => later.revision.operation === 'rollback'))
        return false;
    }
    return true;
  }
}
