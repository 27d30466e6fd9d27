import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');
const manifest = JSON.parse(read('package.json'));

const filesIn = (folder: string) =>
  readdirSync(join(ROOT, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(ROOT, join(entry.parentPath, entry.name)));

/** As the compiler writes them: static imports, `import()`, and calls of a `createRequire`. */
const IMPORT =
  /(?:^(?:import|export) (?:[^'\n]* from )?|(?<!['"`\w.])import\(|import\.meta\.url\)\()'([^'\n]+)'/gm;

let packed: string[];
beforeAll(async () => {
  const args = ['pack', '--dry-run', '--json', '--ignore-scripts', '--offline', '--no-update-notifier'];
  const { stdout } = await promisify(execFile)('npm', args, { cwd: ROOT });
  packed = JSON.parse(stdout)[0].files.map(({ path }) => path);
});

it('holds every file that the server reads', () => {
  const { './client': client, './contracts': contracts } = manifest.exports;
  const needed = [
    manifest.bin.skillhive,
    ...[client, contracts].flatMap(Object.values).map((path: string) => join(path)),
    'dist/apps/api/src/generated/handlers.json',
    'dist/package.json',
    'dist/onnxruntime-web/ort-wasm-simd-threaded.wasm',
    'dist/console/index.html',
    ...['dist/console/assets', 'migrations', 'builtins', 'examples'].flatMap(filesIn),
  ];
  expect(needed.filter((path) => !packed.includes(path))).toEqual([]);
});

it("never runs onnxruntime-node's installer, which downloads GPU libraries", () => {
  expect(manifest.allowScripts['onnxruntime-node']).toBe(false);
  // An npm that has no `allowScripts` goes by the lockfile. Delete this line there after an upgrade of the package.
  const { packages } = JSON.parse(read('package-lock.json'));
  expect(packages['node_modules/onnxruntime-node']).not.toHaveProperty('hasInstallScript');
});

it('holds no test, source, map or hidden file', () => {
  const belongs = (path: string) =>
    /^(package\.json|README\.md|CHANGELOG\.md|LICENSE)$|^(migrations|builtins|examples|dist\/console)\//.test(
      path,
    ) || /^dist\/.+\.(m?js|json|wasm|d\.ts|tar\.br)$/.test(path);
  const isStray = (path: string) => /(^|\/)\.|\.spec\.|\.map$/.test(path);
  expect(packed.filter((path) => !belongs(path) || isStray(path))).toEqual([]);
});

it('names no file by the path of the checkout that built it', () => {
  const built = packed.filter((path) => path.startsWith('dist/'));
  expect(built.filter((path) => read(path).includes(join(ROOT, 'dist')))).toEqual([]);
});

it('depends on all that it imports', () => {
  const imported = packed
    .filter((path) => /^dist\/(apps|libs)\/.+\.js$/.test(path))
    .flatMap((path) => [...read(path).matchAll(IMPORT)].map(([, name]) => name))
    .filter((name) => !/^[.#]/.test(name) && !isBuiltin(name))
    .map((name) => /^(@[^/]+\/)?[^/]+/.exec(name)[0]);
  const declared = Object.keys(manifest.dependencies);
  // One of each form, to show that the pattern finds them.
  expect(imported).toEqual(expect.arrayContaining(['pg', 'reflect-metadata', 'unpdf', 'stopwords-en']));
  expect([...new Set(imported)].filter((name) => !declared.includes(name))).toEqual([]);
});

it('puts the same folders in the image', () => {
  const copied = [...read('docker/Dockerfile').matchAll(/^COPY .* ([\w-]+)$/gm)].map(([, target]) => target);
  const shipped = manifest.files.filter((entry: string) => !entry.startsWith('!') && !entry.endsWith('.md'));
  expect(copied.sort()).toEqual([...shipped, 'node_modules'].sort());
});
