import { enrolDevice, reportOf } from '#test/devices.js';
import type { TestOrg } from '#test/http.js';
import { skill } from '#test/skills.js';

/** A new device of this person, with its two ways to tell the server something. */
export async function laptopOf(person: TestOrg, name = 'laptop') {
  const device = await enrolDevice(person, name);
  return Object.assign(device, {
    path: `/devices/${device.deviceId}`,
    report: (copies: (string | object)[], more?: object) =>
      device.put(`/devices/${device.deviceId}/report`, reportOf(copies, more)),
    ran: (used: object, more?: object) =>
      device.post('/runs', { prompt: 'Tidy up.', skills: [{ key: 'tidy', ...used }], ...more }),
  });
}

/** Gives the digest. */
export async function install(org: TestOrg, key: string, body = key): Promise<string> {
  return (await org.put(`/skills/${key}`, skill(body))).body.digest;
}

export const recall = (org: TestOrg, version: number, key = 'tidy') =>
  org.post(`/skills/${key}/recall`, { version, reason: 'It deletes logs.' });
