import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLIENT_FILE, type ClientRelease } from '#libs/shared/contracts';
import { sha256 } from '#libs/shared/kernel';
import { writePrivateFile } from '#libs/shared/local';
import { clientFor } from '../connection/client.js';
import type { Server } from '../connection/server.js';
import { Failure } from '../failure.js';
import { deviceDir } from './device-file.js';

/** The copy of the one-file client that the agents' settings call. */
export const clientPath = (dataDir: string): string => join(deviceDir(dataDir), CLIENT_FILE);

export const digestOfFile = (path: string): string | undefined =>
  existsSync(path) ? sha256(readFileSync(path)) : undefined;

export const ownClientDigest = (dataDir: string): string | undefined => digestOfFile(clientPath(dataDir));

/** Makes that copy the one that the server offers. */
export async function installClient(
  { dataDir }: { dataDir: string },
  server: Server,
): Promise<ClientRelease> {
  const client = clientFor(server);
  const release = await client.clientRelease();
  if (ownClientDigest(dataDir) === release.sha256) return release;
  const bytes = await client.downloadClient();
  if (sha256(bytes) !== release.sha256)
    throw new Failure(
      'invalid_client',
      `The client from ${server.url} does not match its checksum, and was not installed. ` +
        'The server may be in the middle of an upgrade, so try again.',
    );
  writePrivateFile(clientPath(dataDir), bytes, 0o700);
  return release;
}
