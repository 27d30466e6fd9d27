import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { fetchModel, MODEL, ModelProcess } from '#libs/infra/embedding';
import { Config } from '#libs/infra/platform';
import { describeWithModel, MODEL_FOLDER } from '#test/embedding-model.js';
import { eventually } from '#test/http.js';
import { startOwnServer, type TestServer } from '#test/server.js';
import { skill } from '#test/skills.js';
import { Cli } from '../../cli/cli.js';

const PREFIX = `/${MODEL.name}/resolve/${MODEL.revision}/`;

const cli = new Cli();
afterAll(() => rmSync(cli.folder, { recursive: true }));

let hub: Server;
let hubUrl: string;
let respond: RequestListener;
let asked: string[];
beforeAll(async () => {
  hub = createServer((request, response) => (asked.push(request.url), respond(request, response)));
  await once(hub.listen(0, '127.0.0.1'), 'listening');
  hubUrl = `http://127.0.0.1:${(hub.address() as AddressInfo).port}`;
});
beforeEach(() => void (asked = []));
afterAll(() => void hub.close().closeAllConnections());

/** As the real hub, it redirects to where the files are. */
const working: RequestListener = ({ url }, response) => {
  const { pathname } = new URL(url, hubUrl);
  if (pathname.startsWith(PREFIX))
    response.writeHead(302, { location: `/files/${pathname.slice(PREFIX.length)}` }).end();
  else response.end(readFileSync(join(MODEL_FOLDER, pathname.slice('/files/'.length))));
};

const newFolder = () => mkdtempSync(join(process.env.SKILLHIVE_TEST_FOLDER, 'model-'));
const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true }).flatMap((entry) =>
    entry.isFile() ? entry.name : [],
  );
const fetchInto = (folder: string) => fetchModel(folder, new Config({ HF_ENDPOINT: `${hubUrl}/` }));
const start = () =>
  startOwnServer({
    env: { SKILLHIVE_EMBEDDING_MODEL: '', HF_ENDPOINT: hubUrl, SKILLHIVE_LOG_LEVEL: 'error' },
  });
const reaches = (server: TestServer, state: string) =>
  eventually(async () =>
    expect((await server.operator.get('/v1/operator/status')).body.embeddingModel.state).toBe(state),
  );

async function doctor(env: Record<string, string>) {
  const { stdout } = await cli.run('doctor --json', { env });
  return JSON.parse(stdout).checks.filter(({ name }) => name === 'embedding model');
}

it.each<[string, RequestListener, string]>([
  ['a refusal', (_, response) => response.writeHead(403).end('No.'), 'status 403'],
  ['other bytes', (_, response) => response.end(Buffer.alloc(MODEL.files.tokenizer.bytes)), 'wrong SHA-256'],
  ['too much', (_, response) => response.end(Buffer.alloc(4 << 20)), 'more than the limit'],
  [
    'half a file',
    (_, response) => response.writeHead(200, { 'content-length': 9 }).write('{', () => response.destroy()),
    'could not be reached',
  ],
])('keeps nothing of %s', async (_, failing, reason) => {
  respond = failing;
  const folder = newFolder();
  await expect(fetchInto(folder)).rejects.toThrow(reason);
  expect([asked, filesIn(folder)]).toEqual([[`${PREFIX}tokenizer.json`], []]);
});

it('gives the cause each time that the model cannot be loaded', async () => {
  const model = new ModelProcess(newFolder());
  await expect(model.embed(['first'])).rejects.toThrow('tokenizer.json');
  await expect(model.embed(['second'])).rejects.toThrow('tokenizer.json');
  model.end();
});

it('searches by words while the hub is slow or refuses, and says why', async () => {
  let refuse: () => void;
  const refused = new Promise<void>((resolve) => (refuse = resolve));
  respond = (_, response) => void refused.then(() => response.writeHead(503).end());
  const server = await start();
  const org = await server.createOrg();
  await org.put('/skills/tusks', skill('Feed the walrus.'));
  const search = async () => (await org.get('/search?q=walrus')).body;
  expect(await search()).toMatchObject({ items: [{ key: 'tusks' }], indexing: true });

  refuse();
  await reaches(server, 'failed');
  expect(await search()).toEqual({ items: [expect.objectContaining({ key: 'tusks' })], nextCursor: null });
  const env = { SKILLHIVE_URL: server.url, SKILLHIVE_ADMIN_TOKEN: server.adminToken };
  expect(await doctor(env)).toMatchObject([
    { status: 'warn', detail: expect.stringContaining('status 503') },
  ]);
  expect((await cli.run('status', { env })).stdout).toContain('status 503');
  await server.stop();
});

it.each([
  [{ SKILLHIVE_EMBEDDING_MODEL: 'OFF' }, 'skipped', 'switches it off'],
  [{ SKILLHIVE_EMBEDDING_MODEL: '' }, 'skipped', 'not downloaded yet'],
  [{ SKILLHIVE_EMBEDDING_MODEL: '/no/such/folder' }, 'warn', 'tokenizer.json is missing'],
  [{ SKILLHIVE_EMBEDDING_MODEL: '', HF_ENDPOINT: 'mirror.test' }, 'warn', 'HF_ENDPOINT is not a URL'],
])('has doctor explain %j with no server running', async (env, status, detail) => {
  expect(await doctor(env)).toMatchObject([{ status, detail: expect.stringContaining(detail) }]);
});

describeWithModel('with a hub that has the model', () => {
  it('fetches only what is missing or damaged, through the proxy', async () => {
    respond = working;
    const folder = newFolder();
    await fetchInto(folder);
    expect(filesIn(folder)).toHaveLength(3);
    writeFileSync(join(folder, 'tokenizer_config.json'), ' '.repeat(MODEL.files.tokenizerConfig.bytes));
    asked = [];
    await fetchModel(folder, new Config({ HF_ENDPOINT: 'http://hub.test', HTTP_PROXY: hubUrl }));
    expect(asked).toEqual([PREFIX, '/files/'].map((path) => `http://hub.test${path}tokenizer_config.json`));
  });

  it('tries again by itself, and then indexes the orgs that have waited', async () => {
    respond = (_, response) => response.writeHead(503).end();
    const server = await start();
    const org = await server.createOrg();
    await org.put('/skills/kennel', skill('Fill the bowl.', 'description: Feeds a dog, when it needs food.'));
    await org.drain();
    await reaches(server, 'failed');
    respond = working;
    await reaches(server, 'ready');
    await org.drain();
    const { items, indexing } = (await org.get('/search?q=my+puppy+is+hungry')).body;
    expect([items[0].key, indexing]).toEqual(['kennel', undefined]);
    await server.stop();
  });
});
