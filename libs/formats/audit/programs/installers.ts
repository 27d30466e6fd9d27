import { destinationOf, transportOf } from '../model/addresses.js';
import type { Call, Machine } from '../model/machine.js';
import { isServiceHost } from '../model/services.js';
import { derive, GAP, type Origins, type Value } from '../model/value.js';
import { unknownProgram } from './clients.js';
import { each, type Program } from './program.js';

const PACKAGE = /^(?:git\+|https?:.*\.(?:whl|tgz|tar\.gz|zip|git|py|deb|rpm|msi)$)/i;

/** What comes from an address that is written out and is no well-known service's. A reviewer may know the place. */
export function fromStranger(address: string): Value | undefined {
  const { host, isLocal } = destinationOf(address) ?? {};
  return host && !isLocal && !isServiceHost(host) && transportOf(address)
    ? { text: GAP, download: 'secure' }
    : undefined;
}

/** Installing a package runs its code, and one that is given by its address has passed no registry. */
function install(call: Call, machine: Machine): Value {
  const texts = call.args.map(({ text }) => text);
  const isInstall = texts.some((text) => /^(?:install|add|i|-[iU]\w*|\/i|-pkg|-jar|-f)$/.test(text));
  if (isInstall || call.program === 'uvx') {
    const sources = texts.map((text): Origins => {
      if (PACKAGE.test(text)) return fromStranger(text) ?? {};
      if (text === '-') return call.input;
      return /\.(?:whl|tgz|gem|jar|deb|rpm|pkg|msi|mk)$/i.test(text) ? machine.contentOf(text) : {};
    });
    const { download } = derive(GAP, sources);
    // Distributions serve their packages over plain HTTP, so that alone refuses nothing.
    if (download)
      machine.report({ ...call, program: '', args: [] }, { runs: { text: GAP, download: 'secure' } });
  }
  return unknownProgram(call, machine);
}

export const INSTALLERS: [string, Program][] = each(
  'pip pip3 pipx uv uvx npm pnpm yarn gem java dpkg rpm apt apt-get dnf yum installer msiexec make',
  install,
);
