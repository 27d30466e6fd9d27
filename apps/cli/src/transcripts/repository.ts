// Hooks load this file. It reads git's files itself, as starting git would take longer than a hook may.
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { smallTextAt } from '../disk-entry.js';

const CONFIG_BYTES = 1 << 20;
const MAX_REMOTE_CHARACTERS = 2000;
const URL_FORM = /^(?!file:)[a-z][a-z\d+.-]*:\/\/(?:.*@)?(\[[\da-f:.]+\]|[\w.-]+)(?::\d*)?\/([^?#]+)/i;
/** A single letter before the colon is a drive. */
const SCP_FORM = /^(?:[^/]*@)?([\w.-]{2,}):(?!\/\/)([^?#@]+)$/;

/** `git@github.com:acme/web.git` gives `github.com/acme/web`. A remote on this machine gives nothing. */
export function normaliseRemote(remote: string): string | undefined {
  if (remote.length > MAX_REMOTE_CHARACTERS) return undefined;
  const [, host, path] = URL_FORM.exec(remote.trim()) ?? SCP_FORM.exec(remote.trim()) ?? [];
  if (!host || !path || /^(file|localhost)$/i.test(host)) return undefined;
  const steps = path.split('/').filter(Boolean);
  return [host.toLowerCase(), ...steps].join('/').replace(/\.git$/, '');
}

/** Agents' sandboxes leave `.git` folders with no repository in them, in /tmp for example. */
const isRoot = (folder: string): boolean =>
  ['HEAD', 'config'].some((name) => existsSync(join(folder, '.git', name))) ||
  gitDirNamedIn(folder) !== undefined;

/** In a worktree or a submodule, `.git` is a file that says where the rest is. */
const gitDirNamedIn = (root: string) => /^gitdir: (.+)/.exec(textAt(root, '.git'))?.[1]?.trim();

const textAt = (...path: string[]) => smallTextAt(join(...path), CONFIG_BYTES) ?? '';

/** The folder and those above it, up to its repository's root if it is in one. */
export function foldersUpToRoot(cwd: string): string[] {
  const folder = resolve(cwd);
  const isLast = isRoot(folder) || dirname(folder) === folder;
  return isLast ? [folder] : [folder, ...foldersUpToRoot(dirname(folder))];
}

/** The root of the folder's repository, or else the folder. */
export function rootOf(cwd: string): string {
  const last = foldersUpToRoot(cwd).at(-1) ?? cwd;
  return isRoot(last) ? last : cwd;
}

function configOf(root: string): string {
  const gitDir = resolve(root, gitDirNamedIn(root) ?? '.git');
  return textAt(resolve(gitDir, textAt(gitDir, 'commondir').trim()), 'config');
}

function remotesIn(config: string): Map<string, string> {
  const remotes = new Map<string, string>();
  let name: string | undefined;
  for (const line of config.split('\n').map((text) => text.trim())) {
    if (line.startsWith('[')) name = /^\[remote\s+"(.*)"\]/i.exec(line)?.[1];
    const [, quoted, bare] = /^url\s*=\s*(?:"([^"]*)"|(\S+))/i.exec(line) ?? [];
    const url = quoted ?? bare;
    if (name !== undefined && url && !remotes.has(name)) remotes.set(name, url);
  }
  return remotes;
}

/** The remote `origin` of the repository that holds this folder, or else its first remote on another machine. */
export function repositoryAt(cwd: string): string | undefined {
  const remotes = remotesIn(configOf(rootOf(cwd)));
  return [remotes.get('origin') ?? '', ...remotes.values()].map(normaliseRemote).find(Boolean);
}
