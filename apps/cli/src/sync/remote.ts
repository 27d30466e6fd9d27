import { ApiError, problemOf } from '#libs/shared/client';
import type { FolderIndex } from '#libs/shared/contracts';
import { hasCode } from '../failure.js';
import { faultOf, folderIndex } from './schemas.js';

/** How many small requests are sent at once. */
export const DOWNLOADS = 6;

export function unusable(
  what: string,
  error: unknown,
  fix = "Check the server's address and version.",
): ApiError {
  const detail = `The server's ${what} cannot be used (${faultOf(error)}). ${fix}`;
  return new ApiError(problemOf('unexpected_answer', detail));
}

export function checkIndex(response: unknown): FolderIndex {
  try {
    return folderIndex.parse(response);
  } catch (error) {
    throw unusable('index', error);
  }
}

/** Whether the next skill would meet the same failure. */
export const isFatal = (error: unknown): boolean =>
  error instanceof ApiError
    ? error.code === 'unreachable' || [401, 403, 429, 502, 503, 504].includes(error.status)
    : (error as Error).name === 'AbortError' || hasCode(error, 'timed_out');

export function unlessFatal(error: unknown): undefined {
  if (isFatal(error)) throw error;
}
