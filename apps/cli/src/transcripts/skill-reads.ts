// Codex and Cursor have no tool for skills, so a load shows as a read of SKILL.md. Hooks load this file.
import { homedir } from 'node:os';
import { basename, dirname, resolve } from 'node:path';
import { fixedVersionIn } from '#libs/shared/contracts';
import { isObject, parseJson } from '#libs/shared/kernel';

const SKILL_FILE = 'SKILL.md';
const MAX_COMMAND_CHARACTERS = 16_384;
const READERS = /^(cat|bat|sed|awk|head|tail|less|more|nl|type|gc|get-content)$/i;
const SHELLS = /^(ba|z|da)?sh$|^(pwsh|powershell)(\.exe)?$/i;
/** An operator, or a word with its quotes. */
const TOKEN = /[;&|\n()]+|\d?>+&?|<+|(?:"[^"]*"|'[^']*'|\\.|[^\s;&|()<>"'\\])+/g;
const QUOTED = /"([^"]*)"|'([^']*)'|\\([ ()])/g;
const HOME = /^(~|\$HOME|\$\{HOME\}|\$env:USERPROFILE)(?=$|[\\/])/;

const pathOf = (word: string, cwd: string) => resolve(cwd, word.replace(HOME, homedir));

/** The skill's folder, if the path is that of a SKILL.md. */
export const skillFolderOf = (path: string, cwd: string): string | undefined =>
  basename(path) === SKILL_FILE ? dirname(pathOf(path, cwd)) : undefined;

/** Each simple command's words, less the files that it writes. What follows `<<` is text, and no command. */
function commandsIn(script: string): string[][] {
  const commands: string[][] = [[]];
  let isTarget = false;
  for (const [token] of script.matchAll(TOKEN)) {
    if (token === '<<') break;
    if (/^[;&|\n()]/.test(token)) commands.push([]);
    else if (!isTarget) commands.at(-1)?.push(token.replace(QUOTED, '$1$2$3'));
    isTarget = /^\d?>/.test(token);
  }
  return commands;
}

/** The folders whose SKILL.md a shell command prints. It may be given as a line, or as a program's arguments. */
export function skillFoldersReadBy(command: unknown, startsIn: string): string[] {
  const folders: string[] = [];
  const script = typeof command === 'string' && command.includes(SKILL_FILE) ? command : '';
  const commands = Array.isArray(command)
    ? [command.filter((word) => typeof word === 'string')]
    : commandsIn(script.slice(0, MAX_COMMAND_CHARACTERS));
  let cwd = startsIn;
  for (const [path = '', ...words] of commands) {
    const program = basename(path);
    if (program === 'cd') cwd = pathOf(words[0] ?? '~', cwd);
    if (SHELLS.test(program)) folders.push(...skillFoldersReadBy(words.at(-1), cwd));
    const edits = program === 'sed' && words.some((word) => /^-[A-Za-z]*i|^--in-place/.test(word));
    if (READERS.test(program) && !edits)
      folders.push(...words.flatMap((word) => skillFolderOf(word, cwd) ?? []));
  }
  return [...new Set(folders)];
}

/** As agents spell it: a plugin's skill has the plugin's name before its own. */
export function skillNameOf(folder: string): string {
  const plugin = /[\\/]plugins[\\/]cache[\\/][^\\/]+[\\/]([^\\/]+)[\\/]/.exec(folder)?.[1];
  return plugin ? `${plugin}:${basename(folder)}` : basename(folder);
}

/** The fixed version that a result of `read_skill` names. Each agent wraps the result in its own way. */
export function versionIn(result: unknown): number | undefined {
  if (typeof result === 'string')
    return /^[[{]/.test(result) ? versionIn(parseJson(result)) : fixedVersionIn(result);
  if (Array.isArray(result)) return versionIn(result[0]);
  return isObject(result) ? versionIn(result.content ?? result.text) : undefined;
}
