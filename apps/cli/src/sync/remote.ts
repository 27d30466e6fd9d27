import { ApiError, problemOf, type CallOptions, type FoldersClient } from '#libs/client';
import type { FolderForm, FolderIndex, ServedFolder } from '#libs/contracts';
import { createBundle, decodeUpload, SKILL_FILE, type BundleFile } from '#libs/skill-format';
import { faultOf, folderFiles, folderIndex } from './schemas.js';

/** How many skills are downloaded at once. */
export const DOWNLOADS = 6;

function checked<Result>(what: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    const detail = `The server's ${what} cannot be used (${faultOf(error)}). Check the server's address and version.`;
    throw new ApiError(problemOf('unexpected_answer', detail));
  }
}

export const checkIndex = (answer: unknown): FolderIndex => checked('index', () => folderIndex.parse(answer));

/** Every path in the result stays inside the folder that it is joined to. */
export async function download(
  folders: FoldersClient,
  served: ServedFolder,
  form: FolderForm,
  options?: CallOptions,
): Promise<BundleFile[]> {
  const answer = await folders.files(served, { form }, options);
  return checked(`copy of ${served.name}`, () => {
    const { files, digest } = createBundle(decodeUpload(folderFiles.parse(answer).files));
    if (!files.some(({ path }) => path === SKILL_FILE)) throw new Error(`it has no ${SKILL_FILE}`);
    if (form === 'uploaded' && digest !== served.digest) throw new Error('it has another digest');
    return files;
  });
}

/** Whether the next skill would meet the same failure. */
export const endsTheRun = (error: unknown): boolean =>
  error instanceof ApiError
    ? error.code === 'unreachable' || [401, 403, 429, 502, 503, 504].includes(error.status)
    : (error as Error).name === 'AbortError';
