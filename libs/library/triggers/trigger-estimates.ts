import { Injectable } from '@nestjs/common';
import type {
  NearCopyPage,
  NearCopyRequest,
  TriggerEstimate,
  TriggerEstimateRequest,
} from '#libs/shared/contracts';
import { summaryOf } from '#libs/formats/skill-format';
import { Refusal } from '#libs/shared/kernel';
import { estimateTriggers, nearCopiesOf, queriesAtRisk } from '#libs/formats/search';
import { inSlices, KeyedSemaphore } from '#libs/infra/platform';
import type { Caller } from '#libs/tenancy/orgs';
import { listedAs, Meanings, ServedSkills } from '#libs/library/skills';
import { ServedQueries } from './served-queries.js';

const MAX_WAITING = 32;

/** Sets a skill that need not be stored against what the caller can reach. Nothing else counts, even in the statistics. */
@Injectable()
export class TriggerEstimates {
  /** One at a time for each org, so that none takes more than one share of the event loop. */
  private readonly turns = new KeyedSemaphore({
    permits: 1,
    maxTasks: MAX_WAITING,
    refusal: () =>
      new Refusal(
        'queue_full',
        'Too many estimates of this org are waiting. Retry shortly, with fewer at once.',
      ),
  });

  constructor(
    private readonly served: ServedSkills,
    private readonly queries: ServedQueries,
    private readonly meanings: Meanings,
  ) {}

  estimate(caller: Caller, request: TriggerEstimateRequest): Promise<TriggerEstimate> {
    const { key, name, queries = [], disableModelInvocation } = request;
    return this.turns.take(caller.orgId, async () => {
      const { served } = await this.served.reachable(caller);
      const queriesOf = await this.queries.of(caller.orgId, served);
      const library = served.flatMap((skill) => {
        const listed = listedAs(skill);
        return listed ? { queries: queriesOf.get(skill) ?? [], ...listed } : [];
      });
      const contest = {
        candidate: { key, name, description: summaryOf(request) },
        isOffered: !disableModelInvocation,
        queries,
        served: library.find((skill) => skill.key === key),
        others: library.filter((skill) => skill.key !== key),
      };
      const texts = [contest.candidate.description, ...queries.map(({ query }) => query)];
      const ofOwn = await this.meanings.of(caller.head, texts, served);
      const ofOthers = await this.meanings.of(caller.head, await inSlices(queriesAtRisk(contest, ofOwn)));
      return inSlices(estimateTriggers(contest, (text) => ofOwn(text) ?? ofOthers(text)));
    });
  }

  nearCopies(caller: Caller, { skills }: NearCopyRequest): Promise<NearCopyPage> {
    return this.turns.take(caller.orgId, async () => {
      const { served } = await this.served.reachable(caller);
      const library = served.flatMap((skill) => listedAs(skill) ?? []);
      const descriptions = skills.map(({ description }) => description);
      const vectorOf = await this.meanings.of(caller.head, descriptions, served);
      const found = await inSlices(nearCopiesOf(skills, library, vectorOf));
      return { items: skills.map(({ key }, at) => ({ key, nearCopies: found[at] ?? [] })) };
    });
  }
}
