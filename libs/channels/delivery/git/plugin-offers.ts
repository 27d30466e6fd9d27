import { offeredName, pluginNameOf } from '#libs/shared/contracts';
import { isObject, parseJson, sha256 } from '#libs/shared/kernel';
import { PLUGIN_MANIFEST, textFile, textOf, toPluginKey, type BundleFile } from '#libs/formats/skill-format';
import {
  inMemory,
  wholeFile,
  type PluginView,
  type ServedPlugin,
  type StreamedFile,
} from '#libs/library/skills';
import { offeredFields, type Offer } from '../domain/offered-manifest.js';
import { CODEX_FOLDER, json } from './marketplace-commit.js';

const CODEX_MANIFEST = `${CODEX_FOLDER}/plugin.json`;
const STAMP_DIGITS = 12;

export interface PluginOffer extends Offer {
  plugin: ServedPlugin;
  /** The name that it is installed by. */
  name: string;
}

const isRenamed = ({ name, plugin }: PluginOffer) => name !== plugin.contents.name;

export function offersOf({ plugins }: PluginView, slug: string): PluginOffer[] {
  const nameOf = ({ key, contents }: ServedPlugin) => offeredName({ key, name: contents.name }, slug);
  const names = new Map(plugins.map((plugin) => [plugin.key, nameOf(plugin)]));
  const nameHere = (name: string) => names.get(toPluginKey(name));
  return plugins.map((plugin) => {
    const { revision, skills, contents } = plugin;
    const name = nameOf(plugin);
    const parts = skills.map((part) => [part.path, part.name, part.skill.key, part.skill.revision.digest]);
    const needed = contents.dependencies.map((dependency) => nameHere(dependency.replace(/@.*/s, '')));
    const stamp = sha256(JSON.stringify([slug, name, revision.digest, parts, needed])).slice(0, STAMP_DIGITS);
    return { plugin, name, stamp, nameHere, skillPaths: skills.map(({ path }) => path) };
  });
}

/**
 * The plugins that a client may have installed, and must no longer use. One that waits for its first approval is
 * none. One that the selection leaves out is, or its copy would stay in use and miss every fix.
 */
export function withdrawnIn({ allPlugins, plugins }: PluginView, slug: string): string[] {
  const offered = new Set(plugins.map(({ key }) => key));
  return allPlugins
    .filter(({ key, state, entry }) => !offered.has(key) && (state !== 'pending' || entry.withdrawn))
    .map(({ key, revision }) => offeredName({ key, name: revision.manifest.plugin?.name ?? '' }, slug));
}

/** Former names, by which clients move an installed plugin to its new one. None may take over another's users. */
export function renamesOf(offers: PluginOffer[], { allPlugins }: PluginView, slug: string) {
  const inUse = allPlugins.filter(({ state }) => state !== 'archived').map(({ key }) => pluginNameOf(key));
  const taken = new Set([slug, ...inUse, ...offers.map(({ name }) => name)].map(toPluginKey));
  const renames = offers.flatMap(({ name, plugin }) =>
    plugin.contents.aliases
      .filter((alias) => !taken.has(toPluginKey(alias)))
      .map((alias) => [alias, name] as const),
  );
  return Object.fromEntries(renames);
}

/** What its entry in the marketplace declares. A renamed plugin gets a manifest, which `strict: false` forbids. */
export function entryOf(offer: PluginOffer): Record<string, unknown> {
  return {
    ...offeredFields(offer.plugin.contents.entry, offer),
    ...(isRenamed(offer) && { strict: undefined }),
  };
}

function fieldsIn(file: BundleFile | undefined): Record<string, unknown> | undefined {
  const fields = file && parseJson(textOf(file) ?? '');
  return isObject(fields) ? fields : undefined;
}

/** The plugin's own files. A manifest is written anew only if one of its fields has to change. */
export async function offeredFiles(uploaded: StreamedFile[], offer: PluginOffer): Promise<StreamedFile[]> {
  const files = new Map(uploaded.map((file) => [file.path, file]));
  const put = (path: string, fields: object) => files.set(path, inMemory(textFile(path, json(fields))));
  const manifest = files.get(PLUGIN_MANIFEST);
  const written = fieldsIn(manifest && (await wholeFile(manifest)));
  const offered = written && offeredFields(written, offer);
  if (offered && json(offered) !== json(written)) put(PLUGIN_MANIFEST, offered);
  const { namespace } = offer.plugin.contents;
  if (offer.name !== namespace) {
    // Claude Code names commands after the manifest, whatever the entry is called. Codex wants the two alike.
    if (!files.has(PLUGIN_MANIFEST)) put(PLUGIN_MANIFEST, { name: namespace });
    put(CODEX_MANIFEST, { ...offered, name: offer.name });
  }
  return [...files.values()];
}
