import { randomBytes } from 'node:crypto';
import { jest } from '@jest/globals';
import { sha256 } from '#libs/shared/kernel';
import { Database, Log } from '#libs/infra/platform';
import { sharedServer } from '#test/server.js';
import { Http, type TestOrg } from '#test/http.js';
import { skill } from '#test/skills.js';
import { approveAll, manifest, page, uploadApproved } from './sample-plugins.js';

const FOLDER = '/.well-known/agent-skills';
const INDEX = `${FOLDER}/index.json`;
const VIDEO = '/skills/tour/files/tour.mp4';

const server = await sharedServer();
let org: TestOrg;
beforeEach(async () => void (org = await server.createOrg()));
afterEach(() => void jest.restoreAllMocks());

/** Counts the org's statements that read blobs, from now on. */
function countBlobReads(): () => number {
  const call = jest.spyOn(Database.prototype, 'call');
  return () => call.mock.calls.filter(([{ name }, [orgId]]) => orgId === org.id && /blob/.test(name)).length;
}

const times = <Value>(count: number, make: (number: number) => Value) =>
  Array.from({ length: count }, (_, number) => make(number));

describe('a library that no cache holds', () => {
  beforeEach(async () => {
    const files = times(30, (n) => [
      [`skills/loose-${n}/SKILL.md`, page(`loose-${n}`, 'Sort by date.')],
      [`skills/loose-${n}/notes.md`, `Note ${n}.`],
      [`kit-${n % 10}/.claude-plugin/plugin.json`, manifest(`kit-${n % 10}`)],
      [`kit-${n % 10}/skills/part-${n}/SKILL.md`, page(`part-${n}`, 'Keep it in ${CLAUDE_PLUGIN_DATA}/log.')],
    ]);
    await uploadApproved(org, Object.fromEntries(files.flat()));
  });

  it('is indexed in a few reads, however many ask, and its archives need no more', async () => {
    const reads = countBlobReads();
    const indexes = await Promise.all(times(8, () => org.get(INDEX)));
    const { skills } = indexes[0].body;
    expect(skills.filter(({ needsPlugin }) => needsPlugin)).toHaveLength(30);
    const archives = await Promise.all(skills.map(({ url }) => org.get(`${FOLDER}/${url}`)));
    expect(archives.map(({ bytes }) => `sha256:${sha256(bytes)}`)).toEqual(
      skills.map(({ digest }) => digest),
    );
    expect(reads()).toBeGreaterThan(0);
    expect(reads()).toBeLessThanOrEqual(8);
  });

  it('is searched after a few reads', async () => {
    const reads = countBlobReads();
    expect((await org.get('/search?q=part-7')).body.items[0].key).toBe('part-7');
    expect(reads()).toBeLessThanOrEqual(8);
  });
});

describe('a large file', () => {
  const video = randomBytes(2_500_000);
  beforeEach(async () => {
    const file = { path: 'tour.mp4', content: video.toString('base64'), encoding: 'base64' };
    await org.put('/skills/tour', skill(undefined, undefined, file, { path: 'z.md', content: 'The end.' }));
    await approveAll(org);
  });

  it('is read once for all who fetch it, by whichever route', async () => {
    const link = new Http((await org.post('/links', {})).body.url);
    await org.post('/skills/tour/publish');
    const registry = `${server.url}/v1/orgs/${org.slug}/registry`;
    const reads = countBlobReads();
    const files = await Promise.all(times(6, () => org.get(VIDEO)));
    expect(new Set(files.map(({ bytes }) => sha256(bytes)))).toEqual(new Set([sha256(video)]));

    const { url, digest } = (await link.get(INDEX)).body.skills.find(({ name }) => name === 'tour');
    const published = (await new Http(registry).get(`/skills/${org.slug}/tour`)).body.url;
    const archives = [org.get(`${FOLDER}/${url}`), link.get(`${FOLDER}/${url}`), new Http(published).get('')];
    for (const { bytes, headers } of await Promise.all(archives)) {
      expect(`sha256:${sha256(bytes)}`).toBe(digest);
      expect(bytes.includes(video)).toBe(true);
      expect(headers.get('content-length')).toBe(String(bytes.length));
    }
    expect(reads()).toBeLessThanOrEqual(8);
  });

  it('answers HEAD and If-None-Match as a small one does', async () => {
    const { headers } = await org.send('HEAD', VIDEO);
    expect(headers.get('content-length')).toBe(String(video.length));
    expect(headers.get('cache-control')).toBe('private, no-cache');
    expect((await org.get(VIDEO, { 'if-none-match': headers.get('etag') })).status).toBe(304);
  });

  it('is not begun if its last byte was altered in the database', async () => {
    jest.spyOn(Log.prototype, 'error').mockImplementation(() => undefined);
    await server.sql(
      `UPDATE blobs SET bytes = set_byte(bytes, $3, 255 - get_byte(bytes, $3)) WHERE org_id = $1 AND digest = $2`,
      [org.id, sha256(video), video.length - 1],
    );
    for (const path of [VIDEO, INDEX])
      expect((await org.get(path)).body).toMatchObject({ code: 'internal_error' });
  });

  it('is gone once it is purged, though its chunks were cached', async () => {
    const { url } = (await org.get(INDEX)).body.skills.find(({ name }) => name === 'tour');
    expect((await org.get(`${VIDEO}?version=1`)).status).toBe(200);
    await org.put('/skills/tour', skill());
    expect((await org.post('/skills/tour/purge', { version: 1, reason: 'A leak.' })).status).toBe(200);
    expect((await org.get(`${VIDEO}?version=1`)).body.code).toBe('purged');
    expect((await org.get(`${FOLDER}/${url}`)).status).toBe(404);
  });
});
