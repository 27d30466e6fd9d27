import type { VersionStatus } from '#libs/shared/contracts';
import type { Stamp } from '#libs/shared/kernel';
import type { Revision, Waiver } from './events.js';

/** A revision, and what has become of it. */
export interface Version {
  revision: Revision;
  status: VersionStatus;
  submitted: Stamp;
  /** Null if it needed no reviewer, or still waits for one. */
  decided: Stamp | null;
  /** The warnings with which it was let through. */
  cleared: readonly string[];
  /** It is approved, but a rescan has found a warning that no approval covers. */
  flagged: boolean;
  /** It has had the status `approved`, whatever became of it. */
  wasReleased: boolean;
  /** This excused its last warning while it was held. It decided the version if that was released with no approval. */
  waiver?: Waiver | undefined;
}
