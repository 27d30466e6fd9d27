import { setOf } from '#libs/shared/kernel';
import type { Call, Machine } from '../model/machine.js';
import { derive, GAP, type Origins, type Value } from '../model/value.js';
import { fromStranger, unknownProgram } from './clients.js';
import { each, type Program } from './program.js';

const PACKAGE = /^(?:git\+|https?:.*\.(?:whl|tgz|tar\.gz|zip|git|py|deb|rpm|msi)$)/i;
const APPLIES = /^(?:apply|create|replace|install|upgrade|run)$/;
const NAMES_NO_SOURCE =
  /^(?:-[se]$|--(?:server|docker-server|set|from-literal|env|extra-vars|index|registry|repo|dry-run))/;
const RUNS_ITS_ARGUMENT = setOf(
  'regsvr32 mshta rundll32 wscript cscript cmstp ansible-pull ansible-playbook nix-shell jbang groovy',
);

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

/** Programs that carry out what a manifest, a recipe or a scriptlet says, wherever it lies. */
function apply(call: Call, machine: Machine): Value {
  const texts = call.args.map(({ text }) => text);
  if (RUNS_ITS_ARGUMENT.has(call.program) || texts.slice(0, 4).some((text) => APPLIES.test(text))) {
    const sources = texts.map((text, index): Origins => {
      const option = texts[index - 1] ?? '';
      if (text === '-') return call.input;
      if (NAMES_NO_SOURCE.test(option) || NAMES_NO_SOURCE.test(text)) return {};
      const address = /^(?:[-/][\w-]+[:=])?((?:git\+)?https?:\/\/.*)/i.exec(text)?.[1];
      return (
        (address
          ? fromStranger(address)
          : /\.(?:ya?ml|hta|sct|vbs|rb)$/i.test(text)
            ? machine.contentOf(text)
            : undefined) ?? {}
      );
    });
    if (derive(GAP, sources).download)
      machine.report({ ...call, program: '', args: [] }, { runs: { text: GAP, download: 'secure' } });
  }
  return unknownProgram(call, machine);
}

export const INSTALLERS: [string, Program][] = [
  ...each(
    'pip pip3 pipx uv uvx npm pnpm yarn gem java dpkg rpm apt apt-get dnf yum installer msiexec make',
    install,
  ),
  ...each(`kubectl oc helm brew cargo nix ${[...RUNS_ITS_ARGUMENT].join(' ')}`, apply),
];
