import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { VIEW_PATHS } from '#libs/shared/contracts';
import type { Action } from '../commands/action.js';
import { fetchFor } from '../connection/client.js';
import { requireDevice } from '../device/device-file.js';
import { deviceSession } from '../device/device-session.js';
import { bridge } from '../mcp/bridge.js';

export const mcp: Action<'mcp'> = async (session) => {
  const device = requireDevice(session.dataDir);
  const token = () => {
    const now = requireDevice(session.dataDir);
    // A credential for another server must not go to this one.
    return now.url === device.url ? now.token : device.token;
  };
  await bridge(new StdioServerTransport(), {
    url: `${device.url}/v1/orgs/${device.org}/${VIEW_PATHS.mcp}`,
    token,
    fetch: fetchFor(await deviceSession(session, device).server()),
  });
};
