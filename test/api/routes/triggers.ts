import { ALL, WRITERS, type Feature } from './feature.js';

const described = { key: 'candidate', description: 'Sorts log files.' };

export default {
  routes: {
    'POST ~/trigger-estimates': {
      who: ALL,
      body: () => ({ ...described, queries: [{ query: 'sort my log files', shouldTrigger: true }] }),
    },
    'POST ~/near-copies': { who: ALL, body: () => ({ skills: [described] }) },
    'POST ~/gradings': {
      who: WRITERS,
      body: () => ({ prompt: 'Sort these.', output: 'a, b', assertions: ['They are sorted.'] }),
    },
  },
  async fill() {},
} satisfies Feature;
