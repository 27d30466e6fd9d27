import {
  MAX_COPIES_PER_REPORT,
  type DeviceReportReceipt,
  type ReportedCopy,
  type ServedFolder,
} from '#libs/shared/contracts';
import { sha256 } from '#libs/shared/kernel';
import type { SpoolState } from '../hook/spool.js';
import type { Session } from '../session.js';
import { programVersion } from '../version.js';
import { placesOf } from './agent-folders.js';
import { ownClientDigest } from './client-file.js';
import type { DeviceFile } from './device-file.js';
import type { HeldCopy } from './held-copy.js';

const REPORT_TIMEOUT_MS = 30_000;
/** So few copies cost less than the second request that their hash alone may need. */
const FEW_COPIES = 30;

/** No name or path leaves the machine. If not all fit, those go first that may be recalled: what is not served. */
export function reportedCopies(held: readonly HeldCopy[], served: readonly ServedFolder[]): ReportedCopy[] {
  const copies = new Map<string, ReportedCopy>();
  for (const { agent, place, digest, edited } of held) {
    const id = [agent, place, digest].join(' ');
    if (edited || !copies.has(id)) copies.set(id, { agent, place, digest, edited });
  }
  const current = new Set(served.map(({ digest }) => digest));
  const rank = ({ digest, place }: ReportedCopy) => (!current.has(digest) ? 0 : place === 'skills' ? 1 : 2);
  return [...copies.values()].sort((left, right) => rank(left) - rank(right)).slice(0, MAX_COPIES_PER_REPORT);
}

/** If the server may know these copies from the last report, their hash is tried first. */
export async function sendReport(
  session: Session,
  device: DeviceFile,
  copies: ReportedCopy[],
  spool: SpoolState,
  mayBeKnown = false,
): Promise<DeviceReportReceipt> {
  const { devices } = await session.org();
  const client = { version: programVersion(), sha256: ownClientDigest(session.dataDir) };
  const agents = placesOf(device).map(({ agent }) => agent);
  const copiesDigest = sha256(JSON.stringify(copies));
  const report = { agents, platform: process.platform, client, copiesDigest, spool };
  const options = { timeoutMs: REPORT_TIMEOUT_MS, retries: 2 };
  if (mayBeKnown && copies.length > FEW_COPIES) {
    const receipt = await devices.report(device.id, report, options);
    if (!receipt.needsCopies) return receipt;
  }
  return devices.report(device.id, { ...report, copies }, options);
}
