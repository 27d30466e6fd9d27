// Builds dist/, installing dependencies first when they are absent or outdated. It runs before
// anything is installed, so it may import only Node's own modules at the top.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import {
  chmodSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const BUILD_STAMP = 'dist/.sources';

async function run(command, args, options = {}) {
  // Standard output stays free for the command that follows the build.
  const [status] = await once(spawn(command, args, { stdio: ['ignore', 2, 2], ...options }), 'exit');
  if (status !== 0) process.exit(status ?? 1);
}

const node = (...args) => run(process.execPath, args);

function dependenciesAreCurrent() {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  const { dependencies, devDependencies } = packages[''];
  return Object.keys({ ...dependencies, ...devDependencies }).every((name) => {
    const manifest = `node_modules/${name}/package.json`;
    const wanted = packages[`node_modules/${name}`].version;
    return existsSync(manifest) && JSON.parse(readFileSync(manifest, 'utf8')).version === wanted;
  });
}

function digestOfSources() {
  const sources = ['apps', 'libs']
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((path) => `${folder}/${path}`))
    .filter((path) => !path.endsWith('.spec.ts') && statSync(path).isFile())
    .sort();
  const hash = createHash('sha256');
  for (const path of [
    'package.json',
    'package-lock.json',
    'tsconfig.json',
    'tsconfig.build.json',
    'tsconfig.client.json',
    ...sources,
  ]) {
    hash.update(`${path}\0`).update(readFileSync(path));
  }
  return hash.digest('hex');
}

/** In the checkout, `#libs/…` names the source. This nearer manifest makes it name the build inside dist/. */
function writeImports() {
  const { type, imports } = JSON.parse(readFileSync('package.json', 'utf8'));
  writeFileSync('dist/package.json', JSON.stringify({ type, imports }, null, 2).replaceAll('.ts"', '.js"'));
}

/** The embedding model's portable runtime: 15 MB of a package that has 145. */
function copyRuntime() {
  for (const name of ['ort.node.min.mjs', 'ort-wasm-simd-threaded.mjs', 'ort-wasm-simd-threaded.wasm'])
    cpSync(`node_modules/onnxruntime-web/dist/${name}`, `dist/onnxruntime-web/${name}`);
}

if (!dependenciesAreCurrent()) {
  console.error('Installing dependencies…');
  const args = ['ci', '--ignore-scripts', '--include=dev', '--global=false', '--prefix', '.'];
  await run('npm', [...args, '--no-audit', '--no-fund'], { shell: process.platform === 'win32' });
}

const digest = digestOfSources();
const isCurrent = existsSync(BUILD_STAMP) && readFileSync(BUILD_STAMP, 'utf8') === digest;
if (!isCurrent || !process.argv.includes('--if-stale')) {
  console.error('Building…');
  rmSync('dist', { recursive: true, force: true });
  // Each step keeps about one core busy.
  await Promise.all([
    node('node_modules/@nestjs/cli/bin/nest.js', 'build'),
    node('node_modules/vite/bin/vite.js', 'build', 'apps/console', '--logLevel', 'warn').then(() =>
      node('node_modules/typescript/bin/tsc', '-p', 'tsconfig.client.json'),
    ),
  ]);
  writeImports();
  copyRuntime();
  await Promise.all(
    ['join-modules', 'bundle-client', 'pack-empty-database'].map((step) => node(`scripts/${step}.js`)),
  );
  chmodSync('dist/apps/cli/src/main.js', 0o755);
  writeFileSync(BUILD_STAMP, digest);
}
