import { sharedServer } from '#test/server.js';
import type { TestOrg } from '#test/http.js';

const server = await sharedServer();
let org: TestOrg;
let provider: object;

beforeAll(async () => {
  provider = { baseUrl: `${server.url}/v1` };
});
beforeEach(async () => {
  org = await server.createOrg();
  await patch({ providers: { own: provider } });
});

const patch = async (body: object) => (await org.patch('/settings', body)).body;
const providers = async () => Object.keys((await org.get('/settings')).body.providers);

const CALLERS = [
  ['auditLlm.model', 'LLM reviewer', (model) => ({ auditLlm: { enabled: !!model, model } })],
  ['embeddings.model', 'Search by meaning', (model) => ({ embeddings: { model } })],
  ['synthesis.rewriteModel', 'rewriting of drafts', (model) => ({ synthesis: { rewriteModel: model } })],
  ['judge.model', 'judge of runs', (model) => ({ judge: { model } })],
] as const;

describe.each(CALLERS)('%s', (field, user, using) => {
  const refusal = (reason: string) => ({ status: 400, reason, field, detail: expect.stringContaining(user) });

  it('must name a provider that exists, though the org has only one', async () => {
    expect(await patch(using('onw:judge'))).toMatchObject(refusal('unknown_provider'));
    expect(await patch(using('own:judge:8b'))).toHaveProperty('position');
  });

  it('keeps its provider, and is never handed to the one that is left', async () => {
    await patch({ providers: { other: provider }, ...using('own:judge') });
    expect(await patch({ providers: { own: null } })).toMatchObject(refusal('provider_in_use'));
    expect(await providers()).toEqual(['own', 'other']);
    await patch({ providers: { own: null }, ...using(null) });
    expect(await providers()).toEqual(['other']);
  });

  it('is not left without a provider by a second one, if it is a bare id', async () => {
    await patch(using('judge'));
    expect(await patch({ providers: { other: provider } })).toMatchObject(refusal('provider_ambiguous'));
  });
});

it('lets the provider of a reviewer that is off go, and then keeps the reviewer off', async () => {
  await patch({ auditLlm: { model: 'own:judge' } });
  await patch({ providers: { own: null } });
  expect(await providers()).toEqual([]);
  expect(await patch({ auditLlm: { enabled: true } })).toMatchObject({ reason: 'unknown_provider' });
});

it('keeps a provider that the default model or a profile names, but not for a pull runner', async () => {
  const remove = () => patch({ providers: { own: null } });
  await patch({ routing: { defaultModel: 'own:small' } });
  expect(await remove()).toMatchObject({ reason: 'provider_in_use', field: 'routing.defaultModel' });
  await patch({ routing: { defaultModel: 'outside:small' } });
  await org.put('/profiles/ops', { model: 'own:large' });
  expect(await remove()).toMatchObject({ reason: 'provider_in_use', profile: 'ops' });
  await org.put('/profiles/ops', { model: 'own:large', runner: 'pull' });
  expect((await remove()).providers).toEqual({});
});
