import { Injectable } from '@nestjs/common';
import type { Head } from '#libs/infra/event-store';
import type { Caller } from '#libs/tenancy/orgs';
import { deliveredName, ServedSkills, type ServedView, type Skill } from '#libs/library/skills';
import { ViewCache } from '../caches.js';
import { FolderTrees, type Folder, type Outline } from './folder-trees.js';
import { itemOf } from './inventory.js';
import { writeMarketplace } from './marketplace-commit.js';
import { packOf, type PackedObjects } from './objects.js';
import { entryOf, offersOf, renamesOf, withdrawnIn, type PluginOffer } from './plugin-offers.js';

const COMMITS_BYTES = 16 << 20;
const CONTENTS_BYTES = 64 << 20;
const FRAME_BYTES = 8 << 10;
const BYTES_PER_FOLDER = 500;

/** One state of a view. */
export interface Repository {
  commit: string;
  contents: () => Promise<RepositoryContents>;
}

/** It holds no skill's files, which are streamed from the cache. */
interface RepositoryContents {
  commit: string;
  /** The skills and plugins that a clone receives. */
  versions: readonly Skill[];
  folders: readonly Folder[];
  /** The objects above those folders. */
  frame: PackedObjects;
  objectCount: number;
}

@Injectable()
export class Marketplace {
  /** Most requests ask only for the commit, which is kept for far more views than their contents can be. */
  private readonly commits = new ViewCache<{ commit: string }>({
    maxBytes: COMMITS_BYTES,
    bytesOf: ({ commit }) => commit.length,
  });

  private readonly contents = new ViewCache<RepositoryContents>({
    maxBytes: CONTENTS_BYTES,
    bytesOf: ({ folders }) => FRAME_BYTES + BYTES_PER_FOLDER * folders.length,
  });

  constructor(
    private readonly served: ServedSkills,
    private readonly trees: FolderTrees,
  ) {}

  /** The caller's view, at least as new as its head. */
  async repository(caller: Caller): Promise<Repository> {
    const view = await this.served.view(caller);
    const contents = () => this.contents.get(caller.orgId, view, () => this.build(caller.head, view));
    const { commit } = await this.commits.get(caller.orgId, view, async () => ({
      commit: (await contents()).commit,
    }));
    return { commit, contents };
  }

  /** The download is recorded first: a transfer that breaks off may still have delivered a skill. */
  async pack(caller: Caller, repository: Repository): Promise<AsyncGenerator<Buffer>> {
    const contents = await repository.contents();
    await this.served.record(caller, 'download', 'git', contents.versions);
    return packOf(contents.objectCount, this.objectsOf(caller.orgId, contents));
  }

  private async *objectsOf(
    orgId: string,
    { frame, folders }: RepositoryContents,
  ): AsyncGenerator<PackedObjects[]> {
    yield [frame];
    yield* this.trees.objectsOf(orgId, folders);
  }

  private async build(head: Head, view: ServedView): Promise<RepositoryContents> {
    const { orgId, slug } = head;
    const offers = offersOf(view, slug);
    const plugins: { offer: PluginOffer; folder: Folder; linked: Folder[] }[] = [];
    for (const offer of offers) plugins.push({ offer, ...(await this.trees.ofPlugin(head, offer)) });
    const skills = view.served.map((skill) => this.trees.ofSkill(skill));
    const folders = [...skills, ...plugins.flatMap(({ folder, linked }) => [...linked, folder])];

    const outlines = await this.trees.outlinesOf(orgId, folders);
    const treeOf = (folder: Folder) => (outlines.get(folder) as Outline).tree;
    const named = (folder: Folder) => ({
      name: deliveredName(folder),
      tree: treeOf(folder),
      item: itemOf(folder, outlines.get(folder)?.checksum),
    });
    const loose = new Set(view.loose.map(({ key }) => key));
    const { commit, objects: frame } = await writeMarketplace({
      slug,
      loose: skills.filter(({ key }) => loose.has(key)).map(named),
      others: skills.filter(({ key }) => !loose.has(key)).map(named),
      plugins: plugins.map(({ offer, folder }) => ({
        name: offer.name,
        tree: treeOf(folder),
        entry: entryOf(offer),
      })),
      renames: renamesOf(offers, view, slug),
      withdrawn: withdrawnIn(view, slug),
    });

    const ids = new Set(frame.keys());
    for (const { objectIds } of outlines.values()) for (const id of objectIds) ids.add(id);
    return { commit, versions: [...view.served, ...view.plugins], folders, frame, objectCount: ids.size };
  }
}
