import { jest } from '@jest/globals';
import {
  ApiError,
  etagOf,
  scopeQueryOf,
  SkillhiveClient,
  UnreachableError,
  type ClientOptions,
} from './index.js';

const SERVER = 'https://hive.test';

type Reply = Response | Error | 'silence';

const ok = (body: object = {}, headers = {}) => Response.json(body, { headers });
const refusal = (status: number, code: string, headers = {}) =>
  Response.json(
    { type: 'about:blank', title: code, status, code, detail: `Because of ${code}.` },
    { status, headers },
  );

function clientFacing(replies: Reply[], options: Partial<ClientOptions> = {}) {
  const requests: Request[] = [];
  const fetch: ClientOptions['fetch'] = async (url, init) => {
    requests.push(new Request(url, init));
    const reply = replies.shift() ?? ok();
    if (reply === 'silence') {
      return new Promise((_, reject) =>
        init?.signal?.addEventListener('abort', () => reject(new Error('aborted'))),
      );
    }
    if (reply instanceof Error) throw reply;
    return reply;
  };
  return { client: new SkillhiveClient({ url: SERVER, token: 'key-1', fetch, ...options }), requests };
}

const failureOf = (call: Promise<unknown>) =>
  call.then(
    () => Promise.reject(new Error('The call succeeded.')),
    (error: ApiError) => error,
  );

describe('requests', () => {
  it('carries the key, the agent and the opt-in flags', async () => {
    const { client, requests } = clientFacing([], {
      agentId: 'bot',
      features: ['skills_hub_v2', 'session_search'],
    });
    await client.whoami();
    expect(Object.fromEntries(requests[0].headers)).toEqual({
      authorization: 'Bearer key-1',
      'x-agent-id': 'bot',
      'x-skillhive-features': 'skills_hub_v2,session_search',
    });
  });

  it('applies the scope to skill routes alone', async () => {
    const { client, requests } = clientFacing([]);
    const org = client.org('acme', { project: 'web' });
    await org.skills.get('deploy', { version: 2 });
    await org.listKeys();
    await org.in(scopeQueryOf('profile:ops')).skills.remove('deploy');
    await org.in(scopeQueryOf('global')).skills.switch('deploy', 'pin');
    expect(requests.map(({ method, url }) => `${method} ${url.slice(SERVER.length)}`)).toEqual([
      'GET /v1/orgs/acme/skills/deploy?project=web&version=2',
      'GET /v1/orgs/acme/keys',
      'DELETE /v1/orgs/acme/skills/deploy?profile=ops',
      'POST /v1/orgs/acme/skills/deploy/pin',
    ]);
  });

  it('tells an empty list from one left unsaid', async () => {
    const { client, requests } = clientFacing([]);
    await client.org('acme').skills.listing({ tools: ['bash', 'read'], bins: [], env: undefined });
    expect([...new URL(requests[0].url).searchParams]).toEqual([
      ['tools', 'bash,read'],
      ['bins', ''],
    ]);
  });

  it('sends and receives bytes unchanged', async () => {
    const bytes = Uint8Array.of(0xef, 0xbb, 0xbf, 0, 0xff);
    const { client, requests } = clientFacing([ok(), new Response(bytes)]);
    const { skills } = client.org('acme');
    await skills.importArchive(bytes, { name: 'kit' });
    expect(requests[0].headers.get('content-type')).toBe('application/octet-stream');
    expect([...new Uint8Array(await requests[0].arrayBuffer())]).toEqual([...bytes]);
    expect([...(await skills.getFile('deploy', 'a b/c#.bin'))]).toEqual([...bytes]);
    expect(requests[1].url).toBe(`${SERVER}/v1/orgs/acme/skills/deploy/files/a%20b/c%23.bin`);
  });

  it("passes a read's ETag to a write", async () => {
    const { client, requests } = clientFacing([ok({}, { etag: '"7"' })]);
    const org = client.org('acme');
    await org.updateSettings({}, { ifMatch: etagOf(await org.getSettings()) });
    expect(requests[1].headers.get('if-match')).toBe('"7"');
  });

  it.each(['', '.', '..'])('does not let the key %j reach another route', async (key) => {
    const { client, requests } = clientFacing([]);
    await expect(client.org('acme').skills.remove(key)).rejects.toMatchObject({ code: 'invalid_request' });
    expect(requests).toEqual([]);
  });

  it('refuses a malformed key without repeating it', () => {
    const create = () => new SkillhiveClient({ url: SERVER, token: 'secret\nvalue' });
    expect(create).toThrow(ApiError);
    expect(create).not.toThrow(/secret/);
  });
});

