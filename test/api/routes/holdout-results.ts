import type { TestOrg } from '#test/http.js';
import { skill } from '#test/skills.js';
import { READERS, type Feature } from './feature.js';

async function withhold(org: TestOrg, key: string) {
  await org.put(`/skills/${key}`, skill('Withheld.'));
  await org.post(`/skills/${key}/holdout`, { percent: 10, days: 7 });
}

export default {
  routes: {
    'GET ~/skills/{key}/holdout': {
      who: READERS,
      prepare: async ({ key }, org) => {
        await withhold(org, `${key}-withheld`);
        return { key: `${key}-withheld` };
      },
    },
  },
  // An erasure settles the runs of its subject at once.
  async fill(org) {
    await withhold(org, 'withheld');
    await org.post('/runs', {
      runs: ['stays', 'leaves'].map((agentId) => ({ agentId, outcome: 'success' })),
    });
    await org.post('/erasures', { agentId: 'leaves' });
  },
} satisfies Feature;
