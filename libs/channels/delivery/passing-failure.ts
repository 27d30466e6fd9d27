import { isOutage } from '#libs/infra/platform';
import { Refusal } from '#libs/shared/kernel';

/** The database is away or busy, which says nothing about the caller or the skill. */
export const isPassing = (error: unknown): boolean =>
  isOutage(error) || (error instanceof Refusal && ['unavailable', 'rate_limited'].includes(error.code));