describe('failures', () => {
  it("throws the server's problem, and does not retry it", async () => {
    const { client, requests } = clientFacing([refusal(409, 'slug_taken')]);
    const error = await failureOf(client.createOrg('acme'));
    expect(error).toMatchObject({ code: 'slug_taken', status: 409, message: 'Because of slug_taken.' });
    expect(requests).toHaveLength(1);
  });

  it('repeats a write under one idempotency key, and the next write under another', async () => {
    const lost = new TypeError('fetch failed');
    const { client, requests } = clientFacing([
      lost,
      refusal(429, 'queue_full'),
      refusal(503, 'unavailable'),
    ]);
    await client.createOrg('acme');
    await client.createOrg('acme');
    const keys = requests.map(({ headers }) => headers.get('idempotency-key'));
    expect(keys).toHaveLength(5);
    expect(new Set(keys.slice(0, 4)).size).toBe(1);
    expect(keys[4]).not.toBe(keys[0]);
  });

  it('gives up after its retries, naming the URL and the cause', async () => {
    const lost = new TypeError('fetch failed', { cause: new Error('other side closed') });
    const { client, requests } = clientFacing([lost, lost, lost], { retries: 1 });
    const error = await failureOf(client.health());
    expect(error).toBeInstanceOf(UnreachableError);
    expect(error.message).toContain(`${SERVER} does not answer (other side closed)`);
    expect(requests).toHaveLength(2);
  });

  it('outlasts more refusals by a limit than outages', async () => {
    jest.useFakeTimers();
    try {
      const facingFive = (status: number, code: string) =>
        clientFacing(Array.from({ length: 5 }, () => refusal(status, code, { 'retry-after': '1' })));
      const [limited, down] = [facingFive(429, 'rate_limited'), facingFive(503, 'unavailable')];
      const ended = Promise.allSettled([limited.client.health(), down.client.health()]);
      await jest.advanceTimersByTimeAsync(60_000);
      expect((await ended).map(({ status }) => status)).toEqual(['fulfilled', 'rejected']);
      expect([limited.requests.length, down.requests.length]).toEqual([6, 4]);
    } finally {
      jest.useRealTimers();
    }
  });

  it('does not wait out a long Retry-After', async () => {
    const { client } = clientFacing([refusal(429, 'queue_full', { 'retry-after': '3600' })]);
    expect(await failureOf(client.health())).toMatchObject({ code: 'queue_full', retryAfterMs: 3_600_000 });
  });

  it('times out once', async () => {
    const { client, requests } = clientFacing(['silence'], { timeoutMs: 1 });
    expect(await failureOf(client.health())).toBeInstanceOf(UnreachableError);
    expect(requests).toHaveLength(1);
  });

  it("ends with the caller's reason when it is aborted", async () => {
    const controller = new AbortController();
    const call = clientFacing(['silence']).client.health({ signal: controller.signal });
    controller.abort('enough');
    await expect(call).rejects.toBe('enough');
  });

  it.each([
    [new Response('<html>', { status: 502 }), 'HTTP 502'],
    [new Response('<html>'), 'HTTP 200'],
    [
      new Response(null, { status: 301, headers: { location: 'https://new.test/' } }),
      'redirects to https://new.test/',
    ],
  ])("explains an answer that is not Skillhive's (%#)", async (reply, words) => {
    const error = await failureOf(clientFacing([reply]).client.health());
    expect(error.code).toBe('unexpected_answer');
    expect(error.message).toContain(words);
  });
});

describe('a write that may or may not have happened', () => {
  const LONG_WAIT = { 'retry-after': '3600' };
  const lost = () => new Error('reset');

  it('is sent again under its key for as long as the caller wants, also past a limit', async () => {
    const asked: string[] = [];
    const onUnanswered = async ({ code }: ApiError) => asked.push(code) > 0;
    const replies = [
      lost(),
      lost(),
      refusal(429, 'rate_limited', LONG_WAIT),
      refusal(503, 'unavailable', LONG_WAIT),
    ];
    const { client, requests } = clientFacing([...replies, ok({ slug: 'acme' })], {
      retries: 1,
      onUnanswered,
    });
    expect(await client.createOrg('acme')).toEqual({ slug: 'acme' });
    expect(asked).toEqual(['unreachable', 'rate_limited', 'unavailable']);
    expect(new Set(requests.map(({ headers }) => headers.get('idempotency-key'))).size).toBe(1);
  });

  it.each([
    ['a refusal', [refusal(429, 'rate_limited', LONG_WAIT)], (client) => client.createOrg('acme')],
    ['a read', [lost(), lost()], (client) => client.whoami()],
    ['a call that wants no retries', [lost()], (client) => client.createOrg('acme', { retries: 0 })],
  ])('is not %s', async (_, replies, call) => {
    const { client } = clientFacing(replies, { retries: 1, onUnanswered: async () => true });
    expect(await failureOf(call(client))).toBeInstanceOf(ApiError);
  });
});
