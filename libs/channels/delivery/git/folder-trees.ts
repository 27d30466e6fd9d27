import { Injectable } from '@nestjs/common';
import { isPluginsOwn } from '#libs/shared/contracts';
import type { Head } from '#libs/infra/event-store';
import { PLUGIN_INVENTORY } from '#libs/formats/skill-copy';
import { Contents, deliveredName, ServedSkills, type Skill } from '#libs/library/skills';
import { SkillCache } from '../caches.js';
import { innermostFirst, PluginPaths } from '../domain/skill-placement.js';
import { checksumOf, displacesInventory, inventoryLine, inventoryOf, itemOf } from './inventory.js';
import type { SkillLines } from './marketplace-commit.js';
import { folderEntry, type GitObject } from './objects.js';
import { offeredFiles, type PluginOffer } from './plugin-offers.js';
import { safeName } from './safe-names.js';
import { writeSkillTree, type SkillTree } from './skill-tree.js';

const SKILL_TREES_BYTES = 128 << 20;
const PLUGIN_TREES_BYTES = 64 << 20;
const OUTLINES_BYTES = 32 << 20;
const PATHS_BYTES = 8 << 20;
const BYTES_PER_NAME = 150;
const BYTES_PER_ENTRY = 400;

type WrittenFolder = SkillTree & { checksum?: string };

/** A skill's or a plugin's folder. Its objects are made when they are needed, and the same each time. */
export interface Folder extends Skill {
  /** Tells apart the folders that are made of one version. A skill's is its name. */
  variant: string;
}

interface PluginFolder extends Folder {
  slug: string;
  offer: PluginOffer;
  /** The skills that have a folder to themselves, which the plugin's tree links to. */
  links: { path: string; folder: Folder }[];
  /** The skills whose files lie among others. */
  merged: { path: string; folder: Folder }[];
}

/** All that a commit needs of a folder. It is kept apart, so that it outlasts the content in the cache. */
export interface Outline {
  folder: Folder;
  tree: string;
  objects: readonly GitObject[];
  checksum?: string;
}

export type SkillOutline = Outline & SkillLines;

const variantOf = ({ variant }: Folder) => variant;
const isPlugin = (folder: Folder): folder is PluginFolder => 'offer' in folder;
const folderOf = (skill: Skill, variant = deliveredName(skill)): Folder => ({ ...skill, variant });

const outlineBytes = ({ objects }: Pick<Outline, 'objects'>) =>
  objects.reduce((sum, { listing, size }) => sum + BYTES_PER_NAME + (listing ? 2 * size : 0), 0);
const treeBytes = (tree: SkillTree) =>
  [...tree.entries.values()].reduce((sum, { length }) => sum + length + BYTES_PER_ENTRY, outlineBytes(tree));

/** The trees of one kind of folder, and their outlines. */
function cachesOf<Item extends Folder>(
  maxBytes: number,
  makeEach: (orgId: string, folders: readonly Item[]) => AsyncIterable<WrittenFolder>,
) {
  const trees = new SkillCache<WrittenFolder, Item>({ maxBytes, bytesOf: treeBytes, variantOf, makeEach });
  const outlines = new SkillCache<Omit<Outline, 'folder'>, Item>({
    maxBytes: OUTLINES_BYTES,
    bytesOf: outlineBytes,
    variantOf,
    async *makeEach(orgId, folders) {
      for await (const batch of trees.inBatches(orgId, folders))
        for (const { id, objects, checksum } of batch) yield { tree: id, objects, checksum };
    },
  });
  const outlinesOf = async (orgId: string, folders: readonly Item[]): Promise<Outline[]> =>
    (await outlines.all(orgId, folders)).map((outline, at) => ({ ...outline, folder: folders[at] as Item }));
  return { trees, outlinesOf };
}

async function nextOf<Value>(values: AsyncIterator<[unknown, Value]>): Promise<Value> {
  const next = await values.next();
  if (next.done) throw new Error('A bulk read ended early.');
  return next.value[1];
}

/** Served skills and plugins as git's trees. */
@Injectable()
export class FolderTrees {
  private readonly skills = cachesOf<Folder>(SKILL_TREES_BYTES, (orgId, all) => this.writeSkills(orgId, all));
  private readonly plugins = cachesOf<PluginFolder>(PLUGIN_TREES_BYTES, (orgId, all) =>
    this.writePlugins(orgId, all),
  );
  private readonly pluginPaths = new SkillCache<string[]>({
    maxBytes: PATHS_BYTES,
    bytesOf: ({ length }) => length * BYTES_PER_NAME,
    makeEach: (orgId, plugins) => this.pathsOfEach(orgId, plugins),
  });
  /** By revision, so that a new view costs one look-up for each skill that it shares with another. */
  private readonly known = new WeakMap<object, SkillOutline>();

