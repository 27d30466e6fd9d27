import { redact } from '#libs/formats/audit';
import {
  Blobs,
  Catalog,
  CatalogCache,
  EventStore,
  saltedBlob,
  streamName,
  type Head,
  type Reason,
  type Snapshot,
} from '#libs/infra/event-store';
import { Extends } from '#libs/infra/platform';
import type { Receipt } from '#libs/shared/contracts';
import { keyHolder } from '#libs/shared/kernel';
import { ErasureSteps, type Erased, type ErasureStep, type ErasureSubject } from '#libs/tenancy/erasure';
import { deviceAggregate, Devices, Keys, noSuchDevice, type Caller } from '#libs/tenancy/orgs';
import { writeOffAggregate } from './aggregates.js';
import type { WriteOff } from './domain/write-off.js';

/** The devices that owners have given up as lost. */
@Extends(ErasureSteps)
export class WriteOffs implements ErasureStep {
  private readonly cache = new CatalogCache(this.catalog, writeOffAggregate, {
    hydrate: (_orgId, entries) => entries,
  });

  constructor(
    private readonly catalog: Catalog,
    private readonly store: EventStore,
    private readonly blobs: Blobs,
    private readonly devices: Devices,
    private readonly keys: Keys,
  ) {}

  /** By device. */
  at(head: Head): Promise<Snapshot<WriteOff>> {
    return this.cache.at(head);
  }

  /** By digest. An erased one is absent. */
  reasonsOf(orgId: string, writeOffs: Iterable<WriteOff>): Promise<Map<string, Reason>> {
    return this.blobs.readJson<Reason>(
      orgId,
      Array.from(writeOffs, ({ reason }) => reason),
    );
  }

  /** It revokes the device too: one that no recall waits for must get nothing more. */
  async add(caller: Caller, deviceId: string, text: string): Promise<Receipt> {
    if (!(await this.devices.stored(caller.head)).has(deviceId)) throw noSuchDevice();
    const reason = saltedBlob({ text: redact(text.trim()).text } satisfies Reason);
    return this.store.execute(caller, streamName(writeOffAggregate, deviceId), async (changes) => {
      await changes.decide(deviceAggregate, deviceId, { type: 'revoke', cause: 'revoked' });
      const { events } = await changes.decide(writeOffAggregate, deviceId, {
        deviceId,
        reason: reason.digest,
      });
      if (events.length > 0) changes.hold(streamName(writeOffAggregate, deviceId), [reason]);
    });
  }

  /** A reason tells what happened to someone's machine. */
  async erase({ orgId, actor, head }: Caller, subject: ErasureSubject): Promise<Erased> {
    const [devices, actorOf] = await Promise.all([this.devices.stored(head), this.keys.actorsAt(head)]);
    const theirs = [...(await this.at(head)).keys()].filter((id) => {
      const person = actorOf(devices.get(id)?.personId ?? '');
      return 'person' in subject
        ? person?.holder === keyHolder(subject.person)
        : person?.agentId === subject.agentId;
    });
    if (theirs.length === 0) return {};
    await this.store.execute({ orgId, actor }, 'write-offs', (changes) => {
      for (const id of theirs) changes.release(streamName(writeOffAggregate, id));
      return Promise.resolve();
    });
    return {};
  }
}
