import type { VersionStatus } from '#libs/contracts';

interface LocalVersion {
  status: VersionStatus;
  revision: { digest: string; fetched?: { commit: string | null } };
}

/** A key's versions, oldest first. The first `removedThrough` belong to skills that were removed. */
export interface LocalHistory {
  versions: readonly LocalVersion[];
  removedThrough: number;
}

const newest = ({ versions, removedThrough }: LocalHistory, test: (version: LocalVersion) => boolean) =>
  versions.slice(removedThrough).findLast(test);

export const lastFetched = (history: LocalHistory) => newest(history, ({ revision }) => !!revision.fetched);

/** Whether the served or the held version is an edit or a rollback, which upstream does not have. */
export function hasDrifted(history: LocalHistory): boolean {
  const fetched = lastFetched(history)?.revision.digest;
  return (['approved', 'pending'] as const).some((wanted) => {
    const revision = newest(history, ({ status }) => status === wanted)?.revision;
    return !!revision && !revision.fetched && revision.digest !== fetched;
  });
}
