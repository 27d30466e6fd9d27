import { SkillhiveClient } from '#libs/shared/client';
import { sharedServer } from '#test/server.js';

const server = await sharedServer();
const { paths } = (await server.operator.get('/openapi.json')).body;

const operations = Object.keys(paths).flatMap((path) =>
  Object.keys(paths[path]).map((method) => ({ ...paths[path][method], method: method.toUpperCase(), path })),
);

/** The hive's calls lie inside `HiveClient`, which its own specs drive. */
const calls = operations.filter((operation) => operation['x-client'] && !operation.tags.includes('Hive'));

it('gives each operation an id of its own', () => {
  expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length);
});

it('has a call for every route but those that other programs speak', () => {
  const forOthers =
    /\/(hive\.git|\.well-known|registry)\/|\/(mcp|hooks|metrics|push)$|^\/v1\/hive\b|\.sha256$/;
  const lacking = operations.filter((operation) => !operation['x-client'] && !forOthers.test(operation.path));
  expect(lacking.map(({ method, path }) => `${method} ${path}`)).toEqual([]);
});

it('reaches each route under the name that the document gives it', async () => {
  const sent: Record<string, string> = {};
  const declared: Record<string, string> = {};
  for (const { operationId, method, path } of calls) {
    const fetch: typeof globalThis.fetch = async (url, request) => {
      sent[operationId] = `${request.method} ${new URL(url as string).pathname}`;
      return Response.json({});
    };
    const client = new SkillhiveClient({ url: 'https://skills.test', fetch });
    const org = client.org('org');
    const [name, group] = operationId.split('.').reverse();
    const ofOrg = group === 'org' ? org : org[group];
    // Each path parameter gets its own name for a value, so that a swap of two shows.
    const params = [...path.matchAll(/\{(\w+)\}/g)].map(([, param]) => param);
    await (ofOrg ?? client[group] ?? client)[name](...params.slice(ofOrg ? 1 : 0));
    declared[operationId] = `${method} ${path.replaceAll(/[{}]/g, '')}`;
  }
  expect(sent).toEqual(declared);
  expect(sent['automations.runNow']).toBe('POST /v1/orgs/org/automations/id/run');
});
