import { Injectable } from '@nestjs/common';
import { OrgSettings, resolveModel, originOf, type Caller } from '#libs/tenancy/orgs';
import { Log } from '#libs/infra/platform';
import { causeOf, ModelFailure, Models } from '#libs/tenancy/models';
import { keepsCommands, POLISH_INSTRUCTIONS, polishRequestOf } from '../domain/polishing.js';
import type { DraftedProcedure } from '../domain/procedure/procedure.js';
import { readProcedure, REWRITE_INSTRUCTIONS, rewriteRequestOf } from '../domain/rewriting.js';
import { rewrittenDraftOf, type Lesson } from '../domain/skill-text.js';

/** Gives a SKILL.md, or undefined if the plain draft must do. It never throws. */
export type Rewrite = (lesson: Lesson) => Promise<{ text: string; model: string } | undefined>;

/** Gives the same steps in better words, or undefined if the plain draft must do. It never throws. */
export type Polish = (
  plain: DraftedProcedure,
) => Promise<{ procedure: DraftedProcedure; model: string } | undefined>;

@Injectable()
export class Rewriter {
  constructor(
    private readonly models: Models,
    private readonly settings: OrgSettings,
    private readonly log: Log,
  ) {}

  async forBatch(caller: Caller): Promise<Rewrite> {
    const ask = await this.asker(caller);
    return async (lesson) => {
      const answer = await ask(REWRITE_INSTRUCTIONS, rewriteRequestOf(lesson));
      return answer && { text: rewrittenDraftOf(lesson, answer.procedure), model: answer.model };
    };
  }

  /** After `budgetMs` it asks no more. The name stays, as the key and the evals have it. */
  async forPolishing(caller: Caller, budgetMs: number): Promise<Polish> {
    const deadline = performance.now() + budgetMs;
    const ask = await this.asker(caller);
    return async (plain) => {
      const answer =
        performance.now() < deadline ? await ask(POLISH_INSTRUCTIONS, polishRequestOf(plain)) : undefined;
      if (!answer || !keepsCommands(plain, answer.procedure)) return undefined;
      return { procedure: { ...plain, ...answer.procedure, name: plain.name }, model: answer.model };
    };
  }

  /** For one batch. After a failed call it makes no more, as each would wait as long. */
  private async asker(caller: Caller) {
    const { head } = caller;
    const { rewriteModel: model } = (await this.settings.tuning(head)).synthesis;
    let chosen = model ? resolveModel(await this.settings.connections(head), model) : undefined;
    return async (system: string, prompt: string) => {
      if (!model || !chosen) return undefined;
      try {
        const procedure = readProcedure(await this.models.ask(chosen, { system, prompt }));
        return procedure && { procedure, model };
      } catch (error) {
        this.log.warn('Drafts stay plain, as the model failed', causeOf(error, chosen), originOf(caller));
        if (!(error instanceof ModelFailure)) chosen = undefined;
        return undefined;
      }
    };
  }
}
