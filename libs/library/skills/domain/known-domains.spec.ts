import type { SkillEvent } from './events.js';
import { KnownDomains } from './known-domains.js';

function knowing(...events: object[]) {
  const known = new KnownDomains({ global: 'global', isProfile: () => false });
  for (const event of events) {
    known.apply({ scope: 'global', key: 'added', version: 1, digest: 'a1', ...event } as SkillEvent);
    for (const files of known.unread) known.learn(files, ['example.net']);
  }
  return (commit?: string) => known.has('example.net', { scope: 'global', key: 'tidy', commit });
}
const installed = { type: 'SkillInstalled', fetched: { commit: 'c1' } };

it('lets no skill vouch for the updates of its own commit, unless a person approved it', () => {
  expect(knowing(installed)('c1')).toBe(false);
  expect(knowing(installed)('c2')).toBe(true);
  expect(knowing({ ...installed, hold: { reasons: [] } })('c1')).toBe(true);
});

it.each([{ type: 'SkillRejected' }, { type: 'SkillPurged' }, { type: 'SkillRescanned', verdict: 'block' }])(
  'forgets a served version after $type',
  (event) => expect(knowing(installed, event)()).toBe(false),
);

it('keeps it when a held copy is rejected', () => {
  expect(knowing(installed, { type: 'SkillRejected', key: 'copy' })()).toBe(true);
});
