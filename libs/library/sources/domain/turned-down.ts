import type { VersionStatus } from '#libs/shared/contracts';

/** Whether these are the files last fetched, and someone here or a rollout has turned them down. */
export function wasTurnedDown(
  history: {
    versions: readonly {
      status: VersionStatus;
      wasReleased?: boolean;
      revision: { digest: string; fetched?: object };
    }[];
    removedThrough: number;
  },
  digest: string,
): boolean {
  const last = history.versions.slice(history.removedThrough).findLast(({ revision }) => !!revision.fetched);
  if (last?.revision.digest !== digest) return false;
  return last.status === 'superseded'
    ? !!last.wasReleased
    : last.status === 'rejected' || last.status === 'purged';
}
