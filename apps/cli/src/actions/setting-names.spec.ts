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
