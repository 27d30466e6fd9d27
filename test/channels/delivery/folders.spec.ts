import { randomBytes } from 'node:crypto';
import { pipeline } from 'node:stream/promises';
import { gunzipSync } from 'node:zlib';
import { jest } from '@jest/globals';
import {
  createBundle,
  DEFAULT_BUNDLE_LIMITS,
  encodeUpload,
  readFolderArchive,
} from '#libs/formats/skill-format';
import { Blobs } from '#libs/infra/event-store';
import { ServedSkills } from '#libs/library/skills';
import type { TestOrg } from '#test/http.js';
import { sharedServer } from '#test/server.js';
import { skill, skillText } from '#test/skills.js';

const MIB = 1 << 20;
const server = await sharedServer();
let org: TestOrg;
beforeEach(async () => {
  org = await server.createOrg();
});

const file = (path: string, bytes: Buffer, executable = false) => ({ path, bytes, executable });
const image = (size: number) =>
  Buffer.concat([Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), randomBytes(size - 8)]);

async function wanted(...keys: string[]) {
  const { items } = (await org.get('/folders')).body;
  return keys.map((key) => ({ key, digest: items.find((item) => item.key === key).digest }));
}

/** Each skill's files as a bundle, once they have matched their seal. */
async function unpacked(archive: Buffer) {
  const found = new Map<string, ReturnType<typeof createBundle>>();
  const feed = (sink) => pipeline([gunzipSync(archive)], sink);
  for await (const folder of readFolderArchive(feed, { limits: DEFAULT_BUNDLE_LIMITS, onBegin: () => {} })) {
    if ('fault' in folder) throw folder.fault;
    found.set(folder.name, createBundle(folder.files));
    expect(found.get(folder.name)?.digest).toBe(folder.digest);
  }
  return found;
}

const namesIn = async (body: object, caller = org) => [
  ...(await unpacked((await caller.post('/folders/archive', body)).bytes)).keys(),
];

it('sends large, odd and empty files byte for byte, as an archive and as JSON', async () => {
  const { files, digest } = createBundle([
    file('SKILL.md', Buffer.from(skillText())),
    file('empty.txt', Buffer.alloc(0)),
    file(`données/${'long-name-'.repeat(15)}.png`, image(3 * MIB + 1)),
    // A character lies across the first two chunks.
    file('table.csv', Buffer.from(`${'a,"b\\"\r\n'.repeat(MIB / 8).slice(1)}€ and more\n`)),
    file('scripts/count.sh', Buffer.from('#!/bin/sh\necho 3\n'), true),
  ]);
  await org.put('/skills/large', { files: encodeUpload(files) });
  const items = await wanted('large');
  const { bytes } = await org.post('/folders/archive', { items, form: 'uploaded' });
  expect((await unpacked(bytes)).get('large')?.digest).toBe(digest);
  // The text shrinks, and the image does not grow.
  expect(bytes.length).toBeLessThan(3.1 * MIB);

  const path = `/folders/large/${digest}?form=uploaded`;
  const { text, headers } = await org.get(path);
  const expected = { name: 'large', key: 'large', version: 1, digest, files: encodeUpload(files) };
  expect(text === JSON.stringify(expected)).toBe(true);
  expect((await org.get(path, { 'if-none-match': headers.get('etag') })).status).toBe(304);
  expect((await org.get(`/folders/large/${digest}`, { 'if-none-match': headers.get('etag') })).status).toBe(
    200,
  );
}, 60_000);

it('leaves out what is not served with that digest, cached or not, and records the rest', async () => {
  for (const key of ['one', 'two', 'three']) await org.put(`/skills/${key}`, skill(`Step ${key}.`));
  const items = await wanted('two', 'one', 'three');
  const agent = await org.as({ role: 'agent', agentId: 'laptop' });
  expect(await namesIn({ items: [...items, ...items] })).toEqual(['two', 'one', 'three']);
  await org.post('/skills/one/recall', { version: 1, reason: 'Unsafe.' });
  await org.put('/skills/two', skill('Changed.'));
  expect(await namesIn({ items }, agent)).toEqual(['three']);
  expect(await namesIn({ items }, await server.createOrg())).toEqual([]);
  expect((await org.get('/skills/three/exposure')).text).toContain('laptop');
  expect((await org.get('/skills/one/exposure')).text).not.toContain('laptop');
});

it('leaves out a skill that was altered in the database, and sends the others', async () => {
  for (const key of ['one', 'two', 'three']) await org.put(`/skills/${key}`, skill(`Step ${key}.`));
  await server.sql(
    `UPDATE blobs SET bytes = 'altered' WHERE org_id = $1 AND position('Step two' IN bytes) > 0`,
    [org.id],
  );
  expect(await namesIn({ items: await wanted('one', 'two', 'three') })).toEqual(['one', 'three']);
});

it('leaves out a skill whose large file was altered, and sends the others', async () => {
  const files = [file('SKILL.md', Buffer.from(skillText())), file('large.png', image(MIB + 1))];
  await org.put('/skills/large', { files: encodeUpload(files) });
  for (const key of ['one', 'two']) await org.put(`/skills/${key}`, skill(`Step ${key}.`));
  await server.sql(
    `UPDATE blobs SET bytes = set_byte(bytes, 0, 0) WHERE org_id = $1 AND length(bytes) = $2`,
    [org.id, MIB + 1],
  );
  expect(await namesIn({ items: await wanted('one', 'large', 'two') })).toEqual(['one', 'two']);
});

it('keeps a skill that is recalled during a slow download out of it', async () => {
  for (const key of ['late', 'last']) await org.put(`/skills/${key}`, skill(`Step ${key}.`));
  const served = server.app.get(ServedSkills);
  const read = served.filesOfEach.bind(served);
  jest.spyOn(served, 'filesOfEach').mockImplementationOnce(async function* (...args) {
    await org.post('/skills/late/recall', { version: 1, reason: 'Unsafe.' });
    server.clock.advance(2000);
    yield* read(...args);
  });
  expect(await namesIn({ items: await wanted('late', 'last') })).toEqual(['last']);
});

it('reads a cold archive in bulk, and shares its parts with other callers', async () => {
  const keys = Array.from({ length: 20 }, (_, index) => `step-${index}`);
  for (const key of keys) await org.put(`/skills/${key}`, skill(`Do ${key}.`));
  const [items, agent] = [await wanted(...keys), await org.as('agent')];
  await namesIn({ items: [] }, agent);
  const reads = jest.spyOn(server.app.get(Blobs), 'readFiles');
  expect(await namesIn({ items })).toEqual(keys);
  expect([1, 2]).toContain(reads.mock.calls.length);
  reads.mockClear();
  expect(await namesIn({ items: items.slice(5) }, agent)).toEqual(keys.slice(5));
  expect(reads).not.toHaveBeenCalled();
});

it('refuses a malformed or overlong list', async () => {
  const item = { key: 'one', digest: '0'.repeat(64) };
  for (const items of [undefined, [null], [{ key: 'one' }], Array(5001).fill(item)])
    expect((await org.post('/folders/archive', { items })).body.code).toBe('invalid_request');
});
