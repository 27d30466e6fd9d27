const IMPORT = /^import\s*([\w$]+)?\s*,?\s*(\{[^}]*\})?\s*from\s*"(node:[\w/]+)";/gm;

/**
 * A plugin for the code that hooks run. To import one of its own modules, Node reads each of that module's lazy
 * exports, which loads streams, Web Crypto and more. Asking for the module as an object saves about 3 ms.
 */
export const quickBuiltins = {
  name: 'quick-builtins',
  renderChunk: (code) =>
    code.replace(IMPORT, (_, whole, named, id) =>
      [whole, named?.replaceAll(' as ', ': ')]
        .filter(Boolean)
        .map((binding) => `const ${binding} = process.getBuiltinModule("${id}");`)
        .join(' '),
    ),
};
