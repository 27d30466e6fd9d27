import { skill } from '#test/skills.js';
import { REVIEWERS, WRITERS, type Feature, type RouteRule } from './feature.js';

const HOLDOUT = { percent: 10, days: 7 };

const rollOut: RouteRule['prepare'] = async ({ key }, org) => {
  await org.put(`/skills/${key}-steps`, skill('First.'));
  await org.put(`/skills/${key}-steps`, { ...skill('Second.'), rollout: {} });
  return { key: `${key}-steps` };
};

export default {
  routes: {
    'POST ~/skills/{key}/rollout/promote': { who: REVIEWERS, prepare: rollOut },
    'POST ~/skills/{key}/rollout/stop': { who: WRITERS, prepare: rollOut },
    'POST ~/skills/{key}/holdout': { who: WRITERS, body: () => HOLDOUT },
    'POST ~/skills/{key}/holdout/stop': {
      who: WRITERS,
      prepare: async ({ key }, org) => {
        await org.post(`/skills/${key}/holdout`, HOLDOUT);
        return {};
      },
    },
  },
  fill: async () => {},
} satisfies Feature;
