import { TestOrg } from './http.js';

/** The org as a new device of this caller reaches it. */
export async function enrolDevice(person: TestOrg, name = 'laptop') {
  const { status, body } = await person.post('/devices', { name });
  if (status !== 201) throw new Error(`The device was refused: ${body.detail}`);
  const device = new TestOrg(person.url, person.id, person.slug, body.token);
  return Object.assign(device, { deviceId: body.id as string });
}
