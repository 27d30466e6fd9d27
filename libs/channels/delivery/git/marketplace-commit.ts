import { posix } from 'node:path';
import { MARKETPLACE_NAME, PLUGIN_INVENTORY } from '#libs/formats/skill-copy';
import { PLUGIN_FOLDER } from '#libs/formats/skill-format';
import { inventoryOf } from './inventory.js';
import { folderEntry, ObjectWriter, type TreeEntry, type WrittenObjects } from './objects.js';
import { safeName } from './safe-names.js';

/** Codex prefers a manifest in this folder to Claude Code's. */
export const CODEX_FOLDER = '.codex-plugin';

export const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

interface NamedTree {
  name: string;
  tree: string;
}

/** How a `skills` folder and its inventory name a skill. */
export interface SkillLines {
  entry: TreeEntry;
  inventoryLine: string;
}

interface Layout {
  slug: string;
  /** The skills of the org's own plugin. */
  loose: SkillLines[];
  /**
   * The other skills, by key. The `skills` CLI keeps one skill of each name, and plugins share names such as
   * `configure`. It looks in `skills/` first, where no client of plugins does.
   */
  others: SkillLines[];
  plugins: (NamedTree & { entry: Record<string, unknown> })[];
  renames: Record<string, string>;
  /** The names of the plugins that are no longer offered. */
  withdrawn: string[];
}

const entriesOf = (trees: NamedTree[]) => trees.map(({ name, tree }) => folderEntry(safeName(name), tree));
const sourceOf = (name: string) => `./plugins/${safeName(name)}`;

/**
 * Claude Code uninstalls a plugin that leaves the marketplace, and Codex goes on using it. Codex prefers a list of
 * its own, in which an empty plugin replaces each withdrawn one.
 */
async function writeCodexMarketplace(
  writer: ObjectWriter,
  marketplace: { plugins: object[] },
  withdrawn: string[],
): Promise<TreeEntry[]> {
  const folders: TreeEntry[] = [];
  for (const name of withdrawn) {
    const manifest = await writer.text(
      'plugin.json',
      json({ name, description: 'This plugin was withdrawn.' }),
    );
    folders.push(await writer.folder(safeName(name), [await writer.folder(CODEX_FOLDER, [manifest])]));
  }
  const empty = withdrawn.map((name) => ({ name, source: `./withdrawn/${safeName(name)}` }));
  const list = await writer.text(
    'marketplace.json',
    json({ ...marketplace, plugins: [...marketplace.plugins, ...empty] }),
  );
  return [
    await writer.folder('withdrawn', folders),
    await writer.folder('.agents', [await writer.folder('plugins', [list])]),
  ];
}

/**
 * The commit of a marketplace, around trees that exist already. The org's plugin has no `version`, so that
 * clients follow the commit.
 */
export async function writeMarketplace({
  slug,
  loose,
  others,
  plugins,
  renames,
  withdrawn,
}: Layout): Promise<WrittenObjects & { commit: string }> {
  const writer = new ObjectWriter({ hasListings: true });
  const skillsFolder = async (skills: SkillLines[]) =>
    skills.length > 0
      ? [
          await writer.folder(
            'skills',
            skills.map(({ entry }) => entry),
          ),
        ]
      : [];
  const inventory = (skills: SkillLines[]) => {
    const lines = skills.map(({ inventoryLine }) => inventoryLine);
    return writer.text(posix.basename(PLUGIN_INVENTORY), inventoryOf({ org: slug }, lines));
  };
  const marketplace = {
    name: MARKETPLACE_NAME,
    owner: { name: slug },
    forceRemoveDeletedPlugins: true,
    ...(Object.keys(renames).length > 0 && { renames }),
    plugins: [
      { name: slug, source: sourceOf(slug) },
      ...plugins.map(({ name, entry }) => ({ ...entry, name, source: sourceOf(name) })),
    ],
  };
  const own = await writer.folder(safeName(slug), [
    await writer.folder(PLUGIN_FOLDER, [
      await writer.text('plugin.json', json({ name: slug })),
      await inventory(loose),
    ]),
    ...(await skillsFolder(loose)),
  ]);
  const root = await writer.tree([
    // Else a client's `core.autocrlf` would change approved bytes.
    await writer.text('.gitattributes', '* -text\n'),
    await writer.folder(PLUGIN_FOLDER, [
      await writer.text('marketplace.json', json(marketplace)),
      await inventory(others),
    ]),
    await writer.folder('plugins', [own, ...entriesOf(plugins)]),
    ...(await skillsFolder(others)),
    ...(withdrawn.length > 0 ? await writeCodexMarketplace(writer, marketplace, withdrawn) : []),
  ]);
  return { commit: await writer.parentlessCommit(root, `Skills of ${slug}`), ...writer.written };
}
