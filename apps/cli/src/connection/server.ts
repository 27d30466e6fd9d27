import { normalizeUrl } from '#libs/shared/client';
import { DEFAULT_HOST, DEFAULT_PORT, findLocalServer, readLocalCredentials } from '#libs/shared/local';
import { Proxies, type Proxy } from '#libs/shared/proxy';
import { readDevice } from '../device/device-file.js';
import { Failure, messageOf } from '../failure.js';
import { isSet, variable } from '../host.js';
import type { Terminal } from '../terminal/terminal.js';
import { clientFor } from './client.js';
import { readLogin } from './login.js';

export interface Context {
  env: NodeJS.ProcessEnv;
  dataDir: string;
  terminal: Terminal;
}

export interface Server {
  url: string;
  /** Whether it holds the data folder, and so may be sent the credentials that lie there. */
  isLocal: boolean;
  /** Never set for a server on this machine that the CLI has found by itself. */
  proxy?: Proxy;
}

const PROBE_TIMEOUT_MS = 2000;
const LOOPBACK_OF_WILDCARD = new Map([
  ['0.0.0.0', '127.0.0.1'],
  ['::', '::1'],
]);

function urlFrom(origin: string, text: string): string {
  try {
    return normalizeUrl(text);
  } catch (error) {
    throw new Failure('invalid_url', `${messageOf(error)} Check ${origin}.`);
  }
}

/** Where a server started with this environment would be reached. */
export function listeningAddress(env: NodeJS.ProcessEnv): string {
  const configured = variable(env, 'SKILLHIVE_HOST') ?? DEFAULT_HOST;
  const host = LOOPBACK_OF_WILDCARD.get(configured) ?? configured;
  const port = variable(env, 'SKILLHIVE_PORT') ?? DEFAULT_PORT;
  const bracketed = host.includes(':') && !host.startsWith('[') ? `[${host}]` : host;
  return urlFrom('SKILLHIVE_HOST and SKILLHIVE_PORT', `http://${bracketed}:${port}`);
}

export function isReachable(url: string): Promise<boolean> {
  return clientFor({ url, isLocal: false }, { retries: 0, timeoutMs: PROBE_TIMEOUT_MS })
    .health()
    .then(
      () => true,
      () => false,
    );
}

export async function serverAt({ env, dataDir }: Context, origin: string, address: string): Promise<Server> {
  const url = urlFrom(origin, address);
  const localUrl = (await findLocalServer(dataDir))?.url;
  const isLocal = !!localUrl && normalizeUrl(localUrl) === url;
  return { url, isLocal, proxy: isLocal ? undefined : new Proxies(env).for(new URL(url)) };
}

/** The server on this machine. It is started if need be, unless it would run on a database of its own. */
export async function defaultServer(context: Context, hasOwnKey: boolean): Promise<Server> {
  const { env, dataDir } = context;
  const local = await findLocalServer(dataDir);
  if (local?.url) return { url: normalizeUrl(local.url), isLocal: true };

  if (!local) {
    // A server on Postgres holds no lock, so only its address tells of it.
    const url = listeningAddress(env);
    const isExternal = isSet(env, 'SKILLHIVE_DATABASE_URL') || (hasOwnKey && (await isReachable(url)));
    if (isExternal) return { url, isLocal: false };
  }
  const { ensureLocalServer } = await import('./background.js');
  return { url: normalizeUrl(await ensureLocalServer(context)), isLocal: true };
}

/** The server that the user has named, if any. SKILLHIVE_URL wins over the login, and that over the device's. */
export async function chosenServer(context: Context): Promise<Server | undefined> {
  const { env, dataDir } = context;
  const configured = variable(env, 'SKILLHIVE_URL');
  if (configured) return serverAt(context, 'SKILLHIVE_URL', configured);
  const login = readLogin(dataDir);
  if (login) return login.url ? serverAt(context, '"skillhive login"', login.url) : undefined;
  // Whoever runs a server in this data folder goes on managing it.
  const device = readLocalCredentials(dataDir).apiKey ? undefined : readDevice(dataDir);
  if (!device) return undefined;
  return serverAt({ ...context, env: { ...device.network, ...env } }, '"skillhive setup"', device.url);
}

export async function locateServer(context: Context): Promise<Server> {
  const { env } = context;
  const hasOwnKey = !!variable(env, 'SKILLHIVE_TOKEN') || isSet(env, 'SKILLHIVE_ADMIN_TOKEN');
  return (await chosenServer(context)) ?? defaultServer(context, hasOwnKey);
}
