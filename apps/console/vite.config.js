import { defaultClientConditions, defineConfig } from 'vite';
import { compression } from 'vite-plugin-compression2';

export default defineConfig({
  root: import.meta.dirname,
  base: '/manage/',
  resolve: { conditions: ['skillhive-source', ...defaultClientConditions] },
  plugins: [compression({ algorithms: ['gzip'], include: /\.(js|css|svg)$/ })],
  build: {
    outDir: '../../dist/console',
    emptyOutDir: true,
    // The Content-Security-Policy admits no data: URL.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    rolldownOptions: {
      // React libraries mark their modules "use client", which means nothing without server rendering.
      onLog: (level, log, print) => log.code === 'MODULE_LEVEL_DIRECTIVE' || print(level, log),
    },
  },
});
