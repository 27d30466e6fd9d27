import type { Feature } from './feature.js';

export default {
  routes: {
    'GET /v1/client': { who: 'anyone' },
    'GET /client/skillhive.mjs': { who: 'anyone' },
    'GET /client/skillhive.mjs.sha256': { who: 'anyone' },
  },
  fill: () => Promise.resolve(),
} satisfies Feature;
