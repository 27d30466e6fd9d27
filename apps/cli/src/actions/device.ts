import { allPages, type OrgClient } from '#libs/shared/client';
import type { Device } from '#libs/shared/contracts';
import { quote } from '#libs/shared/kernel';
import type { Action } from '../commands/action.js';
import { deviceListView, deviceView } from '../views/devices.js';
import { findNamed } from './find-named.js';

/** A machine that was set up again has its name twice, and the name then means the one that works. */
async function findDevice({ devices }: OrgClient, wanted: string): Promise<Device> {
  const { items } = await allPages((page) => devices.list(page));
  const working = items.filter(({ name, ended }) => name === wanted && !ended);
  return findNamed(working.length > 0 ? working : items, wanted, 'device');
}

const named = ({ name, person }: Device) => `the device ${quote(name)} of ${quote(person.name)}`;

export const deviceList: Action<'device list'> = async (session, { search, state, behind, outstanding }) => {
  const { devices } = await session.org();
  const filters = { search, state, behind, outstanding };
  const found = await allPages((page) => devices.list({ ...page, ...filters }));
  const isFiltered = Object.values(filters).some(Boolean);
  session.terminal.result(found, (shown, style) => deviceListView(shown, isFiltered, style));
};

export const deviceShow: Action<'device show'> = async (session, { id }) => {
  const org = await session.org();
  session.terminal.result(await org.devices.get((await findDevice(org, id)).id), deviceView);
};

export const deviceRevoke: Action<'device revoke'> = async (session, { id, yes }) => {
  const org = await session.org();
  const device = await findDevice(org, id);
  await session.terminal.confirm(`Revoke ${named(device)}? It stops working at once.`, yes);
  session.terminal.json(await org.devices.revoke(device.id));
  session.terminal.show(device, (shown) => [
    `Revoked ${named(shown)}. It removes the org's skills at its next contact.`,
  ]);
};

export const deviceWriteOff: Action<'device write-off'> = async (session, { id, reason, yes }) => {
  const org = await session.org();
  const device = await findDevice(org, id);
  await session.terminal.confirm(`Write off ${named(device)}? This cannot be undone.`, yes);
  session.terminal.json(await org.devices.writeOff(device.id, { reason }));
  session.terminal.show(device, (shown) => [
    `Wrote off ${named(shown)}. It is revoked, and no recall waits for it.`,
  ]);
};
