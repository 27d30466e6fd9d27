// Runs PGlite's initdb, and packs the result for the embedded database to start from.
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, sep } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { brotliCompressSync, constants } from 'node:zlib';
import { PGlite } from '@electric-sql/pglite';
import tar from 'tar-stream';
import { EMPTY_DATABASE } from '../dist/libs/infra/platform/database/embedded/empty-database.js';

/** A cluster starts with three copies of one database, which a window of 16 MiB finds. */
const params = { [constants.BROTLI_PARAM_QUALITY]: 5, [constants.BROTLI_PARAM_LGWIN]: 24 };

const folder = mkdtempSync(join(tmpdir(), 'skillhive-build-'));
try {
  await (await PGlite.create(folder)).close();
  const archive = tar.pack();
  for (const path of ['.', ...readdirSync(folder, { recursive: true }).sort()]) {
    const name = path.replaceAll(sep, '/');
    if (statSync(join(folder, path)).isDirectory()) archive.entry({ name, type: 'directory' });
    else archive.entry({ name }, readFileSync(join(folder, path)));
  }
  archive.finalize();
  writeFileSync(EMPTY_DATABASE, brotliCompressSync(await buffer(archive), { params }));
} finally {
  rmSync(folder, { recursive: true, force: true });
}
