import { enrolDevice } from '#test/devices.js';
import type { TestOrg } from '#test/http.js';
import { skill } from '#test/skills.js';

/** Installs two versions of `tidy`, and gives their digests. */
export async function installTidy(org: TestOrg): Promise<{ good: string; bad: string }> {
  const install = async (body: string) => (await org.put('/skills/tidy', skill(body))).body.digest;
  return { good: await install('Good.'), bad: await install('Bad.') };
}

/** A new person's device, which has reported one copy. */
export async function laptopOf(org: TestOrg, personName: string, name: string, digest: string, where = {}) {
  const person = await org.as({ role: 'member', name: personName });
  const device = await enrolDevice(person, name);
  async function hold(held: string, location = {}) {
    const { status } = await device.put(`/devices/${device.deviceId}/report`, {
      agents: ['claude-code'],
      platform: 'linux',
      client: { version: '0.0.1' },
      copies: [{ agent: 'claude-code', place: 'skills', digest: held, ...location }],
      spool: { waiting: 2, dropped: 0 },
    });
    expect(status).toBe(200);
  }
  async function use(used: string) {
    const skills = [{ key: 'tidy', digest: used, loadedAt: new Date().toISOString() }];
    expect((await device.post('/runs', { prompt: 'Tidy up', skills })).body.items).toHaveLength(1);
  }
  await hold(digest, where);
  return Object.assign(device, { person, hold, use });
}
