import type { TestOrg } from '#test/http.js';
import { ALL, type Feature } from './feature.js';

const enrol = async (org: TestOrg) => (await org.post('/devices', { name: 'laptop' })).body;

export default {
  routes: {
    'POST ~/devices': { who: ALL, body: () => ({ name: 'laptop' }) },
    // Anyone may ask, and only an owner finds a device that is not their own.
    'DELETE ~/devices/{id}': {
      who: ALL,
      status: 404,
      prepare: () => Promise.resolve({ params: { id: crypto.randomUUID() } }),
    },
  },
  fill: async (org) => void (await enrol(org)),
} satisfies Feature;
