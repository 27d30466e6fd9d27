import type { ReportedCopy } from '#libs/shared/contracts';
import type { RemovedCopy } from '../sync/set-aside.js';

/** A skill or a plugin on this machine. */
export interface HeldCopy extends Omit<ReportedCopy, 'key'> {
  path: string;
  /** Takes it from the agents, and loses nobody's work. */
  remove: () => Promise<RemovedCopy[]>;
}
