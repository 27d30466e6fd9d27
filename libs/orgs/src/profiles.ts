import { Injectable } from '@nestjs/common';
import type { Profile, ProfileReceipt } from '#libs/contracts';
import { Catalog, EventStore, Streams, type Changes } from '#libs/event-store';
import { compareText, quote, Refusal } from '#libs/kernel';
import { checkPreconditions, tagOfAnswer } from '#libs/platform';
import { profileAggregate } from './aggregates.js';
import type { Caller } from './caller.js';

function noSuchProfile(id: string): Refusal {
  return new Refusal(
    'not_found',
    `There is no profile ${quote(id)}. An owner makes it with "skillhive profile set".`,
  );
}

@Injectable()
export class Profiles {
  constructor(
    private readonly store: EventStore,
    private readonly streams: Streams,
    private readonly catalog: Catalog,
  ) {}

  async list({ orgId }: Caller): Promise<Profile[]> {
    const rows = await this.catalog.changedSince(orgId, profileAggregate, 0);
    return rows.flatMap(({ entry }) => entry ?? []).sort((left, right) => compareText(left.id, right.id));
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
    if (profile && !(await changes.read(profileAggregate, profile))) throw noSuchProfile(profile);
  }
}
