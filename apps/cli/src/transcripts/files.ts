import { createReadStream, existsSync, statSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import iconv from 'iconv-lite';
import { markOf } from '#libs/formats/files';
import { readStart } from '../disk.js';
import { Failure } from '../failure.js';
import { variable } from '../host.js';

/** Far above a line with pasted images, and below what a string can hold. */
const MAX_LINE_CHARACTERS = 128 << 20;

/** Where Claude Code and Codex keep their sessions. */
export function defaultFolders(env: NodeJS.ProcessEnv): string[] {
  const codex = variable(env, 'CODEX_HOME') ?? join(homedir(), '.codex');
  const folders = [
    join(variable(env, 'CLAUDE_CONFIG_DIR') ?? join(homedir(), '.claude'), 'projects'),
    join(codex, 'sessions'),
    join(codex, 'archived_sessions'),
  ];
  const found = folders.filter((folder) => existsSync(folder));
  if (found.length > 0) return found;
  throw new Failure(
    'not_found',
    `There is nothing at ${folders.slice(0, 2).join(' or ')}. Name a transcript, or a folder that holds some.`,
  );
}

async function transcriptsAt(path: string): Promise<string[]> {
  const found = await stat(path).catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    throw new Failure(
      'not_found',
      `There is nothing at ${path}. Name a transcript, or a folder that holds some.`,
    );
  });
  if (!found.isDirectory()) return [path];
  const names = await readdir(path, { recursive: true });
  return names.filter((name) => /\.jsonl$/i.test(name)).map((name) => join(path, name));
}

/** The files that are named, and the `.jsonl` files below the folders that are. */
export async function findTranscripts(paths: string[]): Promise<string[]> {
  const found = await Promise.all(paths.map((path) => transcriptsAt(resolve(path))));
  return [...new Set(found.flat())].sort();
}

/** None on a machine without sessions. */
export const defaultTranscripts = (env: NodeJS.ProcessEnv): Promise<string[]> =>
  Promise.resolve()
    .then(() => findTranscripts(defaultFolders(env)))
    .catch(() => []);

/** Those that are still there. */
export const newestFirst = (paths: string[]): string[] =>
  [...new Set(paths)]
    .flatMap((path) => (existsSync(path) ? { path, time: statSync(path).mtimeMs } : []))
    .sort((one, other) => other.time - one.time)
    .map(({ path }) => path);

/** Holds one line at a time. Unlike readline, it leaves alone the separators that JSON allows in a string. */
export async function* linesOf(path: string, start?: number): AsyncGenerator<string> {
  // A transcript is streamed, so its mark is read first.
  const decoder = iconv.getDecoder(markOf(await readStart(path, 4))?.encoding ?? 'utf-8');
  let line = '';
  for await (const chunk of createReadStream(path, { start })) {
    const [rest = '', ...others] = decoder.write(chunk as Buffer).split(/[\r\n]/);
    if (line.length < MAX_LINE_CHARACTERS) line += rest;
    for (const next of others) {
      yield line;
      line = next;
    }
  }
  yield line + (decoder.end() ?? '');
}
