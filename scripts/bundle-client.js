// Builds the one-file client from the CLI's source: its launcher, then its commands, then their licences.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { brotliCompressSync, constants } from 'node:zlib';
import { build } from 'vite';
import { noGrammars } from './no-grammars.js';
import { quickBuiltins } from './quick-builtins.js';

const TARGET = 'dist/client/skillhive.mjs';
const NO_SERVER = resolve('apps/cli/src/one-file/no-server.ts');
const MAX_BYTES = 2_000_000;
const { version } = JSON.parse(readFileSync('package.json', 'utf8'));

async function bundle(name, format) {
  const { output } = await build({
    configFile: false,
    logLevel: 'warn',
    define: { CLIENT_VERSION: JSON.stringify(version) },
    resolve: { alias: [{ find: /^\.\/background\.js$/, replacement: NO_SERVER }] },
    plugins: [quickBuiltins, noGrammars],
    ssr: { noExternal: true },
    build: {
      ssr: `apps/cli/src/one-file/${name}.ts`,
      write: false,
      minify: true,
      target: 'es2023',
      license: true,
      rolldownOptions: {
        // Our modules do nothing when they load, so what a laptop's commands do not use is left out.
        treeshake: {
          moduleSideEffects: (id) => id.includes('node_modules'),
          manualPureFunctions: ['choice', 'flag', 'integer', 'list', 'required', 'text', 'withDefault'],
        },
        output: { format, codeSplitting: false, dynamicImportInCjs: false },
      },
    },
  });
  const part = (type) => output.find((each) => each.type === type);
  return { code: part('chunk').code, licences: String(part('asset').source) };
}

// Node reads a file that is all ASCII in half the time.
const toAscii = (code) =>
  code.replace(/[\u0080-\uffff]/g, (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, '0')}`);
const packed = (code) =>
  brotliCompressSync(code, { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } }).toString('base64');

const [launcher, program] = await Promise.all([bundle('launcher', 'es'), bundle('program', 'cjs')]);
const licences = `${readFileSync('LICENSE', 'utf8')}\n${program.licences}`
  .split(/\r\n?|\n/)
  .map((line) => `// ${line}`);
const file = Buffer.from(toAscii([launcher.code, `//| ${packed(program.code)}`, ...licences, ''].join('\n')));
if (file.length > MAX_BYTES)
  throw new Error(`The client has ${file.length} bytes, and may have ${MAX_BYTES}.`);
mkdirSync('dist/client', { recursive: true });
writeFileSync(TARGET, file, { mode: 0o755 });
