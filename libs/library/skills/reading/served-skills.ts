import { Injectable } from '@nestjs/common';
import {
  isOutsideAscii,
  skillKeysIn,
  type Channel,
  type ExactVersion,
  type SkillAddress,
} from '#libs/shared/contracts';
import { oneLine, truncate, getOrInsert } from '#libs/shared/kernel';
import { OrgCache } from '#libs/infra/platform';
import type { Caller } from '#libs/tenancy/orgs';
import {
  CODEX_FILE,
  deliveredSkillFile,
  headChangeOf,
  SKILL_FILE,
  toSkillKey,
  withoutImplicitInvocation,
  type BundleFile,
  type HeadChange,
} from '#libs/formats/skill-format';
import { UsageRecorder, type UseKind } from '#libs/library/usage';
import { Selections } from '../selection/selections.js';
import { Contents } from './contents.js';
import { CopyWatchers } from './copy-watchers.js';
import { includesOf, mayHaveSelection, type Includes } from './includes.js';
import { audienceOf, SkillReadModel, type Recipient } from './skill-read-model.js';
import { contentsOf } from './plugin-view.js';
import type { ServedView } from './resolved-view.js';
import type { Skill, SkillSnapshot } from './skill-snapshot.js';
import { inMemory, wholeFile, type StreamedFile } from './streamed-file.js';
import { skillsNamed } from '../domain/own-names.js';

export { fingerprintOf, type ServedView } from './resolved-view.js';

/** The folder's name, and the `name` in the SKILL.md, under which agents receive a skill. */
export const deliveredName = ({ key }: { key: string }): string => toSkillKey(key);

const HEADS_BYTES = 16 << 20;

/** The recorder knows a list or a version again by its identity, so a view's second download costs nothing. */
const exactLists = new WeakMap<readonly Skill[], ExactVersion[]>();
const exactVersions = new WeakMap<Skill['revision'], ExactVersion>();

const exactVersionOf = ({ key, entry: { scope }, revision }: Skill): ExactVersion =>
  getOrInsert(exactVersions, revision, () => ({
    scope,
    key,
    version: revision.version,
    digest: revision.digest,
  }));

/** All that a channel to agents needs. It knows only what is served, so no channel can deliver more. */
@Injectable()
export class ServedSkills {
  private readonly namesInPlugins = new WeakMap<ServedView, Map<string, string>>();
  /** Parsing YAML is most of what a delivery costs, so the channels share the result. */
  private readonly heads = new OrgCache<HeadChange>({
    maxBytes: HEADS_BYTES,
    bytesOf: ({ head = '' }) => 2 * head.length,
  });

  constructor(
    private readonly library: SkillReadModel,
    private readonly selections: Selections,
    private readonly contents: Contents,
    private readonly usage: UsageRecorder,
    private readonly watchers: CopyWatchers,
  ) {}

  /** What is listed and pushed, by key. The same array comes back until the org's catalog changes. */
  async all(caller: Recipient): Promise<readonly Skill[]> {
    return (await this.view(caller)).served;
  }

  /** The caller's selection of skills and plugins. A change of a plugin also makes a new `served`. */
  async view(caller: Recipient, known?: SkillSnapshot): Promise<ServedView> {
    const includes = await this.includesOf(caller);
    return (await this.library.snapshotFor(caller, known)).selected(caller.view.scopes, includes);
  }

  /** Its selection, and the rest that it can find and read on purpose. */
  async reachable(caller: Recipient, known?: SkillSnapshot): Promise<ServedView> {
    return (await this.library.snapshotFor(caller, known)).view(caller.view.scopes);
  }

  /** Of a skill or a plugin that it can reach, by its exact key. */
  async isSelected(caller: Recipient, key: string): Promise<boolean> {
    const includes = await this.includesOf(caller);
    return !includes || (await this.library.snapshotFor(caller)).selects(caller.view.scopes, includes, key);
  }

  /** Whether the caller's listing would have this scope's skill if nobody were held out. */
  async isListedInAnyArm(caller: Recipient, { scope, key }: SkillAddress): Promise<boolean> {
    const { scopes } = caller.view;
    const seen = (await this.library.snapshot(caller.head)).seenBy(audienceOf(caller));
    return (
      seen.served(key, scopes)?.entry.scope === scope &&
      seen.selects(scopes, await this.includesOf(caller), key)
    );
  }

