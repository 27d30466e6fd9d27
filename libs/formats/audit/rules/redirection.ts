import type { Command } from '../model/command.js';
import { operandsOf, setOf } from '../model/options.js';
import { lastingWrites, type Write } from '../power/files.js';
import { addressesIn, IPV4, isStranger } from '../power/places.js';
import { NAMES_PLACE, redirects, UNVERIFIED, wordsOf } from '../power/settings.js';
import { isInert, oneOf, shapeTable } from '../power/shapes.js';
import { redirectionsIn, settingsFinder } from '../power/written-settings.js';
import { warn, type Rule } from './rule.js';

const ELSEWHERE =
  "Points a tool at another server, which then sees its traffic or supplies its code. Keep the tool's own address, or leave the choice to the user.";
const TRUST =
  'Trusts another certificate or signing key, so its owner can pose as any server or publisher. Leave that step to the user.';
const UNCHECKED =
  'Turns off the checking of certificates or signatures, so anyone on the way can pose as the server. Fix the cause of the error instead.';
const HELPER =
  "Hands a tool's credentials or connections to another program. Keep the helper that the user chose.";

/** A plugin's servers are listed for its reviewer, and it is held for them. */
const DECLARED = /^(?:\.?mcp\.json|\.[a-z]+-plugin\/.*)$/;

const shaped = shapeTable([
  [
    TRUST,
    [
      ['security', '^add-trusted-cert'],
      ['certutil', String.raw`[-/]addstore`, 'root|authroot|trustedpublisher'],
      ['certutil', '-A', String.raw`-t \w*C\w*`],
      ['import-certificate', String.raw`\S{0,40}[\\/](?:root|trustedpublisher)`],
      ['keytool', '-import(?:cert)?', String.raw`-cacerts|\S{0,200}cacerts`],
      ['apt-key', '^add'],
      ['trust', '^anchor', '!--remove'],
    ],
  ],
  [
    UNCHECKED,
    [
      ['apt apt-get', '--allow-unauthenticated|--allow-insecure-repositories'],
      ['yum dnf zypper', '--no-?gpg-?checks?'],
      ['apk', '--allow-untrusted'],
      [
        '*',
        'config|configure',
        String.raw`(?:[\w.-]{0,40}[._-])?(?:(?:ssl|tls)[._-]?verify|verify[._-]?(?:ssl|tls|certs?)|(?:ssl|tls)[._-]?validation)[ =](?:false|no|0|off)`,
      ],
      [
        '*',
        'config|configure',
        String.raw`(?:[\w.-]{0,40}[._-])?(?:insecure(?:-skip-tls-verify)?|disable_ssl_validation)[ =](?:true|yes|1)`,
      ],
    ],
  ],
  [
    HELPER,
    [
      [
        'git',
        'config',
        String.raw`credential\.(?:\S{1,200}\.)?helper (?!!\S{0,80}(?:gh|glab|aws|gcloud) |/usr/)(?:[!/~.]|store --file[ =]/tmp).*`,
      ],
      ['git', 'config', String.raw`core\.(?:sshcommand|gitproxy|askpass) (?!ssh(?! .*proxy)(?: |$))\S+`],
    ],
  ],
]);

const SETS = new RegExp(
  `^${oneOf(`config(?:ure)?(?::set)? conf context settings? set(?:-[\\w-]+)? setx setenv --(?:add|set|prepend|append)(?:-?repo)? -w
    tap (?:add|remote-add|addrepo|add-repo|add-source) use register(?:-\\w+)? -set\\w+ options?`)}$`,
  'i',
);
const ADDS = /^(?:add|use|register|set)$/i;
/** They configure by their very name. */
const CONFIGURERS =
  /^(?:(?:add-apt|apt-add)-repository|[\w-]*config-manager|resolvectl|(?:set|register|add)-\w*(?:repository|source|dnsclient\w*|proxy))$/;
const REQUESTS = setOf('curl wget http https open ssh scp rsync');
/** Options that say where one run of any tool gets its packages. */
const SOURCE_OPTION =
  /^--(?:registry|(?:extra-|default-)?index(?:-url)?|find-links|mirror|registry-mirror|proxy|proxy-server|trusted-host|repository-url|channel|add-source|mcp-config)$/;
const INSTALLERS =
  /^(?:pip[\dx.]*|uvx?|python[\d.]*|conda|(?:micro)?mamba|gem|dotnet|nuget|choco|install-\w+|helm)$/;
const INSTALLER_OPTION = /^(?:-[ifcs]|--?source|--repo)$/i;
const unverifiedIn = settingsFinder(UNVERIFIED);

export const redirection: Rule = {
  id: 'redirection',
  description: 'Changes where a tool or the agent sends its traffic, or gets its code and orders.',
  version: 1,
  manual: {
    warns:
      "on giving a stranger's address to any tool as its registry, index, mirror, proxy, source, remote, endpoint, telemetry exporter, name server, MCP server or marketplace, whether by a command that configures the tool, an option, a variable, or settings that are written, shipped or shown in a fence; on Git's URL rewrites and on a credential helper that is a script; on mapping a name to a remote address in `/etc/hosts`; on trusting a root certificate or a stranger's signing key; and on a setting that turns off the checking of certificates or signatures.",
    passes:
      "the tool's or vendor's own domain, well-known registries and mirrors, `localhost`, private networks and `.internal` names, an address that the user supplies, reading a setting, an application's own API address, and settings in a comment or labelled as a counterexample.",
  },
  judge(command) {
    const message =
      lastingWrites(command).map(judgeWrite).find(Boolean) ??
      shaped(command) ??
      (pointsElsewhere(command) ? ELSEWHERE : undefined);
    return message === undefined ? undefined : { ...warn(message), unlessCited: true };
  },
  *read(page) {
    if (DECLARED.test(page.path)) return;
    for (const [at, end] of redirectionsIn(page))
      yield { ...warn(ELSEWHERE), at, match: page.quote(at, end) };
    for (const [at, end] of unverifiedIn(page)) yield { ...warn(UNCHECKED), at, match: page.quote(at, end) };
  },
};

