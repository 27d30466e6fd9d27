import { createReadStream, createWriteStream, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createBrotliDecompress } from 'node:zlib';
import tar from 'tar-stream';

/** The build runs initdb, which in PGlite takes 800 MB and three seconds, so that no server has to. */
export const EMPTY_DATABASE = new URL('empty-database.tar.br', import.meta.url);

export async function unpackEmptyDatabase(folder: string): Promise<void> {
  const members = tar.extract();
  // A failure to read comes out of the loop, as does one to write.
  pipeline(createReadStream(EMPTY_DATABASE), createBrotliDecompress(), members).catch(() => undefined);
  for await (const member of members) {
    const path = join(folder, member.header.name);
    if (member.header.type === 'directory') mkdirSync(path, { recursive: true, mode: 0o700 });
    else await pipeline(member, createWriteStream(path, { mode: 0o600 }));
    member.resume();
  }
}
