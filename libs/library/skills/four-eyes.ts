import { Injectable } from '@nestjs/common';
import { Blobs, type Changes } from '#libs/infra/event-store';
import { foldCase, getOrInsert } from '#libs/shared/kernel';
import { isSamePerson, memberAggregate, OrgSettings, peopleBehind, type Person } from '#libs/tenancy/orgs';
import { Commits } from './commits.js';
import type { Revision } from './domain/events.js';
import { openVersionsOf } from './domain/fixed-versions.js';
import type { SkillHistory, Version } from './domain/history.js';

/** Who had a hand in a version: its submitter, and the authors of the commits that brought its files. */
export interface Provenance {
  submitter: string;
  committed: Revision[];
}

/** The same files keep their authors when a rollback or an upload brings them again. */
export const provenanceOf = ({ versions }: SkillHistory, version: Version): Provenance => ({
  submitter: version.submitted.actor,
  committed: versions
    .map(({ revision }) => revision)
    .filter(({ digest, lastCommit }) => lastCommit && digest === version.revision.digest),
});

/** The policy that nobody vouches for their own work. */
@Injectable()
export class FourEyes {
  constructor(
    private readonly settings: OrgSettings,
    private readonly commits: Commits,
    private readonly blobs: Blobs,
  ) {}

  /** Of the held and the served versions, the numbers of those that the one who makes this write submitted or wrote. */
  async barredVersions(write: { changes: Changes; history(): Promise<SkillHistory> }): Promise<number[]> {
    const { changes } = write;
    if (!(await this.settings.policyIn(changes)).fourEyes) return [];
    const history = await write.history();
    const open = openVersionsOf(history).map((version) => ({
      version: version.revision.version,
      ...provenanceOf(history, version),
    }));
    const isOwn = await this.ownWorkTest(changes, open);
    const barred: number[] = [];
    for (const each of open) if (await isOwn(changes.proposal.actor, each)) barred.push(each.version);
    return barred;
  }

  /** Reads the commits of these versions in one go, and gives the test of whether one of them is an actor's own. */
  async ownWorkTest(
    changes: Changes,
    versions: Provenance[],
  ): Promise<(actor: string, version: Provenance) => Promise<boolean>> {
    const recordOf = await this.commits.recordsOf(
      changes.orgId,
      versions.flatMap(({ committed }) => committed),
    );
    const addresses = new Map<string, Promise<string | undefined>>();
    return async (actor, { submitter, committed }) => {
      if (await isSamePerson(changes, submitter, actor)) return true;
      if (committed.length === 0) return false;
      for (const id of await peopleBehind(changes, actor)) {
        if (committed.some(({ authors }) => authors?.includes(id))) return true;
        // Today's address counts too, verified or not: they may have joined after the commit was fetched.
        const address = await getOrInsert(addresses, id, () => this.addressOf(changes, id));
        if (address && committed.some((each) => recordOf(each)?.addresses.includes(address))) return true;
      }
      return false;
    };
  }

  private async addressOf(changes: Changes, id: string): Promise<string | undefined> {
    const label = (await changes.read(memberAggregate, id))?.label;
    const email = label && (await this.blobs.findJson<Person>(changes.orgId, label))?.email;
    return email ? foldCase(email) : undefined;
  }
}
