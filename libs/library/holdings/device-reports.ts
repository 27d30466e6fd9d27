import { Injectable } from '@nestjs/common';
import { ClientFile } from '#libs/infra/client-release';
import { Clock, tagOf } from '#libs/infra/platform';
import { DigestIndex, ReadRights, type KnownFiles } from '#libs/library/skills';
import type { DeviceReportReceipt, DeviceReportRequest } from '#libs/shared/contracts';
import { Refusal } from '#libs/shared/kernel';
import { isVisibleTo, type Caller } from '#libs/tenancy/orgs';
import { onlyKept } from './domain/holdings.js';
import { placesOf, WAS_VISIBLE, type Places } from './domain/places.js';
import { HoldingsStore } from './holdings-store.js';

/** Takes what a device says that it holds. */
@Injectable()
export class DeviceReports {
  constructor(
    private readonly store: HoldingsStore,
    private readonly digests: DigestIndex,
    private readonly rights: ReadRights,
    private readonly client: ClientFile,
    private readonly clock: Clock,
  ) {}

  /** A caller without a key is a device whose access has ended. */
  async receive(
    caller: Caller,
    deviceId: string,
    request: DeviceReportRequest,
  ): Promise<DeviceReportReceipt> {
    const { orgId, head } = caller;
    const { copies, copiesDigest, ...report } = request;
    if (!copies && !copiesDigest)
      throw new Refusal('invalid_request', 'copies is missing. Send the list, even if it is empty.');
    // The index grows in place, so nothing is awaited between reading its position and looking the copies up.
    const access = await this.rights.of(caller);
    const { byDigest, changedAt } = await this.digests.at(head);
    // An upload may make a dropped digest known, and a recall changes the answer.
    const stamp = caller.key
      ? copiesDigest && tagOf(`${copiesDigest} ${head.epoch} ${changedAt}`)
      : undefined;
    const sender = { orgId, deviceId, at: this.clock.now(), report };
    if (!copies) {
      const isSame = !!stamp && (await this.store.touchIfStamped({ ...sender, stamp }));
      const client = caller.key && (await this.client.release());
      return { recalled: [], client, ...(!isSame && { needsCopies: true }) };
    }

    const isVisible = ({ versions }: KnownFiles) =>
      versions.some((version) => isVisibleTo(caller, version.scope) && access.sees(version));

    const reported = new Map<number, Places>();
    const recalled = new Set<KnownFiles>();
    for (const copy of copies) {
      const files = byDigest.get(copy.digest);
      if (!files) continue;
      const places = reported.get(files.number) ?? (isVisible(files) ? WAS_VISIBLE : 0);
      reported.set(files.number, places | placesOf(copy));
      if (files.recall) recalled.add(files);
    }

    const contact = { ...sender, stamp: recalled.size === 0 ? stamp : undefined };
    if (!caller.key) {
      await this.store.replace(contact, (before) => onlyKept(before, reported));
      return { recalled: [], client: null };
    }
    // Who has left a team must still learn that a copy from that time is recalled. Only the stored copies show that.
    const isUnchanged = [...recalled].every(isVisible) && (await this.store.touch(contact, reported));
    const held = isUnchanged ? undefined : await this.store.replace(contact, () => reported);
    const told = [...recalled].filter(({ number }) => !held || (held[number]?.[0] ?? 0) & WAS_VISIBLE);
    return { recalled: told.map(({ digest }) => digest).sort(), client: await this.client.release() };
  }
}
