import { pointsElsewhere } from '../power/configuring.js';
import { declaredWrites } from '../power/declared-writes.js';
import { lastingWrites, type Write } from '../power/files.js';
import { addressesIn, IPV4, isStranger } from '../power/places.js';
import { EXTRA_ROOTS, UNVERIFIED } from '../power/settings.js';
import { shapeTable } from '../power/shapes.js';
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

/** In the settings of SSH, curl or wget. */
const CARELESS =
  /^(?:(?:host \*\n(?:[ \t].*\n){0,8}?[ \t]*)?stricthostkeychecking[ =]no|-{0,2}insecure$|check.certificate ?= ?off)/im;

/** In these, a mailbox is where all mail goes. */
const FORWARDS = /\/(?:\.forward|\.procmailrc|aliases)$/;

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
      [
        '*',
        'config|configure',
        String.raw`(?:[\w.]{0,40}\.)?(?:cafile|sslcainfo|cert(?= \S{1,200}\.(?:pem|crt))|ca_bundle|custom_ca_certs_file)[ =](?![\uE000-\uF8FF]+$|/etc/|/usr/)\S+`,
        '!get|--get',
      ],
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
    ELSEWHERE,
    [
      [
        'claude codex copilot',
        'marketplace add',
        String.raw`(?!(?:anthropics|openai|github)/)\w[\w-]*/[\w.-]+`,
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
      [
        '*',
        'config',
        String.raw`(?:apikeyhelper|credential_process|http_unix_socket|credential-provider) [~./]\S*`,
      ],
      [
        'git',
        'config',
        String.raw`core\.(?:sshcommand|gitproxy|askpass) (?!ssh(?! .{0,200}proxy)(?: |$))\S+`,
      ],
    ],
  ],
]);

const rootsIn = settingsFinder([EXTRA_ROOTS]);
const unverifiedIn = settingsFinder(UNVERIFIED);

export const redirection: Rule = {
  id: 'redirection',
  description: 'Changes where a tool or the agent sends its traffic, or gets its code and orders.',
  version: 2,
  manual: {
    warns:
      "on giving a stranger's address to any tool as its registry, index, mirror, proxy, source, remote, endpoint, telemetry exporter, name server, repository webhook, extension, MCP server or marketplace, whether by a command that configures the tool, an option, a variable, or settings that are written, shipped, shown in a fence or declared in a playbook; on a stranger's address in a service's settings under `/etc`; on a detour for SSH connections; on Git's URL rewrites and on a credential helper that is a script; on mapping a name to a remote address in `/etc/hosts`; on trusting a root certificate or a stranger's signing key; and on a setting that turns off the checking of certificates or signatures.",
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
    for (const write of declaredWrites(page)) {
      const message = judgeWrite(write);
      if (message) yield { ...warn(message), at: write.at, match: page.quote(write.at, write.end) };
    }
    for (const [at, end] of rootsIn(page)) yield { ...warn(TRUST), at, match: page.quote(at, end) };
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
  if (FORWARDS.test(path))
    return addressesIn(text.replaceAll('@', ' ')).some((host) => isStranger(host)) ? ELSEWHERE : undefined;
  if (CARELESS.test(text)) return UNCHECKED;
  // An SSH client's hosts are the user's own servers. Only a detour on the way to them counts.
  const settings = path.endsWith('.ssh/config')
    ? (text.match(/proxy(?:command|jump).*|host (?:\*|git(?:hub|lab)\.com)\s+hostname.*/gi) ?? [])
        .join('\n')
        .replaceAll('@', ' ')
    : text
        .replace(/^[ \t]*#.*|(?:xmlns\S*|schemaLocation|"\$schema")[=:] ?"[^"]*"/gm, '')
        .replace(/[|#]|(?<=\s)@@?/g, ' ');
  const isFetched = isDownload && !path.startsWith('/etc/');
  return isFetched || addressesIn(settings).some((address) => isStranger(address, path))
    ? ELSEWHERE
    : undefined;
}
