import { spawnSync } from 'node:child_process';
import { dataDirOf } from '#libs/shared/local';
import { clientFor } from '../connection/client.js';
import { digestOfFile } from '../device/client-file.js';
import { readDevice, type DeviceFile } from '../device/device-file.js';
import { deviceSession } from '../device/device-session.js';
import { Session } from '../session.js';
import { start } from '../start.js';
import { LAPTOP_GROUPS, LAPTOP_HELP } from './commands.js';

const CHECK_TIMEOUT_MS = 2000;
/** Nobody reads what these print, or they reach no server. */
const UNCHECKED = /^(mcp|git-credential|hook|help|-.*|)$/;

/** A damaged file is for the command to report. */
function deviceIfWhole(): DeviceFile | undefined {
  try {
    return readDevice(dataDirOf(process.env));
  } catch {
    return undefined;
  }
}

async function sayIfOutdated(device: DeviceFile, ownPath: string): Promise<void> {
  const session = deviceSession(new Session(process, {}), device);
  const client = clientFor(await session.server(), { retries: 0, timeoutMs: CHECK_TIMEOUT_MS });
  const offered = await client.clientRelease().catch(() => undefined);
  if (offered && offered.sha256 !== digestOfFile(ownPath))
    session.terminal.warn(`${ownPath} is out of date. Replace it with ${device.url}${offered.path}`);
}

export async function runProgram(ownPath: string): Promise<void> {
  const args = process.argv.slice(2);
  const authority = deviceIfWhole()?.network.NODE_EXTRA_CA_CERTS;
  // Agents pass few variables on, and Node reads this one only as it starts.
  if (authority && !process.env.NODE_EXTRA_CA_CERTS) {
    const env = { ...process.env, NODE_EXTRA_CA_CERTS: authority };
    process.exitCode = spawnSync(process.execPath, [ownPath, ...args], { env, stdio: 'inherit' }).status ?? 1;
    return;
  }
  await start({ groups: LAPTOP_GROUPS, help: LAPTOP_HELP }, args);
  const device = UNCHECKED.test(args[0] ?? '') ? undefined : deviceIfWhole();
  if (device) await sayIfOutdated(device, ownPath);
}
