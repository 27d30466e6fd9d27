import type { Settings } from '#libs/contracts';
import { UsageError } from '../failure.js';
import { findSetting, listSettings, patchOf, splitChanges } from './setting-names.js';

const settings = listSettings({
  flags: { skills_hub_v2: 'default-on', ENABLE_SKILLS: true },
  flagOverrides: { skills_hub_v2: 'off' },
  policy: { requireApproval: false, fourEyes: false },
} as Settings);

const patch = (...words: string[]) => patchOf(settings, splitChanges(words));

it('reads "off" by the type of the setting', () => {
  expect(patch('flags.skills_hub_v2=off', 'ENABLE_SKILLS=off', 'require_approval=TRUE')).toEqual({
    flags: { skills_hub_v2: 'off', ENABLE_SKILLS: false },
    policy: { requireApproval: true },
  });
});

it('takes a name and a value as two words', () => {
  expect(patch('four-eyes', 'true')).toEqual({ policy: { fourEyes: true } });
});

it("tells of the server's override", () => {
  expect(findSetting(settings, 'skills_hub_v2')).toMatchObject({ value: 'default-on', override: 'off' });
});

it.each(['fourEyes', 'fourEyes=maybe', '=true', '__proto__.admin=true'])('refuses %s', (word) => {
  expect(() => patch(word)).toThrow(UsageError);
});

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
