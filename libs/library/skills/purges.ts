import { Injectable } from '@nestjs/common';
import type { PurgeReceipt, ReasonedVersionRequest } from '#libs/shared/contracts';
import type { Changes } from '#libs/infra/event-store';
import { can, type Caller } from '#libs/tenancy/orgs';
import { ExtensionPoint } from '#libs/infra/platform';
import { versionHolder } from './aggregates.js';
import { servedVersionsOf } from './domain/fixed-versions.js';
import { versionOf } from './domain/refusals.js';
import { resultsHolder } from './evals/aggregates.js';
import { SkillHistoryStore } from './history-store.js';
import { keepReason, receiptOf } from './skill-commands.js';
import { SkillWrites, type SkillWrite } from './skill-writes.js';

@Injectable()
export class BundleRemovers extends ExtensionPoint<{
  /** Removes the bundles that hold a skill with this digest, and gives their ids. */
  removeHolding(changes: Changes, caller: Caller, digest: string): Promise<string[]>;
}> {}

async function erase(write: SkillWrite, version: number, reason: string): Promise<void> {
  await write.decide({ type: 'purge', version, reason: keepReason(write, reason) });
  write.changes.release(versionHolder(write.address, version));
  const { digest } = versionOf(await write.history(), version).revision;
  write.changes.release(resultsHolder(write.address, digest));
}

/** Erases a version's files, with the copies that a rename has made of them and the bundles that hold them. */
@Injectable()
export class Purges {
  constructor(
    private readonly writes: SkillWrites,
    private readonly historyStore: SkillHistoryStore,
    private readonly bundles: BundleRemovers,
  ) {}

  purge(caller: Caller, key: string, { version, reason }: ReasonedVersionRequest): Promise<PurgeReceipt> {
    return this.writes.run(caller, key, 'org.admin', async (write) => {
      const { changes, address } = write;
      await erase(write, version, reason);
      const { digest } = versionOf(await write.history(), version).revision;

      const copies: PurgeReceipt['copies'] = [];
      for (const otherKey of await this.historyStore.otherKeysOf(caller.orgId, address)) {
        const other = write.at({ key: otherKey });
        const history = await other.history();
        for (const copy of history.versions) {
          if (copy.revision.digest !== digest || copy.status === 'purged') continue;
          const purged = !servedVersionsOf(history).includes(copy) && (await other.rights.mayChange());
          if (purged) await erase(other, copy.revision.version, reason);
          copies.push({ key: history.key, version: copy.revision.version, purged });
        }
      }
      // Bundles are the whole org's, and any team can make a skill with the same files.
      const removedBlueprints = can(caller, 'org.admin')
        ? await this.bundles.only.removeHolding(changes, caller, digest)
        : [];
      return { ...(await receiptOf(write, version)), copies, removedBlueprints };
    });
  }
}
