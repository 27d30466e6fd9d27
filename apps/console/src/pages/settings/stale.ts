import { ApiError } from '#libs/client';

export const CHANGED_MEANWHILE =
  'Someone changed this meanwhile, so nothing was saved. Cancel, and start again from what they saved.';

export const isStale = (error: unknown): boolean =>
  error instanceof ApiError && error.code === 'precondition_failed';

/** The server's own words for this speak of ETags. */
export function explainStale(error: unknown): never {
  throw isStale(error) ? new Error(CHANGED_MEANWHILE, { cause: error }) : error;
}
