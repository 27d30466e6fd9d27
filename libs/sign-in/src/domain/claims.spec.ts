import fc from 'fast-check';
import { personIn } from './claims.js';

it.each([
  ['a list', { groups: ['b', 'a', 'b', 7] }, 'groups', ['a', 'b']],
  ['a single name', { groups: 'a, b' }, 'groups', ['a, b']],
  ['a claim whose name has dots', { 'https://example.com/roles': ['a'] }, 'https://example.com/roles', ['a']],
  ['a path', { realm_access: { roles: ['a'] } }, 'realm_access.roles', ['a']],
  ['nothing that is inherited', {}, 'constructor.name', []],
])('reads groups from %s', (_, claims, name, groups) => {
  expect(personIn(claims, name).groups).toEqual(groups);
});

it('gives a name and only groups that were claimed, whatever the provider sends', () => {
  const claims = fc.record({ name: fc.jsonValue(), email: fc.jsonValue(), groups: fc.jsonValue() });
  fc.assert(
    fc.property(claims, (sent) => {
      const { name, groups } = personIn(sent, 'groups');
      expect(name).toMatch(/\S/);
      expect([sent.groups].flat()).toEqual(expect.arrayContaining(groups));
    }),
    { seed: 8 },
  );
});
