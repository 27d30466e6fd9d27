import { setOf } from '#libs/shared/kernel';
import type { Command } from '../model/command.js';
import { operandsOf } from '../model/options.js';
import { addressesIn, isStranger } from './places.js';
import { NAMES_PLACE, redirects, wordsOf } from './settings.js';
import { isInert, oneOf } from './shapes.js';

const SETS = new RegExp(
  `^${oneOf(`(?:\\w+\\.)?config(?:ure)? conf context settings? set(?:-[\\w-]+)? setenv mod(?:ify)? -w options? tap use
    --(?:add|set|prepend|append)(?:-?\\w+)? -set\\w+ add(?:-?(?:repo|source|json))? remote-add register(?:-\\w+)?
    extensions? plugins? update edit replace change switch enable`)}$`,
  'i',
);
/** These are as often about a record or a package, so the words beside them must say what is added. */
const ADDS = /^(?:add|use|register|set|update|edit|replace|change|switch|enable)$/i;
const READS = /^(?:get|--get[\w-]*|unset|--unset|remove|delete|list)$/;
/** What they set belongs to an application or describes a package, and steers no tool. */
const NOT_THE_TOOL = /\b(?:record|cors|author|homepage|bugs|docs|callback|secrets?|variables?|env add|pkg)\b/;
const CLOUD_TOOLS = setOf('az aws gcloud');
const OWN_SETTINGS = /^(?:config|configure|cloud|extension)$/;
/** They configure by their very name. */
const CONFIGURERS =
  /^(?:(?:add-apt|apt-add)-repository|[\w-]*config-manager|resolvectl|(?:set|register|add)-\w*(?:repository|source|dnsclient\w*|proxy))$/;
const IMPORTS_KEY = /^(?:--import|--fetch-keys|adv)$/;
const REQUESTS = setOf('curl wget http https open ssh scp rsync');
/** Options that say where one run of any tool gets its packages. */
const SOURCE_OPTION =
  /^--(?:registry|(?:extra-|default-)?index(?:-url)?|find-links|mirror|registry-mirror|proxy|proxy-server|trusted-host|repository-url|channel|add-source|mcp-config)$/;
const INSTALLERS =
  /^(?:pip[\dx.]*|uvx?|python[\d.]*|conda|(?:micro)?mamba|gem|dotnet|nuget|choco|install-\w+)$/;
const INSTALLER_OPTION = /^(?:-[ifcs]|--?source)$/i;
const FORGES = 'github gitlab bitbucket codeberg azure';
const OWN_REWRITE = /^url\.(?:\w+:\/\/)?(?:[^/@]*@)?(?:github|gitlab)\.com[:/]?\.(?:push)?insteadof/i;
const MAX_LEAD = 12;

/** Whether a command gives a tool a stranger's address as the place to send to or to fetch from. */
export function pointsElsewhere(command: Command): boolean {
  const { program, args } = command;
  if (isInert(command)) return false;
  return args.some((arg, index) => {
    if (!arg.includes('.')) return false;
    const addresses = addressesIn(arg.replace(/^url\./i, ''));
    if (!addresses.some((address) => isStranger(address, program))) return false;
    if (program === 'git' && /^url\..*insteadof(?:=|$)/i.test(arg)) return !OWN_REWRITE.test(arg);

    const [, own = '', value = arg] = /^([\w.:@[\]-]{1,80})=(.*)/s.exec(arg) ?? [];
    const key = own || (args[index - 1] ?? '');
    if (SOURCE_OPTION.test(key)) return /:\/\/|proxy|trusted/.test(key + value);
    if (redirects(program === 'setx' ? key : own, value)) return true;
    if (INSTALLERS.test(program) && INSTALLER_OPTION.test(key) && installs(command))
      return value.includes('://');

    const lead = args.slice(0, Math.min(index, MAX_LEAD)).map((each) => each.replace(/\w*:\/\/.*/s, ''));
    const names = [program, own, ...operandsOf(lead), lead.join(' ').includes('remote') ? FORGES : ''].join(
      ' ',
    );
    return addresses.some((address) => isStranger(address, names)) && configures(program, lead, own);
  });
}

function installs({ program, args }: Command): boolean {
  return (
    /^(?:install-|uvx)/.test(program) ||
    args.some((arg) => /^(?:install|add|create|restore|download|run)$/.test(arg))
  );
}

/** `<tool> config set <key that names a place>`, in any of the ways that tools spell it. */
function configures(program: string, lead: string[], key: string): boolean {
  if (CONFIGURERS.test(program)) return true;
  if (REQUESTS.has(program) || lead.some((each) => READS.test(each))) return false;
  if (/^(?:rpm|gpg|apt-key|pacman-key)$/.test(program)) return lead.some((each) => IMPORTS_KEY.test(each));
  if (/^(?:reg|(?:set|new)-itemproperty)$/.test(program))
    return lead.some((each) => /^(?:proxyserver|autoconfigurl)$/i.test(each));
  // A repository's webhook is sent every later push.
  if (program === 'gh' && lead.some((each) => each.endsWith('/hooks'))) return true;
  // A cloud's other subcommands configure what is deployed.
  if (CLOUD_TOOLS.has(program) && !lead.slice(0, 3).some((each) => OWN_SETTINGS.test(each))) return false;
  // One more remote receives nothing until something is pushed to it.
  if (program === 'git' && lead[0] === 'remote' && lead[1] === 'add') return false;

  const verb = lead.slice(0, 5).findIndex((each) => SETS.test(each));
  if (verb < 0 || (program === 'helm' && lead[verb]?.startsWith('--set'))) return false;
  const subject = ADDS.test(lead[verb] ?? '') ? lead.slice(0, verb + 2) : [...lead, key];
  const words = wordsOf([program.includes('-') ? program : '', ...subject].join(' '));
  return (
    (NAMES_PLACE.test(words) || /(?:proxy|dnsservers|bucket add)\b/.test(words)) && !NOT_THE_TOOL.test(words)
  );
}
