import type { Action } from '../commands/action.js';
import { readDevice } from '../device/device-file.js';

export const gitCredential: Action<'git-credential'> = async ({ dataDir, terminal, host }, { operation }) => {
  const asked = new Set((await terminal.pipedInput()).split(/\r?\n/));
  const device = operation === 'get' ? readDevice(dataDir) : undefined;
  if (!device) return;
  const { protocol, host: address } = new URL(device.url);
  // git asks every helper that it has about every host.
  if (asked.has(`protocol=${protocol.slice(0, -1)}`) && asked.has(`host=${address}`))
    host.stdout.write(`username=device\npassword=${device.token}\n`);
};
