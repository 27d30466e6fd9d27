// Fails if the build cannot open what the last release stored, or breaks its programs unannounced.
// See CONTRIBUTING.md.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import { check } from './compatibility/check.js';

const { baseline, changelog, release, databaseUrl } = new Command('npm run compatibility --')
  .option('--release', 'if the check passes, make this build the baseline')
  .option(
    '--baseline <file>',
    'what the last release promised',
    fileURLToPath(new URL('compatibility/released.json', import.meta.url)),
  )
  .option(
    '--changelog <file>',
    'where breaks are announced',
    fileURLToPath(new URL('../CHANGELOG.md', import.meta.url)),
  )
  .option('--database-url <url>', 'an empty database, which starts sooner than an embedded one')
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse()
  .opts();

const { describeInterface } = await import('./compatibility/describe.js');
const dataDir = mkdtempSync(join(tmpdir(), 'skillhive-compatibility-'));
const current = await describeInterface({
  SKILLHIVE_DATA_DIR: dataDir,
  SKILLHIVE_EMBEDDING_MODEL: 'off',
  SKILLHIVE_DATABASE_URL: databaseUrl,
  SKILLHIVE_SECRET_KEY: crypto.randomUUID(),
}).finally(() => rmSync(dataDir, { recursive: true, force: true }));

process.exitCode = check(current, { baseline, changelog, release });
