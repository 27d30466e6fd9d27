import { Injectable } from '@nestjs/common';
import { MAX_BATCH_ITEMS, type ExactVersion, type Rejection } from '#libs/shared/contracts';
import { Blobs, EventLog, type Reason, type RecordedEvent } from '#libs/infra/event-store';
import { BatchedReads } from '#libs/infra/platform';
import type { Caller } from '#libs/tenancy/orgs';
import type { SkillEvent } from '../domain/events.js';
import { ReadRights } from '../reading/read-access.js';

type Rejected = Extract<SkillEvent, { type: 'SkillApproved' | 'SkillRejected' }>;
interface Wanted {
  digests: string[];
  upTo: number;
}
type Reviewed = Omit<ExactVersion, 'version'>;

@Injectable()
export class Rejections {
  private readonly recorded = new BatchedReads({
    idOf: ({ digests, upTo }: Wanted) => `${upTo} ${digests.join()}`,
    maxKeys: MAX_BATCH_ITEMS,
    read: (orgId, wanted) => this.find(orgId, wanted),
  });

  constructor(
    private readonly log: EventLog,
    private readonly blobs: Blobs,
    private readonly rights: ReadRights,
  ) {}

  /** Finds the rejections of these files under any key, and gives the function that lists those of one version. */
  async of(caller: Caller, digests: string[], upTo: number): Promise<(reviewed: Reviewed) => Rejection[]> {
    const found = await this.recorded.load(caller.orgId, { digests, upTo });
    const access = await this.rights.of(caller);
    const reasons = await this.blobs.readJson<Reason>(
      caller.orgId,
      found.flatMap(({ event }) => event.reason ?? []),
    );
    return (reviewed) =>
      found
        .filter(({ event }) => event.digest === reviewed.digest && access.tellsOf(event, reviewed))
        .map(({ actor, at, event: { key, scope, version, reason } }) => ({
          key,
          scope,
          version,
          rejectedBy: actor,
          rejectedAt: at,
          reason: reasons.get(reason ?? '')?.text ?? null,
        }));
  }

  private async find(orgId: string, wanted: Wanted[]): Promise<RecordedEvent<Rejected>[][]> {
    const found: RecordedEvent<Rejected>[] = [];
    const filter = {
      types: ['SkillRejected'],
      digests: wanted.flatMap(({ digests }) => digests),
      upTo: Math.max(...wanted.map(({ upTo }) => upTo)),
    };
    for await (const recorded of this.log.matching<Rejected>(orgId, filter)) found.push(recorded);
    return wanted.map(({ digests, upTo }) =>
      found.filter(({ event, position }) => position <= upTo && digests.includes(event.digest)),
    );
  }
}
