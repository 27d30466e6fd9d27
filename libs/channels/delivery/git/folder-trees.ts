import { isPluginsOwn } from '#libs/shared/contracts';
import { Injectable } from '@nestjs/common';
import type { Head } from '#libs/infra/event-store';
import { PLUGIN_INVENTORY } from '#libs/formats/skill-copy';
import { textFile, type BundleFile } from '#libs/formats/skill-format';
import { Contents, deliveredName, ServedSkills, type Skill } from '#libs/library/skills';
import { SkillCache } from '../caches.js';
import { innermostFirst, PluginPaths } from '../domain/skill-placement.js';
import { checksumOf, displacesInventory, inventoryOf, itemOf, type PlacedSkill } from './inventory.js';
import type { PackedObjects } from './objects.js';
import { offeredFiles, type PluginOffer } from './plugin-offers.js';
import { writeSkillTree, type SkillTree, type Subtree } from './skill-tree.js';

const TREES_BYTES = 256 << 20;
const OUTLINES_BYTES = 64 << 20;
const BYTES_PER_ID = 100;
const BYTES_PER_OBJECT = 400;

interface WrittenFolder extends SkillTree {
  checksum?: string;
}

/** A skill's or a plugin's folder. Its objects are made when they are needed, and the same each time. */
export interface Folder extends Skill {
  /** Tells apart the folders that are made of one version. */
  variant: string;
  write: (orgId: string) => Promise<WrittenFolder>;
}

/** All that a commit needs of a folder. It is kept apart, so that it outlasts the content in the cache. */
export interface Outline {
  tree: string;
  objectIds: string[];
  checksum?: string;
}

const variantOf = ({ variant }: Folder) => variant;

const bytesOf = ({ objects }: SkillTree) =>
  [...objects.values()].reduce((sum, { length }) => sum + length + BYTES_PER_OBJECT, 0);

/** Served skills and plugins as git's trees. */
@Injectable()
export class FolderTrees {
  private readonly trees = new SkillCache<WrittenFolder, Folder>({
    maxBytes: TREES_BYTES,
    bytesOf,
    variantOf,
    make: (orgId, folder) => folder.write(orgId),
  });

  private readonly outlines = new SkillCache<Outline, Folder>({
    maxBytes: OUTLINES_BYTES,
    bytesOf: ({ objectIds }) => objectIds.length * BYTES_PER_ID,
    variantOf,
    make: async (orgId, folder) => {
      const { id, objects, checksum } = await this.trees.get(orgId, folder);
      return { tree: id, objectIds: [...objects.keys()], checksum };
    },
  });

  constructor(
    private readonly served: ServedSkills,
    private readonly contents: Contents,
  ) {}

  ofSkill(skill: Skill, name = deliveredName(skill)): Folder {
    const write = async (orgId: string) => {
      const files = await this.served.files(orgId, skill, name);
      return { ...(await writeSkillTree(files)), checksum: checksumOf(files) };
    };
    return { ...skill, variant: name, write };
  }

  /** The plugin's folder, and those of the skills that it links to. A change of one skill rewrites no other. */
  async ofPlugin({ orgId, slug }: Head, offer: PluginOffer): Promise<{ folder: Folder; linked: Folder[] }> {
    const { plugin } = offer;
    const ownPaths = (await this.contents.open(orgId, plugin)).files.map(({ path }) => path);
    const parts = innermostFirst(plugin.skills);
    const taken = new PluginPaths(ownPaths);
    const whole = new Set(parts.filter(({ path }) => !displacesInventory(path) && taken.claimFolder(path)));
    const links = [...whole].map(({ path, skill, name }) => ({ path, folder: this.ofSkill(skill, name) }));

    const write = async () => {
      const paths = new PluginPaths([...ownPaths, ...links.map(({ path }) => path)]);
      const files: BundleFile[] = offeredFiles(await this.contents.files(orgId, plugin), offer);
      const subtrees: Subtree[] = [];
      const skills: PlacedSkill[] = [];
      for (const { path, folder } of links) {
        const { tree, checksum } = await this.outlines.get(orgId, folder);
        subtrees.push({ path, tree });
        skills.push({ path, item: itemOf(folder, checksum) });
      }
      for (const part of parts.filter((each) => !whole.has(each))) {
        skills.push({ path: part.path, item: itemOf(part.skill) });
        for (const file of await this.served.files(orgId, part.skill, part.name)) {
          if (isPluginsOwn(plugin.contents, part.path, file.path)) continue;
          const path = paths.claimFile(part.path, file.path);
          if (path) files.push({ ...file, path });
        }
      }
      const own = files.filter(({ path }) => !displacesInventory(path));
      const inventory = inventoryOf({ org: slug, plugin: itemOf(plugin, checksumOf(own)) }, skills);
      return writeSkillTree([...own, ...subtrees, textFile(PLUGIN_INVENTORY, inventory)]);
    };
    return { folder: { ...plugin, variant: offer.stamp, write }, linked: links.map(({ folder }) => folder) };
  }

  async outlinesOf(orgId: string, folders: readonly Folder[]): Promise<Map<Folder, Outline>> {
    const outlines: Outline[] = [];
    for await (const batch of this.outlines.inBatches(orgId, folders)) outlines.push(...batch);
    return new Map(folders.map((folder, at) => [folder, outlines[at] as Outline]));
  }

  async *objectsOf(orgId: string, folders: readonly Folder[]): AsyncGenerator<PackedObjects[]> {
    for await (const trees of this.trees.inBatches(orgId, folders)) yield trees.map(({ objects }) => objects);
  }
}
