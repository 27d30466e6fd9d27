import { Session } from '../session.js';
import type { DeviceFile } from './device-file.js';

/** A session that acts as the device, whatever server, key or scope the user's shell names. */
export function deviceSession({ host, dataDir, terminal }: Session, device: DeviceFile): Session {
  const env = {
    ...host.env,
    ...device.network,
    SKILLHIVE_DATA_DIR: dataDir,
    SKILLHIVE_URL: device.url,
    SKILLHIVE_ORG: device.org,
    SKILLHIVE_TOKEN: device.token,
  };
  const { stdin, stdout, stderr } = host;
  return new Session({ env, stdin, stdout, stderr }, { json: terminal.isJson });
}
