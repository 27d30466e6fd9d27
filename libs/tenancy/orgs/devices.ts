import { ACCESS_ENDED, type DeviceEnd, type DeviceEndCause, type DevicePerson } from '#libs/shared/contracts';
import { Blobs, Catalog, CatalogCache, Heads, type Head, type Snapshot } from '#libs/infra/event-store';
import { hasExpired, Refusal, sha256 } from '#libs/shared/kernel';
import { Clock, Extends } from '#libs/infra/platform';
import { deviceAggregate } from './aggregates.js';
import type { Caller } from './caller.js';
import { idsInDeviceToken } from './device-token.js';
import type { DeviceState } from './domain/device.js';
import { Keys, type KnownKey } from './keys.js';
import { Members } from './members.js';
import { SubjectNames } from './subject-names.js';

const CACHE_BYTES = 64 << 20;

export interface StoredDevice extends DeviceState {
  name: string;
}

export interface KnownDevice {
  id: string;
  name: string;
  person: DevicePerson;
  enrolledAt: string;
  ended: DeviceEnd | null;
}

const ENDINGS: Record<DeviceEndCause | 'unknown', string> = {
  unknown: 'The server does not know this device.',
  revoked: 'This device was revoked.',
  suspended: 'This device ended when its member was suspended.',
  left: "This device ended with its member's sign-in at the identity provider.",
  no_role: 'The member of this device has no role in the org.',
  key_ended: 'The key that set this device up was revoked, or has expired.',
};

export const accessEnded = (cause: keyof typeof ENDINGS): Refusal =>
  Refusal.withFix('unauthorized', ENDINGS[cause], 'If you still have access, run "skillhive setup" again.', {
    reason: ACCESS_ENDED,
  });

/** Every device that an org ever had, as of a head. */
@Extends(SubjectNames)
export class Devices {
  readonly noun = 'device';
  private readonly cache = new CatalogCache(this.catalog, deviceAggregate, {
    maxBytes: CACHE_BYTES,
    hydrate: async (orgId, entries): Promise<StoredDevice[]> => {
      const labels = await this.blobs.readJson<{ name: string }>(
        orgId,
        entries.map(({ label }) => label),
      );
      return entries.map((entry) => ({ ...entry, name: labels.get(entry.label)?.name ?? '(erased)' }));
    },
  });

  constructor(
    private readonly catalog: Catalog,
    private readonly blobs: Blobs,
    private readonly heads: Heads,
    private readonly keys: Keys,
    private readonly members: Members,
    private readonly clock: Clock,
  ) {}

  stored(head: Head): Promise<Snapshot<StoredDevice>> {
    return this.cache.at(head);
  }

  /** By id. */
  async at(head: Head): Promise<Map<string, KnownDevice>> {
    const [stored, describe] = await Promise.all([this.stored(head), this.describerAt(head)]);
    return new Map([...stored].map(([id, device]) => [id, describe(device)]));
  }

  async find(head: Head, id: string): Promise<KnownDevice | undefined> {
    const device = (await this.stored(head)).get(id);
    return device && (await this.describerAt(head))(device);
  }

  /** The device that a token belongs to, even if it has ended. */
  async ofToken(token: string, digest = sha256(token)): Promise<{ head: Head; device: KnownDevice }> {
    const ids = idsInDeviceToken(token);
    const head = ids && (await this.heads.read(ids.orgId));
    const device = head && (await this.stored(head)).get(ids.deviceId);
    if (!head || device?.secretDigest !== digest) throw accessEnded('unknown');
    return { head, device: (await this.describerAt(head))(device) };
  }

  async namesOf({ head }: Caller, ids: string[]): Promise<Map<string, string | undefined>> {
    const stored = await this.stored(head);
    return new Map(ids.map((id) => [id, stored.get(id)?.isNameless ? undefined : stored.get(id)?.name]));
  }

  private async describerAt(head: Head): Promise<(device: StoredDevice) => KnownDevice> {
    const [keys, members] = await Promise.all([this.keys.known(head), this.members.at(head)]);
    const now = this.clock.now();
    const isExpired = ({ key }: KnownKey) => !!key.expiresAt && hasExpired(key, now.toISOString());
    const standingOf = (id: string): { name: string; cause?: DeviceEndCause | false } => {
      const known = keys.get(id);
      if (known) return { name: known.key.name, cause: (known.revoked || isExpired(known)) && 'key_ended' };
      const member = members.find(id);
      const cause = member?.suspended ? 'suspended' : !member?.role && 'no_role';
      return { name: member?.name ?? '(erased)', cause };
    };
    return ({ deviceId: id, name, personId, enrolledAt, revoked }) => {
      const { name: personName, cause } = standingOf(personId);
      const ended = revoked ?? (cause ? { cause, at: null } : null);
      return { id, name, person: { id: personId, name: personName }, enrolledAt, ended };
    };
  }
}
