import { Injectable } from '@nestjs/common';
import type { Scope, UsedSkill } from '#libs/contracts';
import { Streams, type Head } from '#libs/event-store';
import { Library, versionsEverServed } from '#libs/skills';
import type { VersionAddress } from '../domain/run-record.js';

export type VersionFinder = (skills: UsedSkill[], scopes: Scope[]) => Promise<VersionAddress[]>;

/** Finds the versions that runs name. What the library never served is left out. */
@Injectable()
export class UsedVersions {
  constructor(
    private readonly library: Library,
    private readonly streams: Streams,
  ) {}

  /** For one report: it reads each skill's history at most once. */
  async finderAt(head: Head): Promise<VersionFinder> {
    const shelf = await this.library.shelf(head);
    const histories = new Map<string, Promise<Set<number>>>();
    const wasServed = async ({ scope, key, version }: VersionAddress) => {
      const served =
        histories.get(`${scope}/${key}`) ?? versionsEverServed(this.streams, head.orgId, { scope, key });
      histories.set(`${scope}/${key}`, served);
      return (await served).has(version);
    };

    const find = async ({ key, version }: UsedSkill, scopes: Scope[]) => {
      for (const entry of shelf.entriesOf(key, scopes)) {
        const wanted = version ?? entry.current?.version;
        if (wanted === undefined) continue;
        const address = { scope: entry.scope, key: entry.key, version: wanted };
        if (wanted === entry.current?.version || (await wasServed(address))) return address;
      }
      return undefined;
    };

    return async (skills, scopes) => {
      const found = new Map<string, VersionAddress>();
      for (const skill of skills) {
        const address = await find(skill, scopes);
        if (address) found.set(`${address.key} ${address.scope} ${address.version}`, address);
      }
      return [...found.values()];
    };
  }
}
