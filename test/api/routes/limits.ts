import { READERS, type Feature } from './feature.js';

export default {
  routes: {
    'GET ~/limits': { who: [...READERS, 'operator'] },
    'PATCH ~/limits': { who: ['operator'], body: () => ({ skills: 0 }) },
  },
  fill: async () => {},
} satisfies Feature;