  constructor(
    private readonly served: ServedSkills,
    private readonly contents: Contents,
  ) {}

  /** Under the names by which they are delivered. */
  async ofSkills(orgId: string, skills: readonly Skill[]): Promise<SkillOutline[]> {
    const missing = skills
      .filter(({ revision }) => !this.known.has(revision))
      .map((skill) => folderOf(skill));
    for (const outline of await this.skills.outlinesOf(orgId, missing)) {
      const { folder, tree, checksum } = outline;
      if (this.known.has(folder.revision)) continue;
      this.known.set(folder.revision, {
        ...outline,
        entry: folderEntry(safeName(folder.variant), tree),
        inventoryLine: inventoryLine(`skills/${folder.variant}`, itemOf(folder, checksum)),
      });
    }
    return skills.map(({ revision }) => this.known.get(revision) as SkillOutline);
  }

  /** Each plugin's folder, and those of the skills that they link to. A change of one skill rewrites no other. */
  async ofPlugins(
    { orgId, slug }: Head,
    offers: PluginOffer[],
  ): Promise<{ own: Outline[]; linked: Outline[] }> {
    const ownPaths = await this.pluginPaths.all(
      orgId,
      offers.map(({ plugin }) => plugin),
    );
    const folders = offers.map((offer, at) => {
      const taken = new PluginPaths(ownPaths[at] as string[]);
      const folder: PluginFolder = {
        ...offer.plugin,
        variant: offer.stamp,
        slug,
        offer,
        links: [],
        merged: [],
      };
      for (const { path, skill, name } of innermostFirst(offer.plugin.skills)) {
        const isWhole = !displacesInventory(path) && taken.claimFolder(path);
        (isWhole ? folder.links : folder.merged).push({ path, folder: folderOf(skill, name) });
      }
      return folder;
    });
    const links = folders.flatMap(({ links }) => links.map(({ folder }) => folder));
    const linked = await this.skills.outlinesOf(orgId, links);
    return { linked, own: await this.plugins.outlinesOf(orgId, folders) };
  }

  /** The entries that a pack holds for these folders' objects, by id. */
  async entriesOf(orgId: string, folders: readonly Folder[]): Promise<Map<string, Buffer>> {
    const skills = folders.filter((folder) => !isPlugin(folder));
    const trees = [
      ...(await this.skills.trees.all(orgId, skills)),
      ...(await this.plugins.trees.all(orgId, folders.filter(isPlugin))),
    ];
    return new Map(trees.flatMap(({ entries }) => [...entries]));
  }

  private async *pathsOfEach(orgId: string, plugins: readonly Skill[]): AsyncGenerator<string[]> {
    for await (const [, files] of this.contents.streamedFilesOfEach(orgId, plugins))
      yield files.map(({ path }) => path);
  }

  private async *writeSkills(orgId: string, folders: readonly Folder[]): AsyncGenerator<WrittenFolder> {
    for await (const [, files] of this.served.filesOfEach(orgId, folders, variantOf))
      yield { ...(await writeSkillTree(files)), checksum: checksumOf(files) };
  }

  private async *writePlugins(
    orgId: string,
    plugins: readonly PluginFolder[],
  ): AsyncGenerator<WrittenFolder> {
    const allMerged = plugins.flatMap(({ merged }) => merged.map(({ folder }) => folder));
    const mergedFiles = this.served.filesOfEach(orgId, allMerged, variantOf);
    for await (const [plugin, uploaded] of this.contents.streamedFilesOfEach(orgId, plugins)) {
      const { slug, offer, links, merged } = plugin;
      const paths = new PluginPaths([...uploaded, ...links].map(({ path }) => path));
      const files = await offeredFiles(uploaded, offer);
      const outlines = await this.skills.outlinesOf(
        orgId,
        links.map(({ folder }) => folder),
      );
      const subtrees = links.map(({ path }, at) => ({ path, ...(outlines[at] as Outline) }));
      const lines = subtrees.map(({ path, folder, checksum }) =>
        inventoryLine(path, itemOf(folder, checksum)),
      );
      for (const part of merged) {
        lines.push(inventoryLine(part.path, itemOf(part.folder)));
        for (const file of await nextOf(mergedFiles)) {
          if (isPluginsOwn(offer.plugin.contents, part.path, file.path)) continue;
          const path = paths.claimFile(part.path, file.path);
          if (path) files.push({ ...file, path });
        }
      }
      const own = files.filter(({ path }) => !displacesInventory(path));
      const text = inventoryOf({ org: slug, plugin: itemOf(plugin, checksumOf(own)) }, lines);
      yield await writeSkillTree([...own, ...subtrees, { path: PLUGIN_INVENTORY, text }], {
        hasListings: true,
      });
    }
  }
}