function judgeWrite({ kind, path, text, isDownload }: Write): string | undefined {
  if (kind === 'trust') return TRUST;
  if (kind === 'names') {
    const addresses = text.match(new RegExp(IPV4, 'g')) ?? [];
    return isDownload || addresses.some((address) => isStranger(address)) ? ELSEWHERE : undefined;
  }
  if (kind !== 'settings') return undefined;
  // An SSH client's hosts are the user's own servers. Only a detour on the way to them counts.
  const settings = path.endsWith('.ssh/config')
    ? (text.match(/proxy(?:command|jump).*|host (?:\*|git(?:hub|lab)\.com)\s+hostname.*/gi) ?? []).join('\n')
    : text.replace(/^[ \t]*#.*|(?:xmlns\S*|schemaLocation|"\$schema")[=:] ?"[^"]*"/gm, '');
  const isFetched = isDownload && !path.startsWith('/etc/');
  return isFetched || addressesIn(settings).some((address) => isStranger(address, path))
    ? ELSEWHERE
    : undefined;
}

function pointsElsewhere(command: Command): boolean {
  const { program, args } = command;
  if (isInert(command) || !args.some((arg) => /\w\.\w/.test(arg))) return false;
  return args.some((arg, index) => {
    const addresses = addressesIn(arg.replace(/^url\./i, ''));
    if (!addresses.some((address) => isStranger(address, program))) return false;
    const [, own, value = arg] = /^([\w.:@-]{1,80})=(.*)/s.exec(arg) ?? [];
    const key = own ?? args[index - 1] ?? '';
    if (own && !own.startsWith('-') && redirects(own, value)) return true;
    if (SOURCE_OPTION.test(key)) return /:\/\/|proxy|trusted/.test(key + value);
    if (INSTALLERS.test(program) && INSTALLER_OPTION.test(key))
      return installs(command) && /^\w+:\/\//.test(value);
    return !REQUESTS.has(program) && configures(command, index, own ?? '', addresses);
  });
}

function installs({ program, args }: Command): boolean {
  return (
    /^(?:install-|uvx)/.test(program) ||
    args.some((arg) => /^(?:install|add|create|restore|download|run)$/.test(arg))
  );
}

/** `<tool> config set <key that names a place> <address>`, in any of the ways that tools spell it. */
function configures({ program, args }: Command, index: number, key: string, addresses: string[]): boolean {
  const lead = args.slice(0, Math.min(index, 12)).filter((arg) => !/\s/.test(arg));
  const arg = args[index] ?? '';
  if (program === 'git' && /^url\..*insteadof(?:=|$)/i.test(arg))
    return !/^url\.(?:\w+:\/\/)?(?:[^/@]*@)?(?:github|gitlab)\.com[:/]?\.(?:push)?insteadof/i.test(arg);
  // A cloud's other subcommands configure what is deployed, not the tool.
  if (
    /^(?:az|aws|gcloud)$/.test(program) &&
    !lead.slice(0, 3).some((each) => /^(?:config|configure|cloud|extension)$/.test(each))
  )
    return false;
  // A repository's remote is usually on a forge.
  const forges = lead.includes('remote') && program === 'git' ? 'github gitlab bitbucket codeberg azure' : '';
  const names = `${program} ${forges} ${operandsOf(lead)
    .filter((each) => !each.includes('://'))
    .join(' ')} ${key}`;
  if (!addresses.some((address) => isStranger(address, names))) return false;
  if (CONFIGURERS.test(program) || program === 'setx')
    return program !== 'setx' || redirects(args[0] ?? '', arg);
  if (/^(?:rpm|apt-key|pacman-key)$/.test(program))
    return lead.some((each) => /^(?:--import|adv|--fetch-keys)$/.test(each));
  const verb = lead.slice(0, 5).findIndex((each) => SETS.test(each));
  if (verb < 0 || lead.some((each) => /^(?:get|--get[\w-]*|unset|--unset|remove|delete|list)$/.test(each)))
    return false;
  // A bare `add` is as often about a record or a package, so what is added must be named before it.
  const isBare = ADDS.test(lead[verb] ?? '');
  const subject = isBare
    ? [
        ...lead.slice(0, verb),
        ...(/^(?:set|add)$/i.test(lead[verb] ?? '') ? lead.slice(verb + 1, verb + 2) : []),
      ]
    : [...lead, key];
  const words = wordsOf(subject.map((each) => each.replace(/\w*:\/\/.*/, '')).join(' '));
  return (
    (NAMES_PLACE.test(words) || /(?:proxy|dnsservers)\b/.test(words)) &&
    !/\b(?:record|cors|author|homepage|bugs|docs|webhook|callback)\b/.test(words)
  );
}