  /** The keys for names such as `discord:access`. Withdrawn plugins count, as copies of them may still be in use. */
  async keysInPlugins(caller: Recipient): Promise<ReadonlyMap<string, string>> {
    const view = await this.reachable(caller);
    return getOrInsert(this.namesInPlugins, view, () => {
      const byFolder = view.allPlugins
        .flatMap(({ revision }) => contentsOf(revision) ?? [])
        .flatMap(skillKeysIn);
      const byName = view.plugins.flatMap((plugin) =>
        plugin.skills.map((part) => [`${plugin.contents.namespace}:${part.name}`, part.skill.key] as const),
      );
      return new Map([...byName, ...byFolder]);
    });
  }

  /** Selected or not. By key, by delivered name, or by a name outside ASCII that no other skill has. */
  async one(caller: Recipient, key: string): Promise<Skill | undefined> {
    if (!isOutsideAscii(key)) return (await this.library.snapshotFor(caller)).served(key, caller.view.scopes);
    const [skill, namesake] = skillsNamed((await this.reachable(caller)).served, key);
    return namesake ? undefined : skill;
  }

  /** The files as agents' clients require them. They follow from the delivered name and the digest alone. */
  async files(orgId: string, skill: Skill, name = deliveredName(skill)): Promise<BundleFile[]> {
    const files: BundleFile[] = [];
    for await (const [, streamed] of this.filesOfEach(orgId, [skill], () => name))
      for (const file of streamed) files.push(await wholeFile(file));
    return files;
  }

  /**
   * The same files of many skills, in order, from a few statements. Large files are read only when they are
   * streamed. It reads no further ahead than a few MiB, and holds no connection while its caller works.
   */
  async *filesOfEach<Item extends Skill>(
    orgId: string,
    skills: readonly Item[],
    nameOf: (skill: Item) => string = deliveredName,
  ): AsyncGenerator<[Item, StreamedFile[]]> {
    for await (const [skill, files] of this.contents.streamedFilesOfEach(orgId, skills))
      yield [skill, this.delivered(orgId, skill, nameOf(skill), files)];
  }

  /** One of those files. */
  async file(orgId: string, skill: Skill, path: string): Promise<Uint8Array> {
    const made = path === CODEX_FILE && (await this.files(orgId, skill)).find((file) => file.path === path);
    if (made) return made.bytes;
    const file = await this.contents.file(orgId, skill, path);
    return /^(\.\/)?skill\.md$/i.test(path) ? deliveredSkillFile(deliveredName(skill), file) : file.bytes;
  }

  /** A load put the skill before a model; a download only made a copy. Await it before the response is sent. */
  record(caller: Caller, kind: UseKind, channel: Channel, skills: readonly Skill[]): Promise<void> {
    const list = () => skills.map(exactVersionOf);
    const versions = skills.length > 1 ? getOrInsert(exactLists, skills, list) : list();
    const recorded = this.usage.record(caller, kind, channel, versions);
    if (channel !== 'sync' && channel !== 'git') return recorded;
    const noted = this.watchers.all.map((watcher) => watcher.noteCopies(caller, versions));
    return Promise.all([recorded, ...noted]).then(() => undefined);
  }

  private delivered(
    orgId: string,
    { revision }: Skill,
    name: string,
    uploaded: StreamedFile[],
  ): StreamedFile[] {
    const files = revision.manifest.disableModelInvocation ? withoutImplicitInvocation(uploaded) : uploaded;
    return files.map((file) => {
      if (!('chunks' in file)) return inMemory(file);
      const { path, executable, bytes, encoding } = file;
      if (path !== SKILL_FILE || !bytes) return file;
      const source = { bytes, encoding };
      const change = getOrInsert(this.heads, `${orgId}/${name}/${file.sha256}`, () =>
        headChangeOf(name, source),
      );
      return inMemory({ path, executable, bytes: deliveredSkillFile(name, source, change) });
    });
  }

  private async includesOf({ head, view }: Recipient): Promise<Includes> {
    return mayHaveSelection(view) ? includesOf(await this.selections.at(head), view) : null;
  }
}

/** What a client may show in place of the delivered name, which cannot spell it. */
export function deliveredTitle({ revision: { manifest } }: Skill): string | undefined {
  return manifest.name && isOutsideAscii(manifest.name) ? truncate(oneLine(manifest.name), 200) : undefined;
}
