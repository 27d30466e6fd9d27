import { hasRealServers } from '#test/storage.js';
import type { Feature } from './feature.js';

const ONLY_EMBEDDED = { who: ['operator'], status: hasRealServers ? 409 : 200 };

export default {
  routes: {
    'GET /metrics': { who: ['operator'] },
    'GET /v1/operator/status': { who: ['operator'] },
    'GET /v1/operator/secret-key': { who: ['operator'] },
    'POST /v1/operator/secret-key/reseal': { who: ['operator'], body: () => ({ limit: 1 }) },
    'DELETE /v1/operator/secret-key/previous': ONLY_EMBEDDED,
    'POST /v1/operator/secret-key/renew': ONLY_EMBEDDED,
  },
  fill: async () => {},
} satisfies Feature;
