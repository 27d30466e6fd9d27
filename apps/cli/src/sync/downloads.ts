import { PassThrough, Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { createGunzip } from 'node:zlib';
import { backoffMs } from '#libs/shared/backoff';
import { ApiError, problemOf, type FoldersClient } from '#libs/shared/client';
import { MAX_FOLDERS_PER_ARCHIVE, type FolderForm, type ServedFolder } from '#libs/shared/contracts';
import { chunks, quote } from '#libs/shared/kernel';
import {
  createBundle,
  DEFAULT_BUNDLE_LIMITS,
  END_OF_TAR,
  readFolderArchive,
  SKILL_FILE,
  type ArchivedFolder,
  type Bundle,
} from '#libs/formats/skill-format';
import { Failure, hasCode } from '../failure.js';
import { isFatal, unusable } from './remote.js';

/** Delivery may add a file to a skill that is at the limits, and lengthen another. */
const DELIVERED_LIMITS = {
  maxFiles: DEFAULT_BUNDLE_LIMITS.maxFiles + 1,
  maxBytes: DEFAULT_BUNDLE_LIMITS.maxBytes + (1 << 20),
};
/** How many downloads in a row may break off without bringing a skill. */
const ATTEMPTS = 3;
const BACKOFF = { firstMs: 100, longestMs: 2000, jitter: -0.5 };
const SILENCE_MS = 120_000;

const LET_THROUGH = 'pass POST …/folders/archive unchanged, or list the server in NO_PROXY.';
const CHANGED = `A proxy or a virus scanner may have changed it. Have it ${LET_THROUGH}`;
const TOO_OLD =
  'The server is older than this CLI, and cannot send skills as one archive. ' +
  "Upgrade the server, or use a CLI of the server's version.";

/** Every path in `files` stays inside the folder that it is joined to. */
export type Download = { served: ServedFolder } & ({ files: Bundle['files'] } | { error: unknown });

interface Options {
  form: FolderForm;
  signal?: AbortSignal;
}

export class BrokenOff extends ApiError {
  constructor(cause?: unknown) {
    const detail = `The download from the server broke off. Check the network, and try again. If a proxy cuts it short, have it ${LET_THROUGH}`;
    super(problemOf('unreachable', detail), { cause });
  }
}

function checked(served: ServedFolder, folder: ArchivedFolder, form: FolderForm): Download {
  try {
    if ('fault' in folder) throw folder.fault;
    const { files, digest } = createBundle(folder.files, DELIVERED_LIMITS);
    if (!files.some(({ path }) => path === SKILL_FILE)) throw new Error(`it has no ${SKILL_FILE}`);
    if (digest !== folder.digest || (form === 'uploaded' && digest !== served.digest))
      throw new Error('it has another digest');
    return { served, files };
  } catch (error) {
    return { served, error: unusable(`copy of ${served.name}`, error, CHANGED) };
  }
}

/** One request. It takes each skill that arrives out of `missing`. */
async function* archiveOf(
  folders: FoldersClient,
  missing: Map<string, ServedFolder>,
  { form, signal }: Options,
): AsyncGenerator<Download> {
  const items = [...missing.values()].map(({ key, digest }) => ({ key, digest }));
  const { body } = await folders.archive({ items, form }, { signal }).catch((error: unknown) => {
    // The index has just come from the same org, so it is the route that is missing.
    throw hasCode(error, 'not_found') ? new ApiError(problemOf('unexpected_answer', TOO_OLD)) : error;
  });
  const source = body ? Readable.fromWeb(body) : new PassThrough().end();
  // It may break before it is read. Reading it then throws that error.
  source.on('error', () => undefined);
  const silence = setTimeout(() => source.destroy(new Error('The server fell silent.')), SILENCE_MS);
  let broken: BrokenOff | undefined;
  let current: ServedFolder | undefined;

  async function* received(): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of source as AsyncIterable<Uint8Array>) {
        yield chunk;
        silence.refresh();
      }
    } catch (cause) {
      throw (broken = new BrokenOff(cause));
    }
  }
  // A proxy may end a body early without a sign of it, even between two gzip members.
  let lacksEnd = false as boolean;
  async function* watched(tar: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    let tail = Buffer.alloc(0);
    for await (const chunk of tar) {
      tail = Buffer.concat([tail, chunk.subarray(-END_OF_TAR.length)]).subarray(-END_OF_TAR.length);
      yield chunk;
    }
    lacksEnd = !tail.equals(END_OF_TAR);
  }
  const feed = (sink: NodeJS.WritableStream) =>
    pipeline(received, createGunzip({ chunkSize: 1 << 16 }), watched, sink, { signal });
  const onBegin = (name: string) => {
    if (!(current = missing.get(name))) throw new Error(`it has ${quote(name)}, which was not asked for`);
    // It goes last, so a skill at which every download breaks holds up no other.
    missing.delete(name);
    missing.set(name, current);
  };

  try {
    for await (const folder of readFolderArchive(feed, { limits: DELIVERED_LIMITS, onBegin })) {
      signal?.throwIfAborted();
      if (current && missing.delete(current.name)) yield checked(current, folder, form);
    }
  } catch (error) {
    signal?.throwIfAborted();
    const isCut = lacksEnd || (error as NodeJS.ErrnoException).code === 'Z_BUF_ERROR';
    throw broken ?? (isCut ? new BrokenOff(error) : unusable('archive', error, CHANGED));
  } finally {
    clearTimeout(silence);
    source.destroy();
  }
  if (lacksEnd && missing.size > 0) throw new BrokenOff();
}

async function* resumed(
  folders: FoldersClient,
  skills: readonly ServedFolder[],
  options: Options,
): AsyncGenerator<Download> {
  const missing = new Map(skills.map((served) => [served.name, served]));
  let failure: unknown;
  for (let attempt = 0; missing.size > 0; attempt++) {
    const before = missing.size;
    try {
      yield* archiveOf(folders, missing, options);
      break;
    } catch (error) {
      if (missing.size < before) attempt = 0;
      if (error instanceof BrokenOff && attempt + 1 < ATTEMPTS) {
        await sleep(backoffMs(BACKOFF, attempt, Math.random()));
        continue;
      }
      if (isFatal(error)) throw error;
      failure = error;
      break;
    }
  }
  for (const served of missing.values()) {
    const detail = `The server did not send ${quote(served.key)}. It may no longer be served, so try again.`;
    yield { served, error: failure ?? new Failure('not_found', detail) };
  }
}

/**
 * Gives each of the skills once, whole and checked or with its error, and reads no faster than they are taken.
 * A download that breaks off goes on with what is missing. It throws what would stop every other skill too.
 */
export async function* download(
  folders: FoldersClient,
  skills: readonly ServedFolder[],
  options: Options,
): AsyncGenerator<Download> {
  for (const some of chunks(skills, MAX_FOLDERS_PER_ARCHIVE)) yield* resumed(folders, some, options);
}
