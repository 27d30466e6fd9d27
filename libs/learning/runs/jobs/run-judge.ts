import { Reactor, type Head } from '#libs/infra/event-store';
import { JobRunner } from '#libs/infra/jobs';
import { Extends } from '#libs/infra/platform';
import { causeOf, ModelFailure, Models } from '#libs/tenancy/models';
import { OrgSettings, resolveModel } from '#libs/tenancy/orgs';
import { JUDGE_INSTRUCTIONS, judgeRequestOf, readVerdict } from '../domain/judging.js';
import { ratingOf } from '../domain/outcome.js';
import { RunReviser } from '../intake/run-reviser.js';
import { JudgeQueue } from '../judge-queue.js';

/** Runs come with no event, so an org that has a judge is looked at this often. */
const POLL_MS = 10_000;
const PAUSE_AFTER_FAILURE_MS = 5 * 60_000;
/** The verdict is a few tokens. The rest is for a model that thinks first. */
const MAX_OUTPUT_TOKENS = 4000;

/** Has the org's judge, if it has one, rate one shared run in each step. */
@Extends(JobRunner)
export class RunJudge extends Reactor {
  constructor(
    private readonly queue: JudgeQueue,
    private readonly reviser: RunReviser,
    private readonly models: Models,
    private readonly settings: OrgSettings,
  ) {
    super({ queue: 'run-judge', version: '1', concurrency: 8 });
  }

  async react(head: Head): Promise<Date | undefined> {
    const { orgId } = head;
    const { judge } = await this.settings.tuning(head);
    const chosen =
      judge.ratesRuns && judge.model && resolveModel(await this.settings.connections(head), judge.model);
    if (!chosen) return undefined;
    const now = this.clock.now();
    const run = this.tasks.isStopping ? undefined : await this.queue.take(orgId, judge, now);
    if (!run) return new Date(+now + POLL_MS);

    const question = {
      system: JUDGE_INSTRUCTIONS,
      prompt: judgeRequestOf(run),
      maxOutputTokens: MAX_OUTPUT_TOKENS,
    };
    let response: string;
    try {
      response = await this.tasks.start({ orgId }, (abortSignal) =>
        this.models.ask(chosen, { ...question, abortSignal }),
      );
    } catch (error) {
      this.log.warn('A run stays unjudged, as the model failed', causeOf(error, chosen), { orgId });
      return error instanceof ModelFailure ? now : new Date(+this.clock.now() + PAUSE_AFTER_FAILURE_MS);
    }
    const outcome = readVerdict(response);
    if (outcome !== 'unknown')
      await this.reviser.revise(orgId, null, [{ id: run.id, ...ratingOf(outcome, 'judge', +now) }]);
    return now;
  }
}
