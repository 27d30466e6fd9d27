import type { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import type {
  FolderFetch,
  FolderFetchRequest,
  FolderForm,
  FolderIndex,
  FolderIndexQuery,
  ServedFolder,
  WantedFolder,
} from '#libs/shared/contracts';
import { chunks, getOrInsert, quote, Refusal } from '#libs/shared/kernel';
import type { Caller } from '#libs/tenancy/orgs';
import { Clock, Config, Secrets, streamOf, tagOf, timeSlices, type TaggedJson } from '#libs/infra/platform';
import {
  Contents,
  deliveredName,
  findByKey,
  PluginNeeds,
  ServedSkills,
  type ServedView,
  type Skill,
} from '#libs/library/skills';
import { ViewCache } from '../caches.js';
import { bytesIn, encodedFolders } from './encoded-folders.js';
import { asJson } from './encodings.js';
import { joined } from './joined-parts.js';

const LISTS_BYTES = 64 << 20;
const ITEMS_PER_STEP = 250;
const FILES_BYTES = 48 << 20;
/** A response up to this size is copied together, and a larger one streamed. */
const WHOLE_BYTES = 256 << 10;

interface EncodedList {
  text: string;
  tag: string;
}

const folderOf = (skill: Skill, needsPlugin: string | undefined): ServedFolder => ({
  name: deliveredName(skill),
  key: skill.key,
  version: skill.revision.version,
  digest: skill.revision.digest,
  ...(skill.revision.manifest.disableModelInvocation && { rendition: 'codex-policy' }),
  needsPlugin,
});

/** Served skills as plain folders, for `skillhive sync` and `skill export`. */
@Injectable()
export class Folders {
  private readonly lists = new ViewCache<EncodedList>({
    maxBytes: LISTS_BYTES,
    bytesOf: ({ text }) => text.length,
  });
  /** A write makes new revisions of only the skills that it changes. */
  private readonly items = new WeakMap<Skill['revision'], string>();
  private readonly encoded;

  constructor(
    private readonly served: ServedSkills,
    contents: Contents,
    private readonly pluginNeeds: PluginNeeds,
    private readonly secrets: Secrets,
    private readonly clock: Clock,
    private readonly config: Config,
  ) {
    this.encoded = encodedFolders({ served, contents }, asJson, FILES_BYTES);
  }

  /** Views with the same skills share a list, so only the list is cached. */
  async index(caller: Caller, { all }: FolderIndexQuery): Promise<TaggedJson<FolderIndex>> {
    const list = await this.listOf(caller, await this.served[all ? 'reachable' : 'view'](caller));
    const about = JSON.stringify({
      org: { id: caller.orgId, slug: caller.head.slug },
      project: caller.view.project,
      profile: caller.view.profile,
      publicUrl: this.config.publicUrl ?? null,
    } satisfies Omit<FolderIndex, 'items'>);
    return { json: `${about.slice(0, -1)},"items":${list.text}}`, etag: `"${tagOf(about + list.tag)}"` };
  }

  async servedAs(caller: Caller, { key, digest }: WantedFolder): Promise<Skill | undefined> {
    const skill = await this.served.one(caller, key);
    return skill?.revision.digest === digest ? skill : undefined;
  }

  /** Those that are served. As with a git pack, the record comes first: a sync that breaks off may have taken any. */
  async recorded(caller: Caller, items: readonly WantedFolder[]): Promise<Skill[]> {
    const found = new Map<string, Skill>();
    // Most of a long list comes from the index, whose view is at hand.
    const listed = items.length > ITEMS_PER_STEP ? (await this.served.view(caller)).served : [];
    const giveWay = timeSlices();
    for (const some of chunks(items, ITEMS_PER_STEP)) {
      for (const { key, digest } of some) {
        const skill = findByKey(listed, key) ?? (await this.served.one(caller, key));
        if (skill?.revision.digest === digest) found.set(skill.key, skill);
      }
      await giveWay();
    }
    const skills = [...found.values()];
    await this.served.record(caller, 'download', 'sync', skills);
    return skills;
  }

  async fetch(caller: Caller, { items }: FolderFetchRequest): Promise<FolderFetch> {
    const skills = await this.recorded(caller, items);
    return { items: skills.map((skill) => ({ key: skill.key, ticket: this.tokenOf(caller, skill) })) };
  }

  /** The JSON of `FolderFiles`. */
  async files(
    caller: Caller,
    key: string,
    digest: string,
    { form = 'delivered', ticket }: { form?: FolderForm; ticket?: string },
  ): Promise<{ json: Buffer | Readable; etag: string }> {
    const skill = await this.servedAs(caller, { key, digest });
    if (!skill) {
      throw new Refusal('not_found', `${quote(key)} is not served with that digest. Read the index again.`);
    }
    const { parts, digest: sent } = await this.encoded.get(caller.orgId, { form, ...skill });
    if (ticket !== this.tokenOf(caller, skill)) await this.served.record(caller, 'download', 'sync', [skill]);
    const about = JSON.stringify(folderOf(skill, await this.pluginNeeds.ofOne(caller, skill)));
    const all = [Buffer.from(`${about.slice(0, -1)},"files":[`), ...parts, Buffer.from(']}')];
    const isSmall = all.every((part) => Buffer.isBuffer(part)) && bytesIn(all) <= WHOLE_BYTES;
    const json = isSmall ? Buffer.concat(all) : await streamOf(joined([all]));
    return { json, etag: `"${tagOf(about + sent)}"` };
  }

  private listOf(caller: Caller, view: ServedView): Promise<EncodedList> {
    return this.lists.get(caller.orgId, view, async () => {
      const skills = view.served;
      const needs = await this.pluginNeeds.of(caller, skills);
      const itemOf = (skill: Skill) => {
        const encode = () => JSON.stringify(folderOf(skill, needs.get(skill.key)));
        return needs.has(skill.key) ? encode() : getOrInsert(this.items, skill.revision, encode);
      };
      const giveWay = timeSlices();
      const runs: string[] = [];
      for (const some of chunks(skills, ITEMS_PER_STEP)) {
        runs.push(some.map(itemOf).join());
        await giveWay();
      }
      const text = `[${runs.join()}]`;
      return { text, tag: tagOf(text) };
    });
  }

  /** A token shows any node that this caller's download of this version has been recorded today. It grants nothing. */
  private tokenOf({ orgId, actor, agentId }: Caller, { key, entry, revision }: Skill): string {
    const day = this.clock.now().toISOString().slice(0, 10);
    const about = [orgId, actor, agentId, entry.scope, key, revision.version, revision.digest, day];
    return this.secrets.sign('download', about.join(' '));
  }
}
