import { ApiError, problemOf, type CallOptions, type FoldersClient } from '#libs/shared/client';
import {
  MAX_FOLDERS_PER_FETCH,
  type FolderForm,
  type FolderIndex,
  type ServedFolder,
} from '#libs/shared/contracts';
import {
  createBundle,
  decodeUpload,
  DEFAULT_BUNDLE_LIMITS,
  SKILL_FILE,
  type BundleFile,
} from '#libs/formats/skill-format';
import { hasCode } from '../failure.js';
import { faultOf, folderFetch, folderFiles, folderIndex } from './schemas.js';

/** How many skills are downloaded at once. */
export const DOWNLOADS = 6;

/** Fewer downloads than this are recorded one by one. */
const MIN_FETCH = 8;
/** Delivery may add a file to a skill that is at the limits, and lengthen another. */
const DELIVERED_LIMITS = {
  maxFiles: DEFAULT_BUNDLE_LIMITS.maxFiles + 1,
  maxBytes: DEFAULT_BUNDLE_LIMITS.maxBytes + (1 << 20),
};

function checked<Result>(what: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    const detail = `The server's ${what} cannot be used (${faultOf(error)}). Check the server's address and version.`;
    throw new ApiError(problemOf('unexpected_answer', detail));
  }
}

export const checkIndex = (response: unknown): FolderIndex =>
  checked('index', () => folderIndex.parse(response));

/** Has the server record these downloads as one, and gives their tickets by key. One without a ticket counts alone. */
export async function ticketsFor(
  folders: FoldersClient,
  skills: readonly ServedFolder[],
  options?: CallOptions,
): Promise<Map<string, string>> {
  const tickets = new Map<string, string>();
  for (let start = 0; skills.length - start >= MIN_FETCH; start += MAX_FOLDERS_PER_FETCH) {
    const items = skills
      .slice(start, start + MAX_FOLDERS_PER_FETCH)
      .map(({ key, digest }) => ({ key, digest }));
    try {
      for (const { key, ticket } of folderFetch.parse(await folders.fetch({ items }, options)).items)
        tickets.set(key, ticket);
    } catch (error) {
      unlessFatal(error);
    }
  }
  return tickets;
}

/** Every path in the result stays inside the folder that it is joined to. */
export async function download(
  folders: FoldersClient,
  served: ServedFolder,
  { form, ticket }: { form: FolderForm; ticket: string | undefined },
  options?: CallOptions,
): Promise<BundleFile[]> {
  const response = await folders.files(served, { form, ticket }, options);
  return checked(`copy of ${served.name}`, () => {
    const { files, digest } = createBundle(decodeUpload(folderFiles.parse(response).files), DELIVERED_LIMITS);
    if (!files.some(({ path }) => path === SKILL_FILE)) throw new Error(`it has no ${SKILL_FILE}`);
    if (form === 'uploaded' && digest !== served.digest) throw new Error('it has another digest');
    return files;
  });
}

/** Whether the next skill would meet the same failure. */
export const isFatal = (error: unknown): boolean =>
  error instanceof ApiError
    ? error.code === 'unreachable' || [401, 403, 429, 502, 503, 504].includes(error.status)
    : (error as Error).name === 'AbortError' || hasCode(error, 'timed_out');

export function unlessFatal(error: unknown): undefined {
  if (isFatal(error)) throw error;
}
