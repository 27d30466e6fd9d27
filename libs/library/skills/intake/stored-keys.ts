import { Injectable } from '@nestjs/common';
import { isSkillKey } from '#libs/formats/skill-format';
import { getOrInsert } from '#libs/shared/kernel';
import type { Caller } from '#libs/tenancy/orgs';
import { revisionOf } from '../domain/entry.js';
import { keyInPlugin, type Member } from '../domain/key-in-plugin.js';
import { membershipsOf } from '../domain/membership.js';
import { folderNameOf, keyOfFolder } from '../domain/own-names.js';
import { SkillReadModel } from '../reading/skill-read-model.js';
import type { SkillSnapshot } from '../reading/skill-snapshot.js';
import type { InstallOptions } from './submit.js';

/** What one scope's keys hold. */
interface Holdings {
  sources: Map<string, string>;
  members: Member[];
}

function holdingsIn(snapshot: SkillSnapshot, scope: string): Holdings {
  const [sources, members] = [new Map<string, string>(), [] as Member[]];
  for (const entry of snapshot.entriesIn([scope])) {
    const revision = entry.held ?? revisionOf(entry);
    if (!revision) continue;
    const [{ key }, { source }] = [entry, revision];
    if (isSkillKey(key)) sources.set(key, source);
    const plugins = membershipsOf(entry, revision).map(({ plugin }) => plugin);
    if (plugins.length > 0) members.push({ key, source, plugins });
  }
  return { sources, members };
}

/** Finds the key under which a source's skill is stored, where that may not be the one that it asks for. */
@Injectable()
export class StoredKeys {
  private readonly holdings = new WeakMap<SkillSnapshot, Map<string, Holdings>>();

  constructor(private readonly library: SkillReadModel) {}

  /** For a folder whose name is outside ASCII. */
  async ofFolder(caller: Caller, asked: string, { source, force }: InstallOptions): Promise<string> {
    if (source === undefined || !isSkillKey(asked) || folderNameOf(source) === undefined) return asked;
    return keyOfFolder(asked, { source, force }, (await this.holdingsOf(caller)).sources);
  }

  /** For a skill that comes with a plugin. */
  async amongPlugins(
    caller: Caller,
    key: string,
    { plugins, source, formerSource }: InstallOptions,
  ): Promise<string> {
    if (!plugins?.length || source === undefined) return key;
    return keyInPlugin({ key, source, plugins }, formerSource, (await this.holdingsOf(caller)).members);
  }

  private async holdingsOf({ head, view: { scope } }: Caller): Promise<Holdings> {
    const snapshot = await this.library.snapshot(head);
    const byScope = getOrInsert(this.holdings, snapshot, () => new Map());
    return getOrInsert(byScope, scope, () => holdingsIn(snapshot, scope));
  }
}
