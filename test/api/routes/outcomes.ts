import { regress } from '../../learning/outcomes/reporting.js';
import { rollOut } from '../../learning/rollouts/traffic.js';
import { READERS, REVIEWERS, type Feature } from './feature.js';

export default {
  routes: {
    'GET ~/skills/{key}/outcomes': { who: READERS },
    'GET ~/skills/{key}/rollout': {
      who: READERS,
      prepare: async ({ key }, org) => {
        await rollOut(org, {}, `${key}-arms`);
        return { key: `${key}-arms` };
      },
    },
    'POST ~/skills/{key}/regression/dismiss': {
      who: REVIEWERS,
      body: () => ({ version: 2 }),
      prepare: async ({ key }, org) => {
        await regress(org, `${key}-worse`);
        return { key: `${key}-worse` };
      },
    },
  },
  fill: async () => {},
} satisfies Feature;
