import { Injectable } from '@nestjs/common';
import type { ProviderTest, ProviderTestRequest } from '#libs/shared/contracts';
import { quote, Refusal } from '#libs/shared/kernel';
import { OrgSettings, resolveModel, type Caller, type ChosenModel } from '#libs/tenancy/orgs';
import { causeOf, ModelFailure } from './failures.js';
import { Models } from './models.js';

const QUESTION = { system: 'This is a test of the connection.', prompt: 'Answer with the word OK.' };

/** Calls a provider as the org's features would, with none of the org's data. */
@Injectable()
export class ProviderTests {
  constructor(
    private readonly models: Models,
    private readonly settings: OrgSettings,
  ) {}

  async run({ head }: Caller, name: string, request: ProviderTestRequest): Promise<ProviderTest> {
    const [connections, tuning] = await Promise.all([
      this.settings.connections(head),
      this.settings.tuning(head),
    ]);
    const { providers, auditLlm, embeddings } = connections;
    const provider = Object.hasOwn(providers, name) ? providers[name] : undefined;
    if (!provider)
      throw new Refusal('not_found', `This org has no provider ${quote(name)}. Add it to the settings.`);

    const idOf = (model: string | null | undefined) => {
      const chosen = model ? resolveModel(connections, model) : undefined;
      return chosen?.providerName === name ? chosen.modelId : undefined;
    };
    const inUse = request.embeddings
      ? [embeddings.model]
      : [
          auditLlm.model,
          tuning.synthesis.rewriteModel,
          tuning.judge.model,
          tuning.routing.defaultModel,
          embeddings.model,
        ];
    const modelId = idOf(request.model) ?? request.model ?? inUse.map(idOf).find(Boolean);
    if (!modelId)
      throw new Refusal(
        'invalid_request',
        `No setting names such a model of ${name}. Give the model to test.`,
      );

    const embeds = request.embeddings ?? modelId === idOf(embeddings.model);
    const chosen = { providerName: name, provider, modelId };
    const started = performance.now();
    const error = await this.call(chosen, embeds, auditLlm.maxOutputTokens).then(
      () => null,
      (failure: unknown) => causeOf(failure, chosen),
    );
    const durationMs = Math.round(performance.now() - started);
    return { provider: name, model: modelId, embeddings: embeds, ok: !error, error, durationMs };
  }

  private async call(chosen: ChosenModel, embeds: boolean, maxOutputTokens: number): Promise<void> {
    if (embeds && chosen.provider.type === 'anthropic')
      throw new ModelFailure("Anthropic's API has no embeddings");
    if (embeds) await this.models.embed(chosen, [QUESTION.system]);
    else if (!(await this.models.ask(chosen, { ...QUESTION, maxOutputTokens })).trim())
      throw new ModelFailure("the model's answer is empty");
  }
}
