// Which folder an agent takes for a skill's name. Its transcript has the last word: see with-transcript.ts.
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isObject, parseJson } from '#libs/shared/kernel';
import { MARKETPLACE_NAME } from '#libs/formats/skill-copy';
import type { AgentFolders } from '../device/device-file.js';
import { smallTextAt } from '../disk-entry.js';
import { AGENT_FOLDERS } from '../sync/agents.js';
import { foldersUpToRoot } from '../transcripts/repository.js';
import { skillFolderOf } from '../transcripts/skill-reads.js';

const SETTINGS_BYTES = 4 << 20;
const MAX_MENTIONS = 20;
const NAME = /^(?:(\w[\w.-]{0,199}):)?(\w[\w .-]{0,199})$/;
/** `$deploy`, or `[$deploy](/path/SKILL.md)` as Codex's app writes it. */
const CODEX_MENTION = /\$(\w[\w-]{0,199}(?::\w[\w-]{0,199})?)(?:\]\((?:skill:\/\/)?([^)\n]{1,4096})\))?/g;
const CURSOR_MENTION = /(?<!\S)\/(\w[\w-]{0,199})(?![\w/-])/g;

const CLAUDE_MANAGED: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

const isSkill = (folder: string) => existsSync(join(folder, 'SKILL.md'));

const inProject = (cwd: string, ...paths: string[]) =>
  foldersUpToRoot(cwd).flatMap((folder) => paths.map((path) => join(folder, path)));

/** The folders of Claude Code's plugins. One that is installed for this project comes before the user's. */
function claudePlugins(home: string, cwd: string, named: string | undefined): string[] {
  const list = parseJson(smallTextAt(join(home, 'plugins', 'installed_plugins.json'), SETTINGS_BYTES) ?? '');
  const here: unknown[] = [undefined, ...foldersUpToRoot(cwd)];
  return Object.entries(isObject(list) && isObject(list.plugins) ? list.plugins : {})
    .filter(([id]) => named === undefined || id.startsWith(`${named}@`))
    .flatMap(([, installs]) => [installs].flat().filter(isObject))
    .filter(({ projectPath }) => here.includes(projectPath))
    .sort((one, other) => Number(!one.projectPath) - Number(!other.projectPath))
    .flatMap(({ installPath }) => (typeof installPath === 'string' ? join(installPath, 'skills') : []));
}

/** The administrator's skills come first, then the user's, the project's and the plugins'. */
export function claudeCopyOf(name: string, { home, skills }: AgentFolders, cwd: string): string | undefined {
  const [, plugin, skill] = NAME.exec(name) ?? [];
  if (!skill) return undefined;
  const { project } = AGENT_FOLDERS['claude-code'];
  const managed = join(CLAUDE_MANAGED[process.platform] ?? '/etc/claude-code', project);
  const findIn = (roots: string[]) => roots.map((root) => join(root, skill)).find(isSkill);
  const own = plugin ? undefined : findIn([managed, skills, ...inProject(cwd, project)]);
  return own ?? findIn(claudePlugins(home, cwd, plugin));
}

function codexRoots({ home, skills }: AgentFolders, cwd: string, plugin: string | undefined): string[] {
  if (!plugin) {
    const project = inProject(cwd, AGENT_FOLDERS.codex.project, '.codex/skills');
    return [...project, skills, join(home, 'skills'), '/etc/codex/skills'];
  }
  const cache = join(home, 'plugins', 'cache', MARKETPLACE_NAME, plugin);
  return existsSync(cache) ? readdirSync(cache).map((version) => join(cache, version, 'skills')) : [];
}

function mentionsIn(prompt: string, pattern: RegExp): RegExpExecArray[] {
  const distinct = new Map(Array.from(prompt.matchAll(pattern), (found) => [found[0], found]));
  return [...distinct.values()].slice(0, MAX_MENTIONS);
}

/** Codex loads nothing for a name that two skills have. */
export function codexCopiesIn(prompt: string, folders: AgentFolders, cwd: string): string[] {
  return mentionsIn(prompt, CODEX_MENTION).flatMap(([, name = '', path]) => {
    if (path) return skillFolderOf(path, cwd) ?? [];
    const [, plugin, skill = ''] = NAME.exec(name) ?? [];
    const found = codexRoots(folders, cwd, plugin)
      .map((root) => join(root, skill))
      .filter(isSkill);
    return new Set(found.map((folder) => realpathSync.native(folder))).size === 1 ? found.slice(0, 1) : [];
  });
}

/** Cursor attaches a skill that is typed as `/deploy`, and so never reads it. */
export function cursorCopiesIn(prompt: string, { skills }: AgentFolders, cwd: string): string[] {
  const { cursor, codex } = AGENT_FOLDERS;
  return mentionsIn(prompt, CURSOR_MENTION).flatMap(([, name = '']) => {
    const roots = [...inProject(cwd, cursor.project, codex.project), skills, join(homedir(), codex.user)];
    return roots.map((root) => join(root, name)).find(isSkill) ?? [];
  });
}
