import { Injectable } from '@nestjs/common';
import type { SkillAddress } from '#libs/shared/contracts';
import { Catalog, EventLog, Streams } from '#libs/infra/event-store';
import { getOrInsert } from '#libs/shared/kernel';
import { toLibraryKey } from '#libs/formats/skill-format';
import { addressOf, skillAggregate, skillStreamId } from './aggregates.js';
import type { SkillEvent } from './domain/events.js';
import type { SkillHistory } from './domain/history.js';

type Renamed = Extract<SkillEvent, { type: 'SkillRenamed' }>;

/** Reads skills' histories from the log, outside a command. Callers decide who may see them. */
@Injectable()
export class SkillHistoryStore {
  constructor(
    private readonly streams: Streams,
    private readonly catalog: Catalog,
    private readonly log: EventLog,
  ) {}

  async load(orgId: string, { scope, key }: SkillAddress, position?: number): Promise<SkillHistory> {
    return (await this.streams.load(orgId, skillAggregate, skillStreamId(scope, key), position)).state;
  }

  /** Each skill that has had these bytes. Every version has been the current or the held one, or came with a rename. */
  async everHolding(orgId: string, digest: string): Promise<SkillAddress[]> {
    const shapes = [{ current: { digest } }, { held: { digest } }, { adopted: [digest] }];
    return (await this.catalog.idsEverContaining(orgId, skillAggregate, shapes)).map(addressOf);
  }

  /** The digests of a skill's versions that agents may have been served at any time, by version. */
  async versionsEverServed(orgId: string, address: SkillAddress): Promise<Map<number, string>> {
    const { versions } = await this.load(orgId, address);
    const served = versions.filter(({ wasReleased, revision }) => wasReleased || !!revision.hold?.writer);
    return new Map(served.map(({ revision }) => [revision.version, revision.digest]));
  }

  /** The keys that renames join to this one. */
  async otherKeysOf(orgId: string, { scope, key }: SkillAddress): Promise<string[]> {
    const joined = new Map<string, string[]>();
    const join = (one: string, other: string) => getOrInsert(joined, toLibraryKey(one), () => []).push(other);
    const renames = this.log.matching<Renamed>(orgId, {
      types: ['SkillRenamed'],
      upTo: Number.MAX_SAFE_INTEGER,
    });
    for await (const { event } of renames) {
      if (event.scope !== scope) continue;
      join(event.from, event.key);
      join(event.key, event.from);
    }
    const keys = new Map([[toLibraryKey(key), key]]);
    for (const name of keys.keys())
      for (const other of joined.get(name) ?? []) keys.set(toLibraryKey(other), other);
    return [...keys.values()].slice(1);
  }
}
