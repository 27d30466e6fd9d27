import { Injectable } from '@nestjs/common';
import { GRADING_LIMITS, type Grading, type GradingRequest } from '#libs/shared/contracts';
import { DAY_MS, Refusal } from '#libs/shared/kernel';
import { Clock, KeyedSemaphore, Redactor } from '#libs/infra/platform';
import { AttemptLimiter, SharedCounts } from '#libs/tenancy/limits';
import { causeOf, Models } from '#libs/tenancy/models';
import { OrgSettings, resolveModel, type Caller, type ChosenModel } from '#libs/tenancy/orgs';
import { readGrades, ungraded, type Grade } from './domain/grades.js';
import { INSTRUCTIONS, questionOf, withinLimit, type Work } from './domain/question.js';

const CALLS_AT_ONCE = 4;
const MAX_WAITING = 32;
/** Most of this is for a model that thinks first. */
const OUTPUT_TOKENS = { base: 4000, perAssertion: 200 };

const { taskChars, workChars } = GRADING_LIMITS;

/** Has the org's judge grade assertions in words. Whatever goes wrong leaves them ungraded, with the reason. */
@Injectable()
export class Grader {
  private readonly turns = new KeyedSemaphore({
    permits: CALLS_AT_ONCE,
    maxTasks: MAX_WAITING,
    refusal: () =>
      new Refusal('queue_full', "too many of this org's gradings are waiting. Run fewer at once"),
  });
  private readonly allowance: AttemptLimiter;

  constructor(
    private readonly models: Models,
    private readonly settings: OrgSettings,
    private readonly redactor: Redactor,
    clock: Clock,
    counts: SharedCounts,
  ) {
    this.allowance = new AttemptLimiter(clock, counts, 0, 'gradings', DAY_MS);
  }

  async grade({ head, orgId }: Caller, request: GradingRequest): Promise<Grading> {
    const { model, maxGradingsPerDay } = (await this.settings.tuning(head)).judge;
    const chosen = model ? resolveModel(await this.settings.connections(head), model) : undefined;
    const none = (reason: string) => request.assertions.map(() => ungraded(reason));
    const attempt = async (): Promise<Grade[]> => {
      if (!chosen) return none('this org has no judge. An owner can set judge.model');
      if (request.output.length > workChars)
        return none(`the output is longer than the ${workChars} characters that the judge reads`);
      if (request.prompt.length + request.assertions.join('').length > taskChars)
        return none(
          `the prompt and the assertions are longer than the ${taskChars} characters that the judge reads`,
        );
      try {
        return await this.turns.take(orgId, async () => {
          await this.allowance.take(orgId, maxGradingsPerDay);
          return this.ask(chosen, await this.redacted(orgId, request)).catch((error: unknown) =>
            none(causeOf(error, chosen)),
          );
        });
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return none(
          error.code === 'rate_limited'
            ? `this org has had its ${maxGradingsPerDay} gradings in 24 hours. An owner can raise judge.maxGradingsPerDay`
            : error.message,
        );
      }
    };
    const grades = await attempt();
    return {
      judge: chosen ? model : null,
      results: grades.map((grade, at) => ({ text: request.assertions[at] ?? '', ...grade })),
    };
  }

  private async ask(chosen: ChosenModel, work: Work): Promise<Grade[]> {
    const response = await this.models.ask(chosen, {
      system: INSTRUCTIONS,
      prompt: questionOf(work),
      maxOutputTokens: OUTPUT_TOKENS.base + OUTPUT_TOKENS.perAssertion * work.assertions.length,
    });
    return readGrades(response, work);
  }

  private async redacted(orgId: string, request: GradingRequest): Promise<Work> {
    const clean = async (text: string) => (await this.redactor.redact(orgId, text)).text;
    const work: Work = {
      prompt: await clean(request.prompt),
      output: await clean(request.output),
      files: [],
      assertions: [],
    };
    for (const { path, content } of withinLimit(request))
      work.files.push({ path: await clean(path), content: content && (await clean(content)) });
    for (const assertion of request.assertions) work.assertions.push(await clean(assertion));
    return work;
  }
}
