import { Clock, Extends, isOutage, Log, within } from '#libs/infra/platform';
import { CopyWatchers, DigestIndex, type CopyWatcher } from '#libs/library/skills';
import type { ExactVersion } from '#libs/shared/contracts';
import type { Caller } from '#libs/tenancy/orgs';
import { HoldingsStore } from './holdings-store.js';

/** As with the record of the download itself, reads go on while the database is slow or takes no writes. */
const PATIENCE_MS = 5000;

/** A device may be cut off between a download and its report, so it counts as a holder from the download on. */
@Extends(CopyWatchers)
export class DeviceFetches implements CopyWatcher {
  constructor(
    private readonly store: HoldingsStore,
    private readonly digests: DigestIndex,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  async noteCopies({ orgId, head, deviceId }: Caller, versions: readonly ExactVersion[]): Promise<void> {
    if (!deviceId || versions.length === 0) return;
    const { byDigest } = await this.digests.at(head);
    const numbers = versions.flatMap(({ digest }) => byDigest.get(digest)?.number ?? []);
    const stored = this.store
      .addFetched(orgId, deviceId, numbers, this.clock.now())
      .catch((error: unknown) => {
        if (!isOutage(error))
          this.log.warn("A device's download counts only from its next report", error, { orgId });
      });
    await within(PATIENCE_MS, stored);
  }
}
