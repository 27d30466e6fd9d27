import { TestOrg } from './http.js';

/** The org as a new device of this caller reaches it. */
export async function enrolDevice(person: TestOrg, name = 'laptop') {
  const { status, body } = await person.post('/devices', { name });
  if (status !== 201) throw new Error(`The device was refused: ${body.detail}`);
  const device = new TestOrg(person.url, person.id, person.slug, body.token);
  return Object.assign(device, { deviceId: body.id as string });
}

/** A device's report. A bare digest is a copy in Claude Code's skills. */
export const reportOf = (copies: (string | object)[], more: object = {}) => ({
  agents: ['claude-code'],
  platform: 'linux',
  client: { version: '0.0.1' },
  spool: { waiting: 0, dropped: 0 },
  copies: copies.map((copy) => ({
    agent: 'claude-code',
    place: 'skills',
    ...(typeof copy === 'string' ? { digest: copy } : copy),
  })),
  ...more,
});
