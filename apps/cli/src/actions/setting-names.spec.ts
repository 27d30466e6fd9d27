import { patchOf } from './setting-names.js';

it.each([
  ['providers.own.apiKey', 'k', { providers: { own: { apiKey: 'k' } } }],
  ['providers.own.api_key', 'k', { providers: { own: { apiKey: 'k' } } }],
  ['providers.own.BASE-URL', 'u', { providers: { own: { baseUrl: 'u' } } }],
  ['providers.own', '', { providers: { own: null } }],
  ['providers.type', '', { providers: { type: null } }],
  ['sources.credentials.git.test.token', 't', { sources: { credentials: { 'git.test': { token: 't' } } } }],
  ['sources.credentials.git.test', '', { sources: { credentials: { 'git.test': null } } }],
])('reads %s=%s', (name, value, patch) => {
  expect(patchOf([], [[name, value]])).toEqual(patch);
});

it.each([
  ['providers.own.model', 'secret', '.type, .baseUrl, .apiKey'],
  ['providers.own.model', '', '.type, .baseUrl, .apiKey'],
  ['providers.own', 'secret', '.type, .baseUrl, .apiKey'],
  ['sources.credentials.git.test.password', 'secret', '.username, .token'],
])('names the fields when %s=%s has none', (name, value, fields) => {
  expect(() => patchOf([], [[name, value]])).toThrow(
    `"${name}" does not end in a field. End it with one of: ${fields}.`,
  );
});
