import { Injectable } from '@nestjs/common';
import { EventStore } from '#libs/infra/event-store';
import type { Caller } from '#libs/tenancy/orgs';
import { FENCE_ID, fenceAggregate } from './aggregates.js';
import { DraftReadModel } from './draft-read-model.js';
import { DraftUnitOfWork } from './draft-unit-of-work.js';

@Injectable()
export class DraftFence {
  constructor(
    private readonly store: EventStore,
    private readonly readModel: DraftReadModel,
  ) {}

  /** Moves the fence first, so that no pass under way can commit what `work` takes away. */
  async behind<Result>(
    { orgId, actor }: Caller,
    work: (unitOfWork: DraftUnitOfWork) => Promise<Result>,
  ): Promise<Result> {
    await this.store.execute({ orgId, actor }, FENCE_ID, async (changes) => {
      await changes.decide(fenceAggregate, FENCE_ID, null);
    });
    const { result } = await this.store.execute({ orgId, actor }, 'drafts', async (changes) => ({
      result: await work(await DraftUnitOfWork.open(changes, this.readModel)),
    }));
    return result;
  }
}
