import type { Profile, Tuning } from '#libs/shared/contracts';
import { quote, Refusal } from '#libs/shared/kernel';
import { resolveModel, type Connections } from './connections.js';

type Settings = Connections & Tuning;

/** The models that the server itself calls. */
function callersIn({ auditLlm, embeddings, synthesis, judge }: Settings) {
  return [
    { field: 'auditLlm.model', user: 'The LLM reviewer', model: auditLlm.model, isOn: auditLlm.enabled },
    { field: 'embeddings.model', user: 'Search by meaning', model: embeddings.model, isOn: true },
    {
      field: 'synthesis.rewriteModel',
      user: 'The rewriting of drafts',
      model: synthesis.rewriteModel,
      isOn: true,
    },
    { field: 'judge.model', user: 'The judge of runs', model: judge.model, isOn: true },
  ];
}

/** What stands before the first colon is taken for a provider's name, so that a mistyped one is not sent to another. */
function namesProvider(settings: Settings, model: string): boolean {
  const chosen = resolveModel(settings, model);
  return !!chosen && !(chosen.modelId === model && model.includes(':'));
}

function providerInUse(
  user: string,
  provider: string,
  where: { field: string } | { profile: string },
): Refusal {
  const place = 'field' in where ? where.field : 'its model';
  return new Refusal('invalid_request', `${user} uses the provider ${provider}. Change ${place} first.`, {
    reason: 'provider_in_use',
    provider,
    ...where,
  });
}

function assertCallersResolve(before: Settings, after: Settings): void {
  const earlier = callersIn(before);
  for (const [index, { field, user, model, isOn }] of callersIn(after).entries()) {
    if (!model) continue;
    const isNew = model !== earlier[index]?.model || (isOn && !earlier[index].isOn);
    if (isNew && !namesProvider(after, model)) {
      throw new Refusal(
        'invalid_request',
        `${user} cannot use ${quote(model)}: ${field} names no provider of this org. Write it as provider:model, or add the provider.`,
        { reason: 'unknown_provider', field, model, providers: Object.keys(after.providers) },
      );
    }
    const provider = resolveModel(before, model)?.providerName;
    if (isNew || !isOn || !provider || resolveModel(after, model)?.providerName === provider) continue;
    if (!Object.hasOwn(after.providers, provider)) throw providerInUse(user, provider, { field });
    throw new Refusal(
      'invalid_request',
      `${user} has a model without a provider's name, which needs a sole provider. Set ${field} to ${provider}:${model} first.`,
      { reason: 'provider_ambiguous', field, model: `${provider}:${model}` },
    );
  }
}

/**
 * Refuses a change that leaves a model without its provider, or hands it to another. The default model and a
 * profile's may also be an outside agent's, so they need not name a provider; one that they do name must stay.
 */
export function assertModelsResolve(before: Settings, after: Settings, profiles: Profile[]): void {
  assertCallersResolve(before, after);
  const { model } = after.embeddings;
  const type = model && resolveModel(after, model)?.provider.type;
  if (model && (!type || type === 'anthropic')) {
    throw new Refusal(
      'invalid_request',
      `embeddings.model ${quote(model)} names no OpenAI-compatible provider, nor one of OpenAI, Azure or Bedrock. Add one, and write provider:model.`,
      { reason: 'embeddings_protocol' },
    );
  }
  for (const provider of Object.keys(before.providers)) {
    if (Object.hasOwn(after.providers, provider)) continue;
    const namesIt = (name: string | null | undefined) => name?.startsWith(`${provider}:`);
    if (namesIt(after.routing.defaultModel)) {
      throw providerInUse('Routing', provider, { field: 'routing.defaultModel' });
    }
    const profile = profiles.find((one) => one.runner !== 'pull' && namesIt(one.model));
    if (profile) throw providerInUse(`The profile ${profile.id}`, provider, { profile: profile.id });
  }
}
