import type { TestOrg } from '#test/http.js';
import { READERS, REVIEWERS, type Feature } from './feature.js';

async function ran(_fixture, org: TestOrg) {
  await org.post('/curator/run');
  return { params: { id: 'latest' } };
}

export default {
  routes: {
    'GET ~/usage': { who: READERS },
    'GET ~/curator/status': { who: READERS },
    'POST ~/curator/run': { who: REVIEWERS, body: () => ({ dryRun: true }) },
    'POST ~/curator/pause': { who: REVIEWERS },
    'POST ~/curator/resume': { who: REVIEWERS },
    'GET ~/curator/runs': { who: READERS },
    'GET ~/curator/runs/{id}/run.json': { who: READERS, prepare: ran },
    'GET ~/curator/runs/{id}/REPORT.md': { who: READERS, prepare: ran },
  },
  async fill(org) {
    const patch = { action: 'patch', name: 'commit-message', old_string: 'no such text', new_string: '' };
    await org.post('/tools/skill_manage', patch);
    await org.post('/curator/run');
  },
} satisfies Feature;
