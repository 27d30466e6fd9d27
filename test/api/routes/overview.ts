import { READERS, type Feature } from './feature.js';

/** Runs are added to the daily totals this many at a time. */
const RUNS_PER_SUM = 500;

export default {
  routes: {
    'GET ~/overview': { who: READERS },
    'GET ~/report': { who: READERS },
    'GET ~/activity/facets': { who: READERS },
    'GET ~/feedback/rankings': { who: READERS },
  },
  async fill(org) {
    await org.post('/tools/read_skill', { key: 'commit-message' });
    await org.post('/runs', { runs: Array.from({ length: RUNS_PER_SUM }, () => ({ outcome: 'success' })) });
    await org.get('/overview');
  },
} satisfies Feature;
