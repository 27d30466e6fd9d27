import { Injectable } from '@nestjs/common';
import type { Caller } from '#libs/tenancy/orgs';
import { fingerprintOf, ServedSkills } from '#libs/library/skills';
import { ClientObjects } from './commit-index.js';
import { FetchesUnderWay } from './fetches-under-way.js';
import { Marketplace, versionsOf } from './marketplace.js';
import { planPack } from './pack-plan.js';
import { Packs } from './packs.js';
import { acknowledgements, advertisement, staleWant, THIN_PACK, type FetchRequest } from './protocol.js';
import { ServedCommits } from './served-commits.js';
import { SlowPacks } from './slow-packs.js';

/** The server's side of a fetch. Each request is checked against the caller's view as it is now. */
@Injectable()
export class UploadPack {
  constructor(
    private readonly served: ServedSkills,
    private readonly marketplace: Marketplace,
    private readonly commits: ServedCommits,
    private readonly underWay: FetchesUnderWay,
    private readonly packs: Packs,
    private readonly slowPacks: SlowPacks,
  ) {}

  async advertise(caller: Caller): Promise<string> {
    const view = await this.served.view(caller);
    const commit = await this.marketplace.commitOf(caller.head, view);
    this.underWay.begin(caller, commit, view);
    return advertisement(commit);
  }

  async answer(
    caller: Caller,
    request: FetchRequest,
  ): Promise<{ lines: string; pack?: AsyncIterable<Buffer> }> {
    const { orgId, head } = caller;
    const [want] = request.wants;
    if (!want) return { lines: '' };
    const current = await this.served.view(caller);
    const isCurrent = want === (await this.marketplace.commitOf(head, current));
    const view = isCurrent ? current : await this.underWay.viewOf(caller, want, current);
    const other = request.wants.find((each) => each !== want);
    if (!view || other) return { lines: staleWant((view && other) ?? want) };

    const common = await this.commits.among(caller, request.haves);
    const commonIds = common.map(({ id }) => id);
    const lines = acknowledgements(request, commonIds);
    if (!request.done) return { lines };

    const repository = () => this.marketplace.repositoryOf(head, view);
    const isThin = common.length > 0 && request.capabilities.includes(THIN_PACK);
    const name = [fingerprintOf(view), isThin, ...commonIds.toSorted()].join(' ');
    const pack = await this.packs.open(orgId, name, async () =>
      planPack(await repository(), new ClientObjects(await this.commits.indexesOf(orgId, common)), isThin),
    );
    // First, as a transfer that breaks off may still have delivered a skill. The client then has every version of
    // the commit, so all count, however few of them are in the pack.
    await Promise.all([
      this.served.record(caller, 'download', 'git', versionsOf(view)),
      this.commits.note(caller, want, repository),
    ]);
    this.underWay.end(caller, want);
    return { lines, pack: this.slowPacks.watched(caller, versionsOf(view), pack) };
  }
}
