import type { VersionStatus } from '#libs/contracts';

/** What drift is judged by, of each version. */
export interface Lineage {
  version: number;
  digest: string;
  fetched?: { commit: string | null };
  blobs: { source: string };
}

/** The version that `newest` is, or descends from, as its source gave it. */
export function lastFetched<Version extends Lineage>(
  newest: Version,
  { versions, removedThrough }: { versions: readonly { revision: Version }[]; removedThrough: number },
): Version | undefined {
  return versions
    .slice(removedThrough, newest.version)
    .findLast(({ revision }) => !!revision.fetched && revision.blobs.source === newest.blobs.source)
    ?.revision;
}

export const hasDrifted = (newest: Lineage, fetched: Lineage | undefined): boolean =>
  !!fetched && fetched.digest !== newest.digest;

/** Whether these are the files last fetched, and someone here has turned them down. */
export function wasTurnedDown(
  history: { versions: readonly { status: VersionStatus; revision: Lineage }[]; removedThrough: number },
  digest: string,
): boolean {
  const last = history.versions.slice(history.removedThrough).findLast(({ revision }) => !!revision.fetched);
  return last?.revision.digest === digest && (last.status === 'rejected' || last.status === 'purged');
}
