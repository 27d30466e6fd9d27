import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { MAX_DEVICES_PER_PERSON, type EnrolledDevice, type Receipt } from '#libs/shared/contracts';
import { EventStore, Heads, saltedBlob, streamName, type Changes, type Head } from '#libs/infra/event-store';
import { Refusal, sha256 } from '#libs/shared/kernel';
import { deviceAggregate } from './aggregates.js';
import { assertNoDevice, isOrgOwner, type Caller } from './caller.js';
import { newDeviceToken } from './device-token.js';
import { Devices } from './devices.js';
import { noSuchDevice, type RevocationCause } from './domain/device.js';

@Injectable()
export class DeviceCommands {
  constructor(
    private readonly store: EventStore,
    private readonly heads: Heads,
    private readonly devices: Devices,
  ) {}

  enrol(caller: Caller, name: string): Promise<EnrolledDevice> {
    assertNoDevice(caller, 'set up another device');
    const { orgId, actor, head, key } = caller;
    return this.store.execute(caller, `devices ${actor}`, async (changes) => {
      const own = [...(await this.devices.stored(head)).values()].filter(
        ({ personId, revoked }) => personId === actor && !revoked,
      );
      if (own.length >= MAX_DEVICES_PER_PERSON)
        throw new Refusal(
          'conflict',
          `A member or key may have ${MAX_DEVICES_PER_PERSON} devices. Revoke some of yours first.`,
        );
      const id = randomUUID();
      const token = newDeviceToken(orgId, id);
      const label = saltedBlob({ name: name.trim() });
      const device = { deviceId: id, personId: actor, secretDigest: sha256(token), label: label.digest };
      await changes.decide(deviceAggregate, id, { type: 'enrol', device });
      changes.hold(streamName(deviceAggregate, id), [label]);
      return { id, token, org: { id: orgId, slug: head.slug }, person: { id: actor, name: key?.name ?? '' } };
    });
  }

  /** A device revokes only itself, a person any of theirs, and an owner anyone's. */
  async revoke(caller: Caller, id: string): Promise<Receipt> {
    const device = (await this.devices.stored(caller.head)).get(id);
    const isOwn = caller.deviceId ? caller.deviceId === id : device?.personId === caller.actor;
    if (!device || !(isOwn || isOrgOwner(caller))) throw noSuchDevice();
    return this.store.execute(caller, `devices ${device.personId}`, async (changes) => {
      await changes.decide(deviceAggregate, id, { type: 'revoke', cause: 'revoked' });
    });
  }

  /** For good, so that a stolen laptop does not come back with its person. */
  async revokeAllIn(changes: Changes, personIds: string[], cause: RevocationCause): Promise<void> {
    const head = await this.heads.read(changes.orgId);
    if (!head) return;
    changes.restOnAll([deviceAggregate], head.position);
    const people = new Set(personIds);
    for (const { deviceId, personId, revoked } of (await this.devices.stored(head)).values())
      if (people.has(personId) && !revoked)
        await changes.decide(deviceAggregate, deviceId, { type: 'revoke', cause });
  }

  /** A machine is often named after its person. */
  async eraseNamesIn(changes: Changes, head: Head, isTheirs: (personId: string) => boolean): Promise<void> {
    for (const { deviceId, personId } of (await this.devices.stored(head)).values()) {
      if (!isTheirs(personId)) continue;
      await changes.decide(deviceAggregate, deviceId, { type: 'eraseName' });
      changes.release(streamName(deviceAggregate, deviceId));
    }
  }
}
