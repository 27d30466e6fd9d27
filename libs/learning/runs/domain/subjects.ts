import { sha256 } from '#libs/shared/kernel';

/** Stands for a subject where runs are kept without names. It is the same throughout an org, and in no other. */
export const pseudonymOf = (orgId: string, subject: string): string =>
  sha256(`${orgId} ${subject}`).slice(0, 24);
