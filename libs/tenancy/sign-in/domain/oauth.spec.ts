import fc from 'fast-check';
import { orRefusal } from '#libs/shared/kernel';
import { endpointAt, endpointOfResource } from './mcp-resources.js';
import {
  clientNameOf,
  isDocumentId,
  parseClientDocument,
  parseRegisteredId,
  parseRegistration,
  registeredIdOf,
} from './oauth-clients.js';
import { parseParameters } from './oauth-parameters.js';
import { isRegistered, redirectOf, withResponse } from './redirect-uris.js';

const SEED = { seed: 7, numRuns: 500 };
const anyText = fc.string({ unit: 'binary' });

describe('a redirect URI', () => {
  it.each([
    ['http://localhost:3118/callback', 'loopback', 'localhost:3118'],
    ['http://[::1]/callback', 'loopback', '[::1]'],
    ['https://app.example.com/cb?x=1', 'site', 'app.example.com'],
    ['https://localhost.example.com/', 'site', 'localhost.example.com'],
    ['cursor://anysphere.cursor-mcp/oauth/callback', 'app', 'cursor://anysphere.cursor-mcp'],
    ['com.example.app:/callback', 'app', 'com.example.app://'],
  ])('may be %s', (uri, kind, place) => {
    expect(redirectOf(uri)).toEqual({ kind, place });
  });

  it.each([
    'javascript://localhost/%0aalert(1)',
    'JavaScript://localhost/%0aalert(1)',
    ' javascript:alert(1)',
    'java\tscript://a/',
    'data:/text/html,a',
    'file:///a',
    'http://app.example.com/cb',
    'http://localhost@example.com/',
    'https://example.com\\@localhost/',
    'https:/localhost/cb',
    'https://example.com/cb#',
    '/callback',
    `https://example.com/${'a'.repeat(500)}`,
  ])('may not be %j', (uri) => {
    expect(redirectOf(uri)).toBeUndefined();
  });

  it('leads a browser where the person was told', () => {
    const pieces = [
      'https:',
      'http:',
      'app:',
      '/',
      '//',
      '\\',
      '@',
      ':',
      '80',
      '?',
      'localhost',
      'a.test',
      '%2f',
    ];
    const uris = fc.tuple(
      fc.constantFrom('https:/', 'http://', 'app:/'),
      fc.array(fc.constantFrom(...pieces)),
    );
    fc.assert(
      fc.property(uris, fc.string({ unit: 'grapheme' }), ([start, rest], state) => {
        const uri = start + rest.join('');
        const redirect = redirectOf(uri);
        if (!redirect) return;
        const reached = new URL(withResponse(uri, { state }), 'https://console.test/manage/');
        expect(redirect.kind === 'app' ? `${reached.protocol}//${reached.host}` : reached.host).toBe(
          redirect.place,
        );
        expect(reached.searchParams.get('state')).toBe(state);
      }),
      SEED,
    );
  });

  it.each([
    ['http://localhost:5000/cb', true],
    ['http://127.0.0.1:5000/cb', false],
    ['http://localhost:5000/cb/', false],
    ['http://localhost:5000/cb?a', false],
    ['https://example.com/cb', true],
    ['https://example.com:8443/cb', false],
    ['https://EXAMPLE.com/cb', false],
  ])('%s matches a registered one: %s', (uri, matches) => {
    expect(isRegistered(uri, ['http://localhost:1/cb', 'https://example.com/cb'])).toBe(matches);
  });
});

describe('a client', () => {
  it('is read back from its id', () => {
    fc.assert(
      fc.property(
        anyText,
        fc.array(fc.webUrl({ validSchemes: ['https'] }), { minLength: 1 }),
        (name, uris) => {
          const client = parseRegistration({ client_name: name, redirect_uris: uris });
          expect(parseRegisteredId(registeredIdOf(client, 'nonce'))).toEqual(client);
        },
      ),
      SEED,
    );
  });

  it('is read or refused, whatever it sends', () => {
    const field = fc.oneof(fc.jsonValue(), fc.array(anyText));
    const metadata = fc.record({ client_id: fc.constant('id'), client_name: field, redirect_uris: field });
    fc.assert(
      fc.property(fc.oneof(fc.jsonValue(), metadata), (value) => {
        const text = JSON.stringify(value);
        orRefusal(() => parseRegistration(value));
        orRefusal(() => parseClientDocument('id', text));
        parseRegisteredId(`mcp.${Buffer.from(text).toString('base64url')}`);
      }),
      SEED,
    );
  });

  it('has a short name of one line, without hidden characters', () => {
    expect(clientNameOf('My\n\u202Eapp\0')).toBe('My app\uFFFD');
    expect(clientNameOf('a'.repeat(500))).toHaveLength(80);
    expect([clientNameOf(' '), clientNameOf(5)]).toEqual(['Unnamed client', 'Unnamed client']);
  });

  it.each([
    ['https://example.com/client.json', true],
    ['https://example.com/', false],
    ['http://example.com/client.json', false],
    ['https://example.com/a/../client.json', false],
    ['https://user@example.com/client.json', false],
    ['https://example.com/client.json#', false],
  ])('%s names a document: %s', (id, isOne) => {
    expect(isDocumentId(id)).toBe(isOne);
  });
});

it('reads the endpoint in a resource, of this server alone', () => {
  const issuer = 'https://hive.test';
  expect(endpointOfResource('HTTPS://Hive.test:443/v1/orgs/Acme/projects/Web/mcp/?team=a', issuer)).toEqual({
    path: '/v1/orgs/acme/projects/Web/mcp',
    org: 'acme',
    project: 'Web',
    profile: null,
  });
  for (const other of [
    'https://other.test/v1/orgs/acme/mcp',
    issuer,
    `${issuer}/v1/orgs/acme/skills`,
    'acme',
  ])
    expect(endpointOfResource(other, issuer)).toBeUndefined();
  expect(endpointAt('/v1/orgs/a"b/mcp')).toBeUndefined();
});

it('takes no parameter twice, but for the same resource', () => {
  expect(parseParameters('?a=1&b=&resource=x&resource=x')).toEqual({ a: '1', resource: 'x' });
  for (const text of ['a=1&a=1', 'resource=x&resource=y'])
    expect(() => parseParameters(text)).toThrow(/twice/);
});
