import type { LastCommit } from '#libs/shared/contracts';
import { Blobs, EventLog, EventStore } from '#libs/infra/event-store';
import { Extends } from '#libs/infra/platform';
import { chunks } from '#libs/shared/kernel';
import { ErasureSteps, type ErasureStep, type Mentioned } from '#libs/tenancy/erasure';
import type { Caller } from '#libs/tenancy/orgs';
import { versionHolder } from './aggregates.js';
import { describeCommit, type CommitRecord } from './domain/commits.js';
import type { Revision } from './domain/events.js';
import { revisionsIn, VERSIONED, type Versioned } from './domain/version-events.js';

const ERASED_AT_ONCE = 500;

/** Reads and erases what followed versions record of their commits. */
@Extends(ErasureSteps)
export class Commits implements ErasureStep {
  constructor(
    private readonly blobs: Blobs,
    private readonly log: EventLog,
    private readonly store: EventStore,
  ) {}

  /** Reads the records of these revisions in one go, and gives the function that finds each. */
  async recordsOf(
    orgId: string,
    revisions: Revision[],
  ): Promise<(revision: Revision) => CommitRecord | undefined> {
    const digests = revisions.flatMap(({ lastCommit }) => lastCommit?.blob ?? []);
    const records = await this.blobs.readJson<CommitRecord>(orgId, digests);
    return ({ lastCommit }) => lastCommit && records.get(lastCommit.blob);
  }

  async describer(
    orgId: string,
    revisions: Revision[],
  ): Promise<(revision: Revision) => LastCommit | undefined> {
    const recordOf = await this.recordsOf(orgId, revisions);
    return (revision) => describeCommit(revision, recordOf(revision));
  }

  async lastOf(orgId: string, revision: Revision): Promise<LastCommit | undefined> {
    return (await this.describer(orgId, [revision]))(revision);
  }

  /** By address too, since they may have become a member after their commit was fetched. */
  async eraseMentions({ orgId, actor }: Caller, { memberId, address }: Mentioned): Promise<void> {
    const recorded: { holder: string; revision: Revision }[] = [];
    const events = this.log.matching<Versioned>(orgId, { types: VERSIONED, upTo: Number.MAX_SAFE_INTEGER });
    for await (const { event } of events) {
      for (const revision of revisionsIn(event))
        if (revision.lastCommit) recorded.push({ holder: versionHolder(event, revision.version), revision });
    }
    for (const some of chunks(recorded, ERASED_AT_ONCE)) {
      const recordOf = await this.recordsOf(
        orgId,
        some.map(({ revision }) => revision),
      );
      const theirs = some.filter(
        ({ revision }) =>
          revision.authors?.some((id) => id === memberId) === true ||
          recordOf(revision)?.addresses.some((each) => each === address),
      );
      await this.store.execute({ orgId, actor }, 'commits', (changes) => {
        for (const { holder, revision } of theirs)
          if (revision.lastCommit) changes.releaseSome(holder, [revision.lastCommit.blob]);
        return Promise.resolve();
      });
    }
  }
}
