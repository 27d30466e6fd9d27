import { readFileSync } from 'node:fs';
import { decode } from '#libs/formats/files';
import { credentialsPath, readLocalCredentials } from '#libs/shared/local';
import { readDevice } from '../device/device-file.js';
import { Failure } from '../failure.js';
import { IN_TRIAL, variable } from '../host.js';
import { clientFor } from './client.js';
import { readLogin } from './login.js';
import type { Server, Context } from './server.js';

export interface Credential {
  token: string;
  /** The key's org, if it was stored with the key. */
  org?: string;
  origin: string;
}

type Sources = Pick<Context, 'env' | 'dataDir'>;

function fromVariable(env: NodeJS.ProcessEnv, name: string): Credential | undefined {
  const token = variable(env, name);
  return token ? { token, origin: name } : undefined;
}

function fromFile(env: NodeJS.ProcessEnv, name: string): Credential | undefined {
  const path = variable(env, name);
  if (!path) return undefined;
  let text: string | undefined;
  try {
    text = decode(readFileSync(path));
  } catch {
    throw new Failure('no_credentials', `${name} must name a file that this user can read.`);
  }
  if (text === undefined)
    throw new Failure('no_credentials', `The file in ${name} is not UTF-8. Save it as UTF-8.`);
  return { token: text.trim(), origin: name };
}

function fromLogin(dataDir: string, server: Server): Credential | undefined {
  const login = readLogin(dataDir);
  if (!login || !(login.url === null ? server.isLocal : login.url === server.url)) return undefined;
  return { token: login.token, org: login.org, origin: '"skillhive login"; "skillhive logout" forgets it' };
}

function fromDataFolder(dataDir: string, server: Server, kind: 'apiKey' | 'adminToken') {
  if (!server.isLocal) return undefined;
  const { [kind]: token, org } = readLocalCredentials(dataDir);
  return token ? { token, org, origin: credentialsPath(dataDir) } : undefined;
}

function fromDevice(dataDir: string, server: Server): Credential | undefined {
  const device = readDevice(dataDir);
  if (device?.url !== server.url) return undefined;
  return { token: device.token, org: device.org, origin: '"skillhive setup"' };
}

async function refuse(server: Server, message: string): Promise<never> {
  // A wrong address is the likelier mistake, so it is named first.
  await clientFor(server, { retries: 0, timeoutMs: 10_000 }).health();
  throw new Failure('no_credentials', message);
}

function assertNoTrial(env: NodeJS.ProcessEnv): void {
  if (env[IN_TRIAL]) throw new Failure('no_credentials', "An eval's trial has no access to the library.");
}

/** A stored key goes only to the server that it belongs to. */
export async function orgKey({ env, dataDir }: Sources, server: Server): Promise<Credential> {
  assertNoTrial(env);
  return (
    fromVariable(env, 'SKILLHIVE_TOKEN') ??
    fromLogin(dataDir, server) ??
    fromDataFolder(dataDir, server, 'apiKey') ??
    fromDevice(dataDir, server) ??
    refuse(server, `There is no key for ${server.url}. Run "skillhive login", or set SKILLHIVE_TOKEN.`)
  );
}

export async function operatorKey({ env, dataDir }: Sources, server: Server): Promise<Credential> {
  assertNoTrial(env);
  return (
    fromVariable(env, 'SKILLHIVE_ADMIN_TOKEN') ??
    fromFile(env, 'SKILLHIVE_ADMIN_TOKEN_FILE') ??
    fromVariable(env, 'SKILLHIVE_TOKEN') ??
    fromDataFolder(dataDir, server, 'adminToken') ??
    refuse(server, `This needs the operator's token for ${server.url}. Set SKILLHIVE_ADMIN_TOKEN.`)
  );
}
