import { redact } from '#libs/formats/audit';
import { ROLE_PERMISSIONS } from '#libs/shared/contracts';
import { DAY_MS, HOUR_MS } from '#libs/shared/kernel';
import { enrolDevice, reportOf } from '#test/devices.js';
import { tablesHolding } from '#test/dump.js';
import { Http, TestOrg } from '#test/http.js';
import { sharedServer } from '#test/server.js';
import { skill } from '#test/skills.js';
import { startDirectory } from '../teams/people.js';

const server = await sharedServer();
const directory = await startDirectory();
let org: TestOrg;

afterAll(() => directory.stop());
beforeEach(async () => {
  directory.reset();
  server.allowFetch(directory.host);
  org = await server.createOrg();
  const groupRoles = ['owner', 'viewer', 'member'].map((role) => ({ group: role, role }));
  await directory.connect(org, { groupRoles });
});

const bare = ({ url, apiKey }: TestOrg) => new Http(url, apiKey);
const keyOf = async (caller: TestOrg) => (await bare(caller).get('/v1/whoami')).body.key;

/** 200, or the status with the reason that tells a device to give its skills up. */
async function standing(device: TestOrg) {
  const { status, body } = await device.get('/folders');
  return body.reason ? `${status} ${body.reason}` : status;
}
const ENDED = '401 access_ended';

describe('its rights', () => {
  it.each([
    ['owner', ROLE_PERMISSIONS.agent],
    ['viewer', ROLE_PERMISSIONS.member],
    ['member', ROLE_PERMISSIONS.member],
  ])("are no more than an agent's for a person with the role %s", async (role, permissions) => {
    const ada = await directory.signIn(org, 'ada', [role]);
    const device = await enrolDevice(ada);
    expect(await keyOf(device)).toMatchObject({ id: ada.memberId, name: 'ada', permissions });
    expect((await device.get('/keys')).status).toBe(403);
    expect((await device.put('/skills/deploy', skill())).status).toBe(403);
  });

  it('never exceed those of the key that it came from, nor leave its view', async () => {
    const device = await enrolDevice(await org.as({ role: 'viewer', project: 'web' }));
    expect(await keyOf(device)).toMatchObject({ permissions: ['skill.use'], project: 'web' });
  });

  it("keep the person's teams, without their role there or an owner's sight of restricted skills", async () => {
    await org.put('/teams/pay', { members: [{ email: 'ada@example.com', role: 'owner' }] });
    await org.put('/teams/web', {});
    for (const team of ['pay', 'web']) {
      await org.put(`/skills/${team}-notes`, skill());
      await org.put(`/skills/${team}-notes/owner`, { team, restricted: true });
    }
    const device = await enrolDevice(await directory.signIn(org, 'ada', ['owner']));
    const served = (await device.items('/folders')).map(({ key }) => key);
    expect(served.filter((key) => key.endsWith('-notes'))).toEqual(['pay-notes']);
    expect((await device.delete('/skills/pay-notes')).status).toBe(403);
  });

  it("do not reach the stored replies of its person's writes, or of their other devices'", async () => {
    const callers = [org, await enrolDevice(org), await enrolDevice(org)];
    const recorded: number[] = [];
    for (const caller of [...callers, ...callers])
      recorded.push(
        (await caller.post('/runs', { prompt: 'Hi.' }, { 'idempotency-key': '1' })).body.recorded,
      );
    expect(recorded).toEqual([1, 1, 1, 0, 0, 0]);
  });

  it('cannot be turned into a session, a hive token or another device', async () => {
    const device = await enrolDevice(org);
    const anyone = new Http(server.url);
    const { userCode } = (await anyone.post('/v1/device-logins', { client: 'other' })).body;
    const form = { 'content-type': 'application/x-www-form-urlencoded' };
    const responses = [
      await anyone.post('/v1/session', { key: device.apiKey }),
      await bare(device).post('/v1/sign-in-links'),
      await bare(device).post('/v1/device-logins/decide', { userCode, confirm: true }),
      await bare(device).get('/v1/sessions'),
      await device.post('/devices', { name: 'second' }),
    ];
    expect(responses.map(({ status }) => status)).toEqual([403, 403, 403, 403, 403]);
    expect((await anyone.post('/jwt', `secret=${device.apiKey}`, form)).body.jwt).toBeUndefined();
  });
});

