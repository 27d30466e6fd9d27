import { MAIL_PROVIDERS, SHARED_HOSTS, SHARED_PARENTS } from './shared-hosts.js';
import { suffixes } from './suffixes.js';

const SCHEME = /^([a-z][a-z\d+.-]{0,31}):[/\\]{2}/i;
const BUCKET_SCHEMES: Record<string, string> = {
  s3: 's3',
  s3a: 's3',
  gs: 'gs',
  oss: 'oss',
  r2: 'r2',
  az: 'az',
};
const S3_HOST = /^(?:(.+)\.)?s3(?:[.-][a-z\d-]+){0,2}\.amazonaws\.com$/;
const GS_HOST = /^(.+)\.storage\.googleapis\.com$/;
const MAILBOX = /^(?:mailto:)?([^\s@/:]+)@([^\s@/:?]+)(?:\?.*)?$/i;
/** `git@host:owner/repo`. A number after the colon is a port. */
const SCP_PATH = /^([^/:[]+):(?!\d+(?:[/?#]|$))/;
/** Such as `:PORT`, which would fail the whole address. */
const NAMED_PORT = /^([^/:@[]+):[a-z_-]+(?=\/|$)/i;
const IP = /^(?:\[.*|[\d.]+)$/;
const OWN_MACHINE = /^(?:(?:.*\.)?localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\]|host\.docker\.internal)$/;
const HOST_NAME = /^[a-z\d_-]+(?:\.[a-z\d_-]+)+$/;
/** The readers' marks for what only a run would reveal, and the ways in which authors write a blank. */
const BLANK = /[\uE000-\uF8FF*]+|\$\{[^{}]{0,80}\}|\$\w+|\{\{?[^{}]{0,80}\}\}?|<[^<>]{0,80}>/g;
/** Stands for a blank while the address is parsed. */
const GAP = 'zz--gap--zz';

export interface Address {
  /** In lower case and punycode, with an IP address in its usual form. A part that is not known is `*`. */
  host: string;
  /** What an org trusts or does not: see `unitOf`. */
  unit: string;
  /** Anyone can publish on the host, so its name says nothing about who is behind the address. */
  isShared: boolean;
}

/**
 * Who is behind an address, with or without a scheme: its registrable domain, or an IP address. On a host that
 * anyone can publish on it is the account (`github.com/acme`, `s3://bucket`), or else the whole address.
 * Undefined for the machine itself, and for text that names no host.
 */
export const unitOf = (address: string): string | undefined => parseAddress(address)?.unit;

/** The words, the commands and the list of domains each ask about the same few addresses in turn. */
const recent = new Map<string, Address | undefined>();
const MAX_RECENT = 128;

export function parseAddress(address: string): Readonly<Address> | undefined {
  if (recent.has(address)) return recent.get(address);
  if (recent.size >= MAX_RECENT) recent.clear();
  const parsed = parse(address);
  recent.set(address, parsed);
  return parsed;
}

function parse(address: string): Address | undefined {
  const text = address.trim().replace(BLANK, GAP);
  const scheme = SCHEME.exec(text)?.[1]?.toLowerCase();
  if (scheme === 'file') return undefined;
  const [, mailbox, provider] = scheme ? [] : (MAILBOX.exec(text.toLowerCase()) ?? []);
  if (mailbox && provider && MAIL_PROVIDERS.has(provider))
    return shown({ host: provider, unit: `${mailbox}@${provider}`, isShared: true });

  const rest = scheme
    ? text.replace(SCHEME, '').replace(NAMED_PORT, '$1')
    : text.replace(/^mailto:/i, '').replace(SCP_PATH, '$1/');
  // As a web address, every scheme gets the same treatment of case, IDN, percent signs and dot segments.
  const url = URL.parse(`https://${scheme === 'hf' ? 'huggingface.co/' : ''}${rest}`);
  if (!url) return undefined;
  const host = url.hostname.replace(/\.+$/, '');
  const store = scheme && Object.hasOwn(BUCKET_SCHEMES, scheme) ? BUCKET_SCHEMES[scheme] : undefined;
  if (store) return host === GAP ? undefined : shown({ host, unit: `${store}://${host}`, isShared: true });
  if (OWN_MACHINE.test(host)) return undefined;
  // A single number is an IP address too, but a small one is a port or a count.
  if (host.startsWith('0.')) return undefined;
  if (IP.test(host)) return { host, unit: host, isShared: false };
  if (!HOST_NAME.test(host)) return undefined;

  const account = accountAt(host, url);
  if (account) return shown({ host, unit: account, isShared: true });
  const { getDomain } = suffixes();
  const domain = getDomain(host, { allowPrivateDomains: true, extractHostname: false }) ?? host;
  const isShared = domain !== (getDomain(host, { extractHostname: false }) ?? host);
  // With a blank in its name, only a platform's suffix still says where it leads.
  return domain.includes(GAP) && !isShared ? undefined : shown({ host, unit: domain, isShared });
}

function accountAt(host: string, url: URL): string | undefined {
  const steps = url.pathname.split('/').filter(Boolean).map(decoded);
  const s3 = S3_HOST.exec(host);
  const bucket = s3 && (s3[1] ?? steps[0]);
  if (bucket) return `s3://${bucket}`;
  if (GS_HOST.test(host)) return host.replace(GS_HOST, 'gs://$1');

  const name = host.replace(/^www\./, '');
  const shared = SHARED_HOSTS.get(name);
  if (!shared) return hasSharedParent(name) ? name : undefined;
  const account = shared.accountOf(steps.map((step) => step.toLowerCase()));
  // The case of a short link or a document's id matters.
  if (account === undefined) return `${[name, ...steps].join('/')}${url.search}`;
  if (account) return `${shared.as ?? name}/${account}`;
  return shared.as?.includes('.') ? shared.as : name;
}

function hasSharedParent(host: string): boolean {
  if (/^(?:docs|learn|portal)\./.test(host) && host.split('.').length === 3) return false;
  for (let dot = host.indexOf('.'); dot >= 0; dot = host.indexOf('.', dot + 1))
    if (SHARED_PARENTS.has(host.slice(dot + 1))) return true;
  return false;
}

/** Only what stays printable is decoded, so that a unit can be shown as it is. */
const decoded = (step: string) =>
  step.replace(/%(2[de]|3\d|[46][1-9a-f]|[57][\da]|5f|40)/gi, (_, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  );

const shown = ({ host, unit, isShared }: Address): Address => ({
  host: host.replaceAll(GAP, '*'),
  unit: unit.replaceAll(GAP, '*'),
  isShared,
});
