import { renameSync } from 'node:fs';
import { mkdir, mkdtemp } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { OrgClient } from '#libs/shared/client';
import { isPluginsOwn, pluginNameOf, type PluginContents, type SkillItem } from '#libs/shared/contracts';
import { quote } from '#libs/shared/kernel';
import {
  createBundle,
  PLUGIN_DESCRIPTOR,
  PLUGIN_MANIFEST,
  textFile,
  toPluginKey,
  type BundleFile,
} from '#libs/formats/skill-format';
import type { Action } from '../commands/action.js';
import { discard, entryAt, writeSkill } from '../disk.js';
import { Failure } from '../failure.js';
import { mapConcurrently } from '../pool.js';
import { READ_LIMITS } from '../sources/local-source.js';
import { DOWNLOADS } from '../sync/remote.js';
import { folderOf } from '../sync/target.js';
import { pluginListView } from '../views/plugins.js';
import { skillDetailView } from '../views/skills.js';
import { count } from '../views/words.js';
import { listPlugins, listSkills, listVisiblePlugins, selectedOnly } from './skill-catalog.js';

/** It takes a name or a key. */
const keyOf = (name: string) => toPluginKey(pluginNameOf(name));

export const pluginList: Action<'plugin list'> = async (session, { state, asOf, all }) => {
  const org = await session.org();
  if (state !== undefined || asOf !== undefined || session.terminal.isJson) {
    session.terminal.result(await listPlugins(org, { state, asOf, all }), pluginListView);
    return;
  }
  const page = await listVisiblePlugins(org);
  session.terminal.result(all ? page : selectedOnly(page), pluginListView);
};

export const pluginShow: Action<'plugin show'> = async (session, { name, version, asOf }) => {
  session.terminal.result(
    await (await session.skills()).get(keyOf(name), { version, asOf }),
    skillDetailView,
  );
};

/** Its paths are checked, so each stays inside the folder that it is joined to. */
async function download({ skills }: OrgClient, { key, version, digest }: SkillItem): Promise<BundleFile[]> {
  const { files } = await skills.get(key, { version });
  const read = async ({ path, executable }: (typeof files)[number]) => ({
    path,
    executable,
    bytes: await skills.getFile(key, path, { version }),
  });
  const bundle = createBundle(await mapConcurrently(files, DOWNLOADS, read), READ_LIMITS);
  if (bundle.digest === digest) return bundle.files;
  throw new Failure('unexpected_answer', `${key} changed while it was read. Run the command again.`);
}

/** Outside a marketplace, a plugin that only its entry described needs that as its manifest. */
function standingAlone(
  files: BundleFile[],
  { name, entry: { strict, ...entry } }: PluginContents,
): BundleFile[] {
  const own = files.filter(({ path }) => path !== PLUGIN_DESCRIPTOR);
  if (own.some(({ path }) => path === PLUGIN_MANIFEST)) return own;
  return [...own, textFile(PLUGIN_MANIFEST, `${JSON.stringify({ name, ...entry }, null, 2)}\n`)];
}

export const pluginExport: Action<'plugin export'> = async (session, input) => {
  const [org, key, dir] = [await session.org(), keyOf(input.name), folderOf(input, session.env)];
  const item = (await listPlugins(org, { all: true })).items.find((each) => each.key === key);
  if (!item?.plugin)
    throw new Failure(
      'not_found',
      `No plugin is served as ${quote(input.name)}. See "skillhive plugin list".`,
    );
  const target = join(dir, pluginNameOf(key));
  if (entryAt(target) && !input.force)
    throw new Failure('in_the_way', `${target} exists. Move it away, or replace it with --force.`);

  const files = new Map(
    standingAlone(await download(org, item), item.plugin).map((file) => [file.path, file]),
  );
  const served = new Map(
    (await listSkills(org.skills, { all: true })).items
      .filter(({ plugins }) => plugins?.includes(key))
      .map((skill) => [skill.key, skill]),
  );
  const [skills, missing] = [[] as string[], [] as string[]];
  for (const { path: folder, key: own } of item.plugin.skills) {
    const skill = served.get(own);
    (skill ? skills : missing).push(own);
    for (const file of skill ? await download(org, skill) : []) {
      const path = posix.join(folder, file.path);
      if (!files.has(path) && !isPluginsOwn(item.plugin, folder, file.path))
        files.set(path, { ...file, path });
    }
  }

  await mkdir(dir, { recursive: true });
  const stage = await mkdtemp(join(dir, '.skillhive-export-'));
  try {
    writeSkill(join(stage, 'new'), createBundle([...files.values()], READ_LIMITS).files);
    if (entryAt(target)) renameSync(target, join(stage, 'old'));
    renameSync(join(stage, 'new'), target);
  } finally {
    await discard(stage);
  }
  session.terminal.result({ key, version: item.version, folder: target, skills, missing }, () => [
    `Exported ${key} v${item.version} with ${count(skills.length, 'skill')} to ${target}.`,
    ...(missing.length > 0 ? [`Not served, and so left out: ${missing.join(', ')}.`] : []),
  ]);
};
