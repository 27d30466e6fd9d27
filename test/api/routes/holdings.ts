import { enrolDevice, reportOf } from '#test/devices.js';
import type { TestOrg } from '#test/http.js';
import { skill } from '#test/skills.js';
import { ALL, OWNER, READERS, REVIEWERS, type Feature } from './feature.js';

const withDevice = async (_fixture, org: TestOrg) => ({ params: { id: (await enrolDevice(org)).deviceId } });

export default {
  routes: {
    'GET ~/devices': { who: ALL },
    // Anyone may ask, and only a reviewer finds a device that is not their own.
    'GET ~/devices/{id}': {
      who: ALL,
      status: 404,
      prepare: () => Promise.resolve({ params: { id: crypto.randomUUID() } }),
    },
    'PUT ~/devices/{id}/report': { who: [], body: () => reportOf([]), prepare: withDevice },
    'POST ~/devices/{id}/write-off': { who: OWNER, body: () => ({ reason: 'Lost.' }), prepare: withDevice },
    'GET ~/skills/{key}/incident': { who: READERS, prepare: () => Promise.resolve({ query: '?version=1' }) },
    'POST ~/skills/{key}/alert/dismiss': { who: REVIEWERS, body: () => ({ version: 1 }) },
  },
  async fill(org) {
    const { digest } = (await org.put('/skills/on-a-laptop', skill('Copied.'))).body;
    const device = await enrolDevice(org);
    for (const digests of [[digest], []])
      await device.put(`/devices/${device.deviceId}/report`, reportOf(digests));
  },
} satisfies Feature;
