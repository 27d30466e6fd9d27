// Codex runs a user's hook only if config.toml holds the hook's digest, under a key that names its position.
import { basename, dirname, join } from 'node:path';
import { byText, isObject, sha256 } from '#libs/shared/kernel';
import { valueAt, type Settings } from './format.js';
import { handlersIn, isOwnHandler, type Handler } from './own-entries.js';
import { withoutLinks } from './settings-disk.js';
import type { Entry, SettingsFile } from './settings-file.js';

const labelOf = (event: string) => event.replace(/\B[A-Z]/g, '_$&').toLowerCase();

const sorted = (_key: string, value: unknown) =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(byText(([key]) => key))) : value;

function digestOf({ event, value, item }: Handler): string {
  const identity = {
    event_name: labelOf(event),
    matcher: valueAt(item, ['matcher']),
    hooks: [{ async: false, ...(value as object) }],
  };
  return `sha256:${sha256(JSON.stringify(identity, sorted))}`;
}

/** Codex resolves the links in its folder's path only when CODEX_HOME is set, so a hook may have two keys. */
function statePathsOf(hooksFile: string, { event, path }: Handler): string[][] {
  const spellings = new Set([hooksFile, join(withoutLinks(dirname(hooksFile)), basename(hooksFile))]);
  return [...spellings].map((file) => ['hooks', 'state', [file, labelOf(event), path[2], path[4]].join(':')]);
}

/** The entries that trust Skillhive's own hooks, and no other. */
export function trustEntries(hooks: SettingsFile): Entry[] {
  return handlersIn(hooks.settings)
    .filter(isOwnHandler)
    .flatMap((handler) =>
      statePathsOf(hooks.path, handler).map((path) => ({ path, value: { trusted_hash: digestOf(handler) } })),
    );
}

/** Once our hooks are out, the user's later ones have moved up. Their trust must move with them. */
export function moveTrust(before: Settings, hooks: SettingsFile, config: SettingsFile): void {
  const after = handlersIn(hooks.settings);
  for (const [index, was] of handlersIn(before)
    .filter((handler) => !isOwnHandler(handler))
    .entries()) {
    const now = after[index];
    if (!now || now.path.join() === was.path.join()) continue;
    const targets = statePathsOf(hooks.path, now);
    for (const [spelling, source] of statePathsOf(hooks.path, was).entries()) {
      const [value, path] = [valueAt(config.settings, source), targets[spelling]];
      if (!path || !isObject(value)) continue;
      config.remove(source);
      config.remove(path);
      config.put({ path, value });
    }
  }
}
