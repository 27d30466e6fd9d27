import { Http, type TestOrg } from '#test/http.js';
import { OWNER, REPORTERS, type Feature } from './feature.js';

const run = { prompt: 'Fix it', outcome: 'success' };

/** Memory is private, so each caller gets a document and a topic of its own. */
async function prepare({ tokens }, org: TestOrg) {
  const paramsByToken = {};
  for (const role of REPORTERS) {
    const caller = new Http(org.base, tokens[role]);
    await caller.post('/runs', run);
    await caller.post('/tools/memory_topic', { topic: 'habits' });
    paramsByToken[tokens[role]] = { id: (await caller.get('/memory?kind=run&limit=1')).body.items[0].docId };
  }
  return { params: { name: 'habits' }, paramsByToken };
}

export default {
  routes: {
    'GET ~/memory': { who: REPORTERS },
    'GET ~/memory/{id}': { who: REPORTERS, prepare },
    'DELETE ~/memory/{id}': { who: REPORTERS, prepare },
    'GET ~/memory/topics/{name}': { who: REPORTERS, prepare },
    'DELETE ~/memory/topics/{name}': { who: REPORTERS, prepare },
    // Nobody has reported this run.
    'GET ~/runs/own': { who: REPORTERS, status: 404, prepare: async () => ({ query: '?id=none' }) },
    'POST ~/runs/share': { who: REPORTERS, status: 404, body: () => ({ id: 'none', prompt: 'Fix it' }) },
    'POST ~/runs/unshare': { who: REPORTERS, status: 404, body: () => ({ id: 'none' }) },
    'POST ~/erasures': { who: OWNER, body: () => ({ agentId: 'gone' }) },
  },
  fill: async (org) => void (await org.post('/tools/memory_topic', { topic: 'habits' })),
} satisfies Feature;