describe('its end', () => {
  it('comes with a suspension, and outlasts the restoration', async () => {
    const ada = await directory.signIn(org, 'ada', ['member']);
    const device = await enrolDevice(ada);
    const other = await enrolDevice(await directory.signIn(org, 'bob', ['member']));
    await org.post(`/members/${ada.memberId}/suspend`);
    expect([await standing(device), await standing(other)]).toEqual([ENDED, 200]);
    await org.post(`/members/${ada.memberId}/restore`);
    expect(await standing(device)).toBe(ENDED);
    expect(await standing(await enrolDevice(await directory.signIn(org, 'ada', ['member'])))).toBe(200);
  });

  it('comes when its person leaves the provider, and not with their login or a long holiday', async () => {
    const ada = await directory.signIn(org, 'ada', ['member']);
    const device = await enrolDevice(ada);
    await bare(ada).delete('/v1/session');
    server.clock.advance(40 * DAY_MS);
    expect(await standing(device)).toBe(200);
    directory.accounts.delete('ada');
    server.clock.advance(HOUR_MS);
    expect(await standing(device)).toBe(ENDED);
  });

  it('passes if a mistaken mapping of roles is put right', async () => {
    const device = await enrolDevice(await directory.signIn(org, 'ada', ['member']));
    await directory.connect(org);
    expect(await standing(device)).toBe(ENDED);
    await directory.connect(org, { groupRoles: [{ group: 'member', role: 'member' }] });
    expect(await standing(device)).toBe(200);
  });

  it('comes with the revocation or expiry of the key that it came from', async () => {
    const revoked = await org.as('agent');
    const expiresAt = new Date(server.clock.now().getTime() + HOUR_MS).toISOString();
    const devices = [
      await enrolDevice(revoked),
      await enrolDevice(await org.as({ role: 'agent', expiresAt })),
    ];
    expect(await Promise.all(devices.map(standing))).toEqual([200, 200]);
    await org.delete(`/keys/${revoked.keyId}`);
    server.clock.advance(HOUR_MS);
    expect(await Promise.all(devices.map(standing))).toEqual([ENDED, ENDED]);
  });

  it('is for the device, its person or an owner to bring about', async () => {
    const [person, stranger] = [await org.as('member'), await org.as('reviewer')];
    const [first, second, third] = await Promise.all([1, 2, 3].map(() => enrolDevice(person)));
    const revoke = async (by: TestOrg, { deviceId }) => (await by.delete(`/devices/${deviceId}`)).status;
    expect([await revoke(stranger, first), await revoke(second, first)]).toEqual([404, 404]);
    expect([await revoke(first, first), await revoke(person, second), await revoke(org, third)]).toEqual([
      200, 200, 200,
    ]);
    expect(await Promise.all([first, second, third].map(standing))).toEqual([ENDED, ENDED, ENDED]);
  });

  it('is all that a wrong token is told', async () => {
    const { apiKey } = await enrolDevice(org);
    for (const token of [`${apiKey}0`, 'shv_', apiKey.replace(org.id, crypto.randomUUID())])
      expect(await standing(new TestOrg(org.url, org.id, org.slug, token))).toBe(ENDED);
  });
});

it("gives its private text to its person, on all their devices, and to nobody else's", async () => {
  const ada = await directory.signIn(org, 'ada', ['member']);
  const [laptop, desktop] = [await enrolDevice(ada), await enrolDevice(ada)];
  await laptop.post('/runs', { agentId: 'claude-code', prompt: 'Tune the flux capacitor', answer: 'Tuned.' });
  await org.drain();
  const finds = async (caller: TestOrg) =>
    (await caller.post('/tools/search_memory', { query: 'capacitor' })).text.includes('Tune the flux');
  const bobs = await enrolDevice(await directory.signIn(org, 'bob', ['member']));
  expect(await Promise.all([desktop, ada, bobs, org].map(finds))).toEqual([true, true, false, false]);
});

it('is named in the activity feed until its person is erased, and its token is kept nowhere', async () => {
  const ada = await directory.signIn(org, 'ada', ['member']);
  const { apiKey } = await enrolDevice(ada, 'adas-thinkpad');
  await org.drain();
  expect(await org.items('/activity?type=DeviceEnrolled')).toMatchObject([
    { summary: 'The device "adas-thinkpad" was set up' },
  ]);
  expect(await tablesHolding(server, apiKey)).toEqual([]);
  expect(redact(`Use ${apiKey} here.`).text).not.toContain(apiKey.slice(-64));

  await org.post('/erasures', { person: ada.memberId });
  expect(await tablesHolding(server, 'adas-thinkpad')).toEqual([]);
});

it('is not told of a restricted recall by reporting while it has no access', async () => {
  const { digest } = (await org.put('/skills/vault-notes', skill())).body;
  await org.put('/teams/vault', {});
  await org.put('/skills/vault-notes/owner', { team: 'vault', restricted: true });
  await org.post('/skills/vault-notes/recall', { version: 1, reason: 'Wrong.' });
  const device = await enrolDevice(await directory.signIn(org, 'ada', ['member']));
  const told = async () =>
    (await device.put(`/devices/${device.deviceId}/report`, reportOf([digest]))).body.recalled;
  await told();
  await directory.connect(org);
  await told();
  await directory.connect(org, { groupRoles: [{ group: 'member', role: 'member' }] });
  expect(await told()).toEqual([]);
});

it("loses its write-off's reason when its member is erased by their address", async () => {
  const { deviceId } = await enrolDevice(await directory.signIn(org, 'ada', ['member']));
  await org.post(`/devices/${deviceId}/write-off`, { reason: 'Lost in Timbuktu.' });
  await directory.connect(org);
  expect((await org.post('/erasures', { person: 'ada@example.com' })).status).toBe(200);
  expect(await tablesHolding(server, 'Lost in Timbuktu')).toEqual([]);
});

it('answers odd input without a 500', async () => {
  const { digest } = (await org.put('/skills/tidy', skill())).body;
  await org.post('/skills/tidy/recall', { version: 1, reason: 'Wrong.' });
  const device = await enrolDevice(org);
  const times = [undefined, '0000-01-01T00:00:00Z', '9999-12-31T23:59:59-23:00'];
  const runs = times.flatMap((sentAt) =>
    times.flatMap((finishedAt) =>
      times.map((loadedAt) => ({
        prompt: 'Hi.',
        sentAt,
        finishedAt,
        skills: [{ key: 'tidy', digest, loadedAt }],
      })),
    ),
  );
  const responses = await Promise.all([
    ...runs.map((run) => device.post('/runs', run)),
    device.post('/runs/running', { prompt: 'Hi.', skills: [{ key: 'a:\0', digest }] }),
    ...['\0', '\ud800', ' '].map((name) => org.post('/devices', { name })),
    ...['\0', '\ud800'].map((reason) => org.post(`/devices/${device.deviceId}/write-off`, { reason })),
    ...['/%00', '?cursor=%00', '?search=%00'].map((rest) => org.get(`/devices${rest}`)),
    org.get('/skills/tidy/incident?version=99999999999'),
  ]);
  expect(responses.filter(({ status }) => status >= 500)).toEqual([]);
});
