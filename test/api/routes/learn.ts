import type { TestOrg } from '#test/http.js';
import { WRITERS, type Feature } from './feature.js';

const request = () => ({
  references: ['@file:notes.md'],
  files: [{ path: 'notes.md', content: `# Notes\n\nRestart the queue ${crypto.randomUUID()}.` }],
});

async function reviewed(_fixture, org: TestOrg) {
  const asked = request();
  const { confirmationDigest } = (await org.post('/learn/review', asked)).body;
  return { confirmation: { ...asked, confirmationDigest } };
}

export default {
  routes: {
    'POST ~/learn/review': { who: WRITERS, body: request },
    'POST ~/learn/confirm': { who: WRITERS, prepare: reviewed, body: ({ confirmation }) => confirmation },
  },
  fill: async () => {},
} satisfies Feature;
