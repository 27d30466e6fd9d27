// Node takes about a millisecond for each module that it loads, and every command starts by loading these folders.
// Joined, they keep the `startup` benchmark within its target, which it misses otherwise.
import { rmSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, resolve, sep } from 'node:path';
import { build } from 'vite';
import { noGrammars } from './no-grammars.js';
import { quickBuiltins } from './quick-builtins.js';

const FOLDERS = [
  'dist/libs/shared/contracts',
  'dist/libs/shared/client',
  'dist/libs/shared/kernel',
  'dist/apps/cli/src/commands',
  'dist/libs/formats/audit',
  'dist/libs/formats/search',
  'dist/libs/formats/skill-format',
];
const HOOK = 'dist/apps/cli/src/hook/entry.js';

/** Puts the folder's modules into its index.js. What lies outside it is still imported, and no sooner than before. */
async function join(folder) {
  const entry = resolve(folder, 'index.js');
  const isOutside = (id, importer = entry) =>
    !(id.startsWith('.') || isAbsolute(id)) ||
    !resolve(dirname(importer), id).startsWith(dirname(entry) + sep);
  const { output } = await build({
    configFile: false,
    logLevel: 'warn',
    build: {
      ssr: entry,
      write: false,
      minify: false,
      target: 'es2023',
      rolldownOptions: { external: isOutside, makeAbsoluteExternalsRelative: false },
    },
  });
  if (output.length !== 1)
    throw new Error(`${folder} imports one of its own modules lazily, and cannot be joined.`);
  writeFileSync(entry, output[0].code);
  rmSync(`${entry}.map`, { force: true });
}

/** A hook may take only as long again as Node's own start, so all that it uses goes into its one module. */
async function joinHook() {
  const { output } = await build({
    configFile: false,
    logLevel: 'warn',
    plugins: [quickBuiltins, noGrammars],
    ssr: { noExternal: true },
    build: {
      ssr: HOOK,
      write: false,
      minify: false,
      target: 'es2023',
      rolldownOptions: { treeshake: { moduleSideEffects: false } },
    },
  });
  writeFileSync(HOOK, output[0].code);
  rmSync(`${HOOK}.map`, { force: true });
}

// First, while it can still take single modules from these folders.
await joinHook();
await Promise.all(FOLDERS.map(join));
