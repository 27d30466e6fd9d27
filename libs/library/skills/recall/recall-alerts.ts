import { Injectable } from '@nestjs/common';
import type { AlertDismissal, Dismissal, RecallAlert, VersionAddress } from '#libs/shared/contracts';
import { Catalog, CatalogCache, EventStore } from '#libs/infra/event-store';
import { Clock } from '#libs/infra/platform';
import { byText } from '#libs/shared/kernel';
import { can, Devices, isVisibleTo, Keys, type Caller } from '#libs/tenancy/orgs';
import { recallAlertAggregate } from '../aggregates.js';
import { credibleTime, type LateUse } from '../domain/recall-alert.js';
import { noSuchSkill, versionOf } from '../domain/refusals.js';
import { DigestIndex } from '../reading/digest-index.js';
import { ReadRights } from '../reading/read-access.js';
import { keepReason, receiptOf } from '../skill-commands.js';
import { SkillWrites } from '../skill-writes.js';

/** An agent had these files before it, by its reporter's word. */
export interface UseOfFiles {
  digest: string;
  /** Epoch milliseconds. */
  at: number;
  /** The version that they are in the reporter's view, if any. */
  version?: VersionAddress | undefined;
}

/** Alerts for the use of a version after its recall. */
@Injectable()
export class RecallAlerts {
  private readonly cache = new CatalogCache(this.catalog, recallAlertAggregate, {
    hydrate: (_orgId, entries) => entries,
  });

  constructor(
    private readonly catalog: Catalog,
    private readonly store: EventStore,
    private readonly writes: SkillWrites,
    private readonly digests: DigestIndex,
    private readonly rights: ReadRights,
    private readonly devices: Devices,
    private readonly keys: Keys,
    private readonly clock: Clock,
  ) {}

  /** Gives the function that tells whether one of the caller's uses came after a recall. */
  async judgeFor({ head, actor, deviceId }: Caller): Promise<(use: UseOfFiles) => LateUse | undefined> {
    const { byDigest } = await this.digests.at(head);
    const now = this.clock.now().getTime();
    return ({ digest, at, version: seenAs }) => {
      const files = byDigest.get(digest);
      const address = seenAs ?? files?.versions.at(-1);
      if (!files?.recall || !address) return undefined;
      const usedAt = credibleTime(at, Date.parse(files.firstAt), now);
      if (usedAt < Date.parse(files.recall.at)) return undefined;
      const { scope, key, version } = address;
      const who = { personId: actor, deviceId: deviceId ?? null };
      const when = { recall: files.recall.position, usedAt: new Date(usedAt).toISOString() };
      return { scope, key, version, digest, ...who, ...when };
    };
  }

  /** Safe to repeat. No quota holds an alert back. */
  async raise({ orgId, actor }: Caller, uses: readonly LateUse[]): Promise<void> {
    if (uses.length === 0) return;
    await this.store.execute({ orgId, actor }, 'recall alerts', async (changes) => {
      for (const use of uses.toSorted(byText(({ usedAt }) => usedAt)))
        await changes.decide(recallAlertAggregate, use.digest, { type: 'raise', ...use });
    });
  }

  /** Those of the skills whose history the caller may read, oldest first. */
  async open(caller: Caller): Promise<RecallAlert[]> {
    const { head } = caller;
    const stored = await this.cache.at(head);
    if (stored.size === 0) return [];
    const [{ byDigest }, access, devices, actorOf] = await Promise.all([
      this.digests.at(head),
      this.rights.of(caller),
      this.devices.stored(head),
      this.keys.actorsAt(head),
    ]);
    const alerts = [...stored.values()].flatMap(({ latest, users, raisedAt }): RecallAlert[] => {
      const { digest, personId, deviceId, usedAt } = latest;
      const { recall, versions = [] } = byDigest.get(digest) ?? {};
      const shown = [latest, ...versions.toReversed()].find(
        (each) => isVisibleTo(caller, each.scope) && access.may('history.read', each),
      );
      if (recall?.position !== latest.recall || !shown) return [];
      const { scope, key, version } = shown;
      const person = { id: personId, name: actorOf(personId)?.name ?? personId };
      const device = deviceId ? { id: deviceId, name: devices.get(deviceId)?.name ?? deviceId } : null;
      const by = users === 1 ? '1 device or key' : `${users} devices or keys`;
      const message = `${key} version ${version} was used after its recall, by ${by}.`;
      const times = { recalledAt: recall.at, raisedAt };
      return [{ scope, key, version, digest, ...times, users, latest: { person, device, usedAt }, message }];
    });
    return alerts.sort(byText(({ raisedAt, digest }) => raisedAt + digest));
  }

  dismiss(caller: Caller, key: string, { version, reason }: Dismissal): Promise<AlertDismissal> {
    return this.writes.run(caller, key, 'skill.approve', async (write) => {
      // As with the recall itself, a reviewer of the whole org needs no role in the owning team.
      if (!can(caller, 'skill.approve')) await write.rights.assertMayChange();
      const history = await write.history();
      if (history.versions.length === 0) throw noSuchSkill(key, write.address.scope);
      const { digest } = versionOf(history, version).revision;
      const { open } = await write.changes.read(recallAlertAggregate, digest);
      await write.changes.decide(recallAlertAggregate, digest, {
        type: 'dismiss',
        scope: history.scope,
        key: history.key,
        version,
        digest,
        reason: open && reason ? keepReason(write, reason) : null,
      });
      return { ...(await receiptOf(write, version)), dismissed: !!open };
    });
  }
}
