import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  type Stats,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { decode, markOf } from '#libs/formats/files';
import { entryAt } from '../disk.js';
import { Failure } from '../failure.js';

const MAX_MIB = 64;

export const unusable = (place: string, cause: string): Failure =>
  new Failure('invalid_settings', `${place} cannot be used: ${cause}. Mend that, and run this again.`);

const codeOf = (error: unknown) => String((error as NodeJS.ErrnoException).code);

/** The text with its byte order mark, or undefined if there is no file. */
export function readSettingsText(path: string): string | undefined {
  let bytes: Buffer;
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw unusable(path, 'it is not a file');
    if (stats.size > MAX_MIB << 20) throw unusable(path, `it is larger than ${MAX_MIB} MiB`);
    bytes = readFileSync(path);
  } catch (error) {
    if (error instanceof Failure) throw error;
    if (codeOf(error) === 'ENOENT') return undefined;
    throw unusable(path, `it cannot be read (${codeOf(error)})`);
  }
  const text = (markOf(bytes)?.encoding ?? 'utf-8') === 'utf-8' ? decode(bytes) : undefined;
  if (text === undefined) throw unusable(path, 'it is not saved as UTF-8');
  return text;
}

/** Dotfiles are often links, which must stay links, even one whose target is still to be made. */
export function targetOf(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  if (!entryAt(path)?.isSymbolicLink()) return path;
  return targetOf(resolve(realpathSync(dirname(path)), readlinkSync(path)));
}

/** The real path of a folder that need not exist yet. */
export const withoutLinks = (path: string): string =>
  existsSync(path) ? realpathSync(path) : join(withoutLinks(dirname(path)), basename(path));

/** The folder and those above it, as far as they do not exist. */
export const missingFolders = (folder: string): string[] =>
  existsSync(folder) ? [] : [folder, ...missingFolders(dirname(folder))];

export function assertWritable(path: string): void {
  const target = targetOf(path);
  const folder = dirname(missingFolders(dirname(target)).at(-1) ?? target);
  for (const each of existsSync(target) ? [target, folder] : [folder]) {
    try {
      accessSync(each, constants.W_OK);
    } catch (error) {
      throw unusable(path, `this user may not write ${each === path ? 'it' : each} (${codeOf(error)})`);
    }
  }
}

/** Without a text, it deletes the file. */
export function writeSettingsText(path: string, text: string | undefined): void {
  const target = targetOf(path);
  const stats = statSync(target, { throwIfNoEntry: false });
  if (text === undefined) rmSync(target, { force: true });
  // A rename would part it from its other names.
  else if (stats && stats.nlink > 1) writeFileSync(target, text, { flush: true });
  else replaceFile(target, text, stats);
}

/** In one step, and with the mode and owner that it had. */
function replaceFile(target: string, text: string, stats: Stats | undefined): void {
  mkdirSync(dirname(target), { recursive: true });
  const draft = `${target}.skillhive-draft`;
  try {
    rmSync(draft, { force: true });
    writeFileSync(draft, text, { mode: 0o600, flag: 'wx', flush: true });
    if (stats && process.getuid?.() === 0) chownSync(draft, stats.uid, stats.gid);
    if (stats) chmodSync(draft, stats.mode);
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}
