const GRAMMARS = /audit[\\/]script[\\/]grammars\.[jt]s$/;
const MARK = 'a script is parsed here';

/**
 * The one-file client and the hook redact with the audit's library, and audit nothing. This keeps the parsers'
 * runtime out of them, and fails the build if they come to need it.
 */
export const noGrammars = {
  name: 'no-grammars',
  enforce: 'pre',
  load: (id) => (GRAMMARS.test(id) ? `export const parse = () => { throw new Error('${MARK}'); };` : null),
  renderChunk(code) {
    if (code.includes(MARK)) this.error('This bundle has no grammars, so it must not audit.');
  },
};
