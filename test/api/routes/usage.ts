import { ALL, type Feature } from './feature.js';

export default {
  routes: {
    'POST ~/folders/archive': { who: ALL, body: () => ({ items: [] }) },
    'POST ~/folders/fetches': { who: ALL, body: () => ({ items: [] }) },
    'GET ~/folders/{key}/{digest}/status': { who: ALL },
  },
  async fill(org, server) {
    const versions = JSON.stringify([{ scope: 'global', key: 'tidy', version: 1, digest: 'd' }]);
    await server.sql(`SELECT store_use_set($1, 'set', $2)`, [org.id, versions]);
    for (const row of [
      `use_set_totals VALUES ($1, 'download', 'set', 'laptop', 'git', 1, now(), now())`,
      `use_gaps VALUES ($1, 'restore', now(), now())`,
      `use_recorders VALUES ($1, $1, now(), NULL, '{}')`,
    ])
      await server.sql(`INSERT INTO ${row}`, [org.id]);
    await org.post('/erasures', { agentId: 'leaver' });
  },
} satisfies Feature;
