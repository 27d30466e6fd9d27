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
