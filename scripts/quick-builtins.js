const IMPORT = /^import\s*([\w$]+)?\s*,?\s*(\{[^}]*\})?\s*from\s*"(node:[\w/]+)";/gm;
/** Only a load needs it, and its module takes 1.5 ms. */
const HASH = /^import \{ hash \} from "node:crypto";/m;
const LAZY_HASH = 'const hash = (...args) => process.getBuiltinModule("node:crypto").hash(...args);';

/**
 * A plugin for the code that hooks run. To import one of its own modules, Node reads each of that module's lazy
 * exports, which loads streams, Web Crypto and more. Asking for the module as an object saves about 3 ms.
 */
export const quickBuiltins = {
  name: 'quick-builtins',
  renderChunk: (code) =>
    code.replace(HASH, LAZY_HASH).replace(IMPORT, (_, whole, named, id) =>
      [whole, named?.replaceAll(' as ', ': ')]
        .filter(Boolean)
        .map((binding) => `const ${binding} = process.getBuiltinModule("${id}");`)
        .join(' '),
    ),
};
