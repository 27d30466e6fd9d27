import { subjectOf } from './subject.js';

const key = { id: 'k1', agentId: null };
const plain = { key, agentId: 'key:k1' };

it.each([
  [
    'a member, whatever they claim',
    { ...plain, person: 'm1', namedPerson: 'bob' },
    { person: 'eve' },
    'person:m1',
  ],
  ['a named person, in any case', { ...plain, namedPerson: 'Ada' }, { agentId: 'bot' }, 'person:ada'],
  ["a run's person before its request's", { ...plain, namedPerson: 'ada' }, { person: 'bob' }, 'person:bob'],
  [
    "a key's own agent before a label",
    { key: { ...key, agentId: 'bot' }, agentId: 'bot' },
    { agentId: 'x' },
    'agent:bot',
  ],
  ['a labelled agent', { key, agentId: 'bot-7' }, {}, 'agent:bot-7'],
  ["the key, for a program's name", plain, { agentId: 'claude-code' }, 'key:k1'],
  [
    "a device's key, whatever its runs say",
    { ...plain, deviceId: 'd' },
    { person: 'bob', agentId: 'x' },
    'key:k1',
  ],
  [
    'the first of a line of keys',
    { ...plain, key: { ...key, predecessors: ['k0', 'first'] } },
    {},
    'key:first',
  ],
  ['nobody behind a link', { key: null, agentId: 'link:1' }, {}, undefined],
])('is %s', (_name, caller, labels, subject) => {
  expect(subjectOf(caller, labels)).toBe(subject);
});
