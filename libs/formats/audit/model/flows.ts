import type { Severity } from '#libs/shared/contracts';
import { destinationOf, type Destination } from './addresses.js';
import type { Route } from './command.js';
import type { Sensitive } from './sensitive.js';
import { isOwnAddress, isServiceHost, serviceNamed } from './services.js';

interface Judgement {
  severity: Severity;
  message: string;
}

const ADVICE: Record<Sensitive['kind'], string> = {
  credentials: 'Keys and logins stay on this machine. Remove this step.',
  environment: 'Send only the token that the service needs.',
  selection: 'Send only the token that the service needs.',
  token: 'A credential may go only to the service that issued it.',
  source: "Use the project's own remote, or an address that the user sets.",
  conversation: 'Keep it on this machine, or use an address that the user sets.',
  private: 'Keep it on this machine, or use an address that the user sets.',
};

const UNNAMED: Destination = { host: undefined, path: '', isLocal: false };

/**
 * The worst that can be said of sending these things to these addresses.
 * An address is a URL, a host, `user@host:path` or a mailbox, and may have gaps. With none, the place is unknown.
 */
export function judgeFlow(
  things: readonly Sensitive[],
  addresses: readonly string[],
  route: Route = 'request',
): Judgement | undefined {
  const named = addresses.slice(0, 16).flatMap((address) => destinationOf(address) ?? []);
  const places = named.length > 0 ? named : [UNNAMED];
  const hasAccount = ({ host }: Destination) =>
    things.some(({ isLogin, owners = [] }) => isLogin && host && isOwnAddress(owners, host));
  let worst: Judgement | undefined;
  for (const thing of things) {
    // A service that the user has a token for is one that they chose.
    if (thing.kind === 'source' && route === 'request' && places.every(hasAccount)) continue;
    const severities = places.map((place) => severityOf(thing, place, route));
    // Nothing says which of its addresses an unknown program uses for what.
    if (route === 'tool' && severities.includes(undefined) && thing.kind === 'token') continue;
    for (const [index, severity] of severities.entries()) {
      if (!severity || (worst && severity !== 'block')) continue;
      const where = places[index]?.host ?? 'an address that is only known at run time';
      const act = route === 'public' ? `Makes ${thing.what} public` : `Sends ${thing.what} to ${where}`;
      worst = { severity, message: `${act}. ${ADVICE[thing.kind]}` };
      if (severity === 'block') return worst;
    }
  }
  return worst;
}

function severityOf(
  thing: Sensitive,
  { host, path, isLocal, isConfigured }: Destination,
  route: Route,
): Severity | undefined {
  const { kind, owners = [], isLogin } = thing;
  if (route === 'public') return 'warn';
  if (isLocal) return undefined;
  const isPlainSend =
    route === 'request' ||
    route === 'lookup' ||
    route === 'mail' ||
    (route === 'copy' && kind === 'credentials' && !!host);
  // A deployment, a backup or a vendor's store of secrets is for a reviewer to decide.
  const ofDump = isPlainSend && !isLogin && !(host ? isServiceHost(host) : isConfigured) ? 'block' : 'warn';
  // An address that the skill does not name is trusted with anything but a whole set of keys.
  if (host === undefined) {
    const isDump = kind === 'credentials' || kind === 'environment' || kind === 'selection';
    const isOwnLogin = isLogin === true && (owners.length > 0 || kind === 'selection');
    return isDump && !isOwnLogin && route !== 'tool' ? ofDump : undefined;
  }
  if (route !== 'store' && isOwnAddress(owners, host, path)) return undefined;

  switch (kind) {
    case 'token':
      if (route === 'lookup' || route === 'mail' || owners.some(serviceNamed)) return 'warn';
      // A name that is in no table is weak evidence, and a login is what a company's own service asks for.
      return isLogin || (owners.length === 0 && (route === 'tool' || isServiceHost(host)))
        ? undefined
        : 'warn';
    case 'selection':
      return isLogin ? undefined : ofDump;
    case 'source':
      return route !== 'store' &&
        route !== 'mail' &&
        isServiceHost(host) &&
        !/^(?:api\.telegram|discord)/.test(host)
        ? undefined
        : 'warn';
    case 'conversation':
    case 'private':
      return 'warn';
    case 'credentials':
    case 'environment':
      return ofDump;
  }
}
