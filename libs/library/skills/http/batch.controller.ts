import { Body, Controller, Post, Req } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import {
  MAX_BATCH_ITEMS,
  type Batch,
  type DecisionResults,
  type ReviewSummaries,
  type SkillSummaries,
  type UploadResults,
} from '#libs/shared/contracts';
import { Refusal } from '#libs/shared/kernel';
import { Acting, type Caller } from '#libs/tenancy/orgs';
import { Heads } from '#libs/infra/event-store';
import { Endpoint, Log, problemOf, refusalOf } from '#libs/infra/platform';
import { callerFor, refusalOfItem, SkillBatches, type Prepared } from '../intake/batch.js';
import { Uploads } from '../intake/uploads.js';
import { SkillDetails } from '../reading/skill-details.js';
import { ReviewSummaryQueries } from '../review/review-summaries.js';
import { SkillCommands } from '../skill-commands.js';
import {
  ApprovalsRequest,
  RejectionsRequest,
  ReviewsRequest,
  SummariesRequest,
  UploadsRequest,
} from './batch.requests.js';

/** An LLM reviewer can take seconds for each skill, and proxies often wait no longer than a minute. */
const BEGINS_FOR_MS = 20_000;

const description = `Takes up to ${MAX_BATCH_ITEMS} items. Each has its own \`result\` or \`problem\`, as if it had been sent alone.`;
const BATCH = { scoped: true, description } as const;
const DECIDES = { ...BATCH, needs: 'skill.approve', inTeam: true } as const;

const notBegun = () =>
  new Refusal('queue_full', 'The items before this one took all of the time of the request. Send it again.', {
    reason: 'not_begun',
  });

interface Keyed {
  key: string;
}

const batchOf = <Result>(items: Keyed[], results: (Result | Refusal)[]): Batch<Result> => ({
  items: items.map(({ key }, at) => {
    const result = results[at] ?? notBegun();
    return result instanceof Refusal ? { key, problem: problemOf(result) } : { key, result };
  }),
});

/** The items with their places, cut before each one whose key is in its run already. */
function distinctRuns<Item extends Keyed>(items: Item[]): [number, Item][][] {
  const runs: [number, Item][][] = [];
  for (const [at, item] of items.entries()) {
    const run = runs.at(-1);
    if (run?.every(([, { key }]) => key !== item.key)) run.push([at, item]);
    else runs.push([[at, item]]);
  }
  return runs;
}

@ApiTags('Skills')
@Controller('v1/orgs/:org/batch')
export class BatchController {
  constructor(
    private readonly batches: SkillBatches,
    private readonly uploads: Uploads,
    private readonly commands: SkillCommands,
    private readonly reviews: ReviewSummaryQueries,
    private readonly details: SkillDetails,
    private readonly heads: Heads,
    private readonly log: Log,
  ) {}

  @Post('uploads')
  @Endpoint({
    name: 'skills.uploadMany',
    ...BATCH,
    summary: 'Install or update several skills from their files',
    needs: 'ai_skill.set',
    inTeam: true,
    upload: 'skill',
  })
  upload(
    @Acting() caller: Caller,
    @Body() { items }: UploadsRequest,
    @Req() request: FastifyRequest,
  ): Promise<UploadResults> {
    return this.write(caller, request, items, (writer, item) => this.uploads.prepare(writer, item.key, item));
  }

  @Post('approvals')
  @Endpoint({
    name: 'skills.approveMany',
    ...DECIDES,
    summary: 'Approve several held versions, each by its digest',
  })
  approve(
    @Acting() caller: Caller,
    @Body() { items }: ApprovalsRequest,
    @Req() request: FastifyRequest,
  ): Promise<DecisionResults> {
    return this.write(caller, request, items, (writer, item) =>
      this.commands.prepareReview(writer, item.key, 'approve', item),
    );
  }

  @Post('rejections')
  @Endpoint({
    name: 'skills.rejectMany',
    ...DECIDES,
    summary: 'Reject several held versions, each by its digest',
  })
  reject(
    @Acting() caller: Caller,
    @Body() { items }: RejectionsRequest,
    @Req() request: FastifyRequest,
  ): Promise<DecisionResults> {
    return this.write(caller, request, items, (writer, item) =>
      this.commands.prepareReview(writer, item.key, 'reject', item),
    );
  }

  @Post('reviews')
  @Endpoint({
    name: 'skills.getReviews',
    ...BATCH,
    summary: 'Read why several versions wait, without their files',
    needs: 'history.read',
    inTeam: true,
    weight: 'medium',
  })
  readReviews(
    @Acting() caller: Caller,
    @Body() { items, scope }: ReviewsRequest,
    @Req() request: FastifyRequest,
  ): Promise<ReviewSummaries> {
    return this.read(request, items, ({ key, version }) =>
      this.reviews.ofWaiting(caller, key, { version, scope }),
    );
  }

  @Post('summaries')
  @Endpoint({
    name: 'skills.getSummaries',
    ...BATCH,
    summary: 'Read the details and the readiness of several skills, without their text and files',
    needs: 'skill.use',
    weight: 'medium',
  })
  readSummaries(
    @Acting() caller: Caller,
    @Body() { items }: SummariesRequest,
    @Req() request: FastifyRequest,
  ): Promise<SkillSummaries> {
    return this.read(request, items, ({ key, ...abilities }) => this.details.summary(caller, key, abilities));
  }

  private async write<Item extends Keyed, Result>(
    caller: Caller,
    request: FastifyRequest,
    items: Item[],
    prepare: (writer: Caller, item: Item) => Promise<Prepared<Result>>,
  ): Promise<Batch<Result>> {
    const lastStart = performance.now() + BEGINS_FOR_MS;
    const results: (Result | Refusal)[] = [];
    for (const run of distinctRuns(items)) {
      // What is prepared for a key that comes again rests on what became of it before.
      const head = results.length > 0 ? await this.heads.latest(caller.head) : caller.head;
      const outcomes = await this.batches.run(caller.orgId, run, {
        prepare: ([at, item]) => prepare(callerFor({ ...caller, head }, String(at)), item),
        refusalOf: (error) => refusalOfItem(refusalOf(error, request, this.log)),
        goesOn: () => performance.now() < lastStart,
      });
      results.push(...outcomes);
    }
    return batchOf(items, results);
  }

  /** Side by side, so that they share their statements. */
  private async read<Item extends Keyed, Result>(
    request: FastifyRequest,
    items: Item[],
    read: (item: Item) => Promise<Result>,
  ): Promise<Batch<Result>> {
    const refused = (error: unknown) => refusalOfItem(refusalOf(error, request, this.log));
    return batchOf(items, await Promise.all(items.map((item) => read(item).catch(refused))));
  }
}
