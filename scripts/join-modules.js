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
const SYNC = 'dist/apps/cli/src/actions/sync.js';
/** None of these defines a class of error that other modules test for. */
const IN_SYNC = /\/(cli\/src\/(sync|device)|libs\/formats\/skill-(format|copy)|node_modules\/zod)\//;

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

/** Puts into a module what it uses of the modules that are not `external`. */
async function inline(entry, plugins, external) {
  const { output } = await build({
    configFile: false,
    logLevel: 'warn',
    plugins,
    ssr: { noExternal: true },
    build: {
      ssr: entry,
      write: false,
      minify: false,
      target: 'es2023',
      rolldownOptions: {
        treeshake: { moduleSideEffects: false },
        external,
        makeAbsoluteExternalsRelative: false,
      },
    },
  });
  writeFileSync(entry, output[0].code);
  rmSync(`${entry}.map`, { force: true });
}

/** The folders of the CLI that are inlined lie as deep as `actions`, so what they import keeps its path. */
function isOutsideSync(id, importer, isResolved) {
  if (!importer || isResolved) return false;
  const path = id.startsWith('.')
    ? resolve(dirname(importer), id).replaceAll(sep, '/')
    : `/${id.startsWith('#') ? id.slice(1) : `node_modules/${id}`}/`;
  return !IN_SYNC.test(path);
}

// First, while they can still take single modules from these folders. A hook may take only as long again as Node's
// own start, so all that it uses goes into its one module. A sync with nothing new is mostly loading too.
await inline(HOOK, [quickBuiltins, noGrammars]);
await inline(SYNC, [], isOutsideSync);
await Promise.all(FOLDERS.map(join));
