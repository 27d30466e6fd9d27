import { Injectable } from '@nestjs/common';
import type { Head } from '#libs/infra/event-store';
import { DigestIndex } from '#libs/library/skills';
import { MAX_HOLDERS, type ExactVersion, type Holder, type Holders } from '#libs/shared/contracts';
import { byText, groupBy } from '#libs/shared/kernel';
import { DeviceDirectory, type ListedDevice } from './device-directory.js';
import { locationsIn } from './domain/places.js';
import { HoldingsStore, type Span } from './holdings-store.js';

export interface Holding extends Span {
  device: ListedDevice;
  of: ExactVersion;
}

/** A device that has had the files more than once is one holder: from the first time, with the last one's end. */
function toHolder(spans: [Holding, ...Holding[]]): Holder {
  const [{ device, of, since }] = spans;
  const { places, removedAt } = spans.at(-1) ?? spans[0];
  return {
    deviceId: device.id,
    name: device.name,
    person: device.person,
    state: device.state,
    ...of,
    places: locationsIn(places),
    since: since.toISOString(),
    lastContactAt: (device.report?.contact_at ?? since).toISOString(),
    removedAt: removedAt?.toISOString() ?? null,
    outstanding: !removedAt && device.state !== 'written_off',
  };
}

export function holdersIn(holdings: Holding[]): Holders {
  const all = [...groupBy(holdings, ({ deviceId, number }) => `${deviceId} ${number}`).values()].map(
    toHolder,
  );
  all.sort(byText(({ outstanding, person, name }) => `${outstanding ? 0 : 1} ${person.name} ${name}`));
  const waitedFor = new Set(all.flatMap(({ outstanding, deviceId }) => (outstanding ? deviceId : [])));
  return { holders: all.slice(0, MAX_HOLDERS), outstanding: waitedFor.size };
}

/** Which devices hold some versions. Callers have checked that those may be read. */
@Injectable()
export class HolderQueries {
  constructor(
    private readonly store: HoldingsStore,
    private readonly digests: DigestIndex,
    private readonly directory: DeviceDirectory,
  ) {}

  /** Oldest first. Of several versions with the same files, the last one stands for them. */
  async holdingsOf(head: Head, versions: ExactVersion[], options: { withPast: boolean }): Promise<Holding[]> {
    const { byDigest } = await this.digests.at(head);
    const wanted = new Map(versions.map((version) => [byDigest.get(version.digest)?.number ?? 0, version]));
    const spans = await this.store.spansOf(head.orgId, [...wanted.keys()], options);
    const ids = new Set(spans.map(({ deviceId }) => deviceId));
    const listed = await this.directory.where(head, ({ id }) => ids.has(id));
    const devices = new Map(listed.map((device) => [device.id, device]));
    return spans.flatMap((span) => {
      const [device, of] = [devices.get(span.deviceId), wanted.get(span.number)];
      return device && of ? [{ ...span, device, of }] : [];
    });
  }
}
