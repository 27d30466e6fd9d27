import { posix } from 'node:path';
import { foldPath } from '#libs/shared/contracts';
import { orRefusal, Refusal, sha256 } from '#libs/shared/kernel';
import type { BundleFile } from '../bundle/bundle.js';
import { isSkillFileName, SKILL_FILE } from '../bundle/paths.js';
import { identify, type Identified } from './identify.js';
import { Layout } from './layout.js';
import { PLUGIN_MANIFEST } from './names.js';
import { assertFew, possiblePagesOf } from './read-plugin.js';
import { readSettingsFile } from './settings-file.js';
import { findUnasked, inFrontmatter, type Unasked } from './unasked.js';

const NO_LAYOUT = new Layout(undefined, {});

/** The hooks in a skill's own frontmatter. */
export function hooksOfSkill(files: readonly BundleFile[]): Identified[] {
  const found = files.filter(({ path }) => path === SKILL_FILE).flatMap(inFrontmatter);
  return found.length > 0 ? identify(found, files, NO_LAYOUT).unasked : [];
}

/** A client loads a folder of skills that has a plugin's manifest as a plugin. This is what would then run. */
export function unaskedAsPlugin(files: readonly BundleFile[]): Identified[] {
  const manifest = files.find(({ path }) => foldPath(path) === PLUGIN_MANIFEST);
  if (!manifest) return [];
  const unasked = orRefusal(() => {
    const layout = new Layout(readSettingsFile(manifest.path, manifest), {});
    const skills = files.filter(({ path }) => isSkillFileName(posix.basename(path)));
    const found = findUnasked(layout, files, [...possiblePagesOf(layout, files), ...skills]);
    assertFew(found);
    return identify(found, files, layout).unasked;
  });
  if (!(unasked instanceof Refusal)) return unasked;
  // A client may make more of it, so any change counts.
  const id = sha256(JSON.stringify(files.map(({ path, bytes }) => [path, sha256(bytes)]))).slice(0, 24);
  const unread: Unasked = {
    kind: 'alsoRuns',
    name: 'unreadable plugin',
    file: manifest.path,
    settings: { value: unasked.message },
  };
  return [{ ...unread, id }];
}
