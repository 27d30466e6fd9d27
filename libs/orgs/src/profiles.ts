import { Injectable } from '@nestjs/common';
import type { Profile, ProfileReceipt } from '#libs/contracts';
import {
  Catalog,
  CatalogCache,
  EventStore,
  Streams,
  type Changes,
  type Head,
  type Snapshot,
} from '#libs/event-store';
import { compareText, quote, Refusal } from '#libs/kernel';
import { checkPreconditions, tagOfAnswer } from '#libs/platform';
import { profileAggregate } from './aggregates.js';
import type { Caller } from './caller.js';

const CACHE_BYTES = 16 << 20;

function noSuchProfile(id: string): Refusal {
  return new Refusal(
    'not_found',
    `There is no profile ${quote(id)}. An owner makes it with "skillhive profile set".`,
  );
}

@Injectable()
export class Profiles {
  private readonly cache: CatalogCache<Profile, Profile>;

  constructor(
    private readonly store: EventStore,
    private readonly streams: Streams,
    catalog: Catalog,
  ) {
    this.cache = new CatalogCache(catalog, profileAggregate, {
      maxBytes: CACHE_BYTES,
      hydrate: (_orgId, rows) => rows.map(({ entry }) => entry),
    });
  }

  at(head: Head): Promise<Snapshot<Profile>> {
    return this.cache.at(head);
  }

  async list({ head }: Caller): Promise<Profile[]> {
    return [...(await this.at(head)).values()].sort((left, right) => compareText(left.id, right.id));
  }

  async get({ orgId }: Caller, id: string): Promise<Profile> {
    const { state } = await this.streams.load(orgId, profileAggregate, id);
    if (!state) throw noSuchProfile(id);
    return state;
  }

  save(caller: Caller, profile: Profile): Promise<ProfileReceipt> {
    return this.store.execute(caller, `profile/${profile.id}`, async (changes) => {
      const { before } = await changes.decide(profileAggregate, profile.id, profile);
      checkPreconditions(caller, before ? tagOfAnswer(before) : undefined);
      return profile;
    });
  }

  /** A project comes into being with its first write; a profile must be made first. */
  async demandWritable(changes: Changes, { view: { profile } }: Caller): Promise<void> {
    if (profile) await this.demandIn(changes, profile);
  }

  async demandIn(changes: Changes, id: string): Promise<void> {
    if (!(await changes.read(profileAggregate, id))) throw noSuchProfile(id);
  }
}
