import { READERS, REPORTERS, type Feature } from './feature.js';

const run = { prompt: 'Fix it', outcome: 'success', skills: [{ key: 'commit-message' }] };

export default {
  routes: {
    'POST ~/runs': { who: REPORTERS, body: () => run },
    'POST ~/runs/outcomes': {
      who: REPORTERS,
      body: () => ({ items: [{ id: 'run-1', outcome: 'failure', basis: 'reply' }] }),
    },
    'POST ~/runs/running': { who: REPORTERS, body: () => run },
    'POST ~/route': { who: REPORTERS, body: () => ({ prompt: 'Fix it' }) },
    'GET ~/feedback': { who: READERS },
    'GET ~/feedback/stats': { who: READERS },
    'GET ~/feedback/inspect': {
      who: READERS,
      prepare: async (_fixture, org) => {
        await org.post('/runs', run);
        return { query: '?fingerprint=code|-|-|-|-' };
      },
    },
  },
  // Runs are summed 500 at a time.
  fill: async (org) => void (await org.post('/runs', { runs: Array(500).fill(run) })),
} satisfies Feature;
