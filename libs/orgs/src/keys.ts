import { randomBytes, randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  PERMISSIONS,
  type IssuedKey,
  type Key,
  type KeyRequest,
  type Permission,
  type Receipt,
} from '#libs/contracts';
import {
  Blobs,
  Catalog,
  CatalogCache,
  EventStore,
  saltedBlob,
  streamName,
  type Changes,
  type Head,
} from '#libs/event-store';
import { compareText, Refusal, sha256 } from '#libs/kernel';
import { checkPreconditions, Clock, tagOfAnswer } from '#libs/platform';
import { keyAggregate } from './aggregates.js';
import type { Caller } from './caller.js';
import { noSuchKey, permissionsOf, type Grant, type KeyState } from './domain/key.js';
import { asKey, Members } from './members.js';

interface Label {
  name: string;
  agentId: string | null;
}

export interface KnownKey {
  key: Key;
  revoked: boolean;
}

const CACHE_BYTES = 64 << 20;

function grantOf({ role, permissions }: KeyRequest): Grant {
  if (role && !permissions) return { role };
  if (!role && permissions?.length)
    return { permissions: PERMISSIONS.filter((known) => permissions.includes(known)) };
  throw new Refusal(
    'invalid_request',
    'Give either a role or a list of at least one permission, and not both.',
  );
}

function describe({ keyId, grant, project, profile, expiresAt, createdAt }: KeyState, label?: Label): Key {
  const { name, agentId } = label ?? { name: '(erased)', agentId: null };
  const role = 'role' in grant ? grant.role : null;
  return {
    id: keyId,
    name,
    role,
    permissions: [...permissionsOf(grant)],
    project,
    profile,
    agentId,
    expiresAt,
    createdAt,
  };
}

export const keyOrder = ({ createdAt, id }: Key): string => `${createdAt} ${id}`;

@Injectable()
export class Keys {
  private readonly cache: CatalogCache<KeyState, KnownKey>;

  constructor(
    private readonly store: EventStore,
    private readonly clock: Clock,
    private readonly members: Members,
    catalog: Catalog,
    blobs: Blobs,
  ) {
    this.cache = new CatalogCache(catalog, keyAggregate, {
      maxBytes: CACHE_BYTES,
      async hydrate(orgId, rows) {
        const labels = await blobs.readJson<Label>(
          orgId,
          rows.map(({ entry }) => entry.label),
        );
        return rows.map(({ entry }) => ({
          key: describe(entry, labels.get(entry.label)),
          revoked: entry.revoked,
        }));
      },
    });
  }

  /** Every key that the org ever had, by id. */
  known(head: Head): Promise<ReadonlyMap<string, KnownKey>> {
    return this.cache.at(head);
  }

  /** Finds what an `actor` names: any key that the org ever had, or a member in the shape of one. */
  async actorsAt(head: Head): Promise<(id: string) => Key | undefined> {
    const [keys, roster] = await Promise.all([this.known(head), this.members.at(head)]);
    return (id) => {
      const member = roster.find(id);
      return member ? asKey(member) : keys.get(id)?.key;
    };
  }

  async list(head: Head): Promise<Key[]> {
    const keys = [...(await this.known(head)).values()]
      .filter(({ revoked }) => !revoked)
      .map(({ key }) => key);
    return keys.sort((left, right) => compareText(keyOrder(left), keyOrder(right)));
  }

  async get(head: Head, id: string): Promise<Key> {
    const known = (await this.known(head)).get(id);
    if (!known || known.revoked) throw noSuchKey();
    return known.key;
  }

  issue(caller: Caller, request: KeyRequest): Promise<IssuedKey> {
    if (!caller.key && request.role !== 'owner') {
      throw new Refusal(
        'forbidden',
        "The operator's token issues owners' keys alone. Use an owner's key for others.",
      );
    }
    return this.store.execute(caller, 'keys', (changes) =>
      this.issueIn(changes, request, caller.key?.permissions ?? PERMISSIONS),
    );
  }

  async issueIn(
    changes: Changes,
    request: KeyRequest,
    makerHolds: readonly Permission[],
  ): Promise<Omit<IssuedKey, 'position'>> {
    const id = randomUUID();
    // A key is random enough that a fast hash protects it.
    const apiKey = request.format === 'uuid' ? randomUUID() : `shk_${randomBytes(32).toString('hex')}`;
    const label = saltedBlob({ name: request.name.trim(), agentId: request.agentId ?? null } satisfies Label);
    const key = {
      keyId: id,
      secretDigest: sha256(apiKey),
      label: label.digest,
      grant: grantOf(request),
      project: request.project ?? null,
      profile: request.profile ?? null,
      expiresAt: request.expiresAt ? new Date(request.expiresAt).toISOString() : null,
    };
    await changes.decide(keyAggregate, id, {
      type: 'issue',
      key,
      makerHolds,
      now: this.clock.now().toISOString(),
    });
    changes.hold(streamName(keyAggregate, id), [label]);
    return { id, apiKey };
  }

  async revoke(caller: Caller, id: string): Promise<Receipt> {
    const known = (await this.known(caller.head)).get(id);
    if (!known) throw noSuchKey();
    return this.store.execute(caller, 'keys', async (changes) => {
      const { events } = await changes.decide(keyAggregate, id, { type: 'revoke' });
      checkPreconditions(caller, events.length > 0 ? tagOfAnswer(known.key) : undefined);
      return {};
    });
  }
}
