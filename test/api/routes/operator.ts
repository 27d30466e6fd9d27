import type { Feature } from './feature.js';

export default {
  routes: { 'GET /v1/operator/status': { who: ['operator'] } },
  fill: async () => {},
} satisfies Feature;
