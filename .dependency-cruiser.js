// The import rule. Tests may import whatever they need.

/** An area imports only itself and the areas before it. */
const AREAS = [
  'shared',
  'formats',
  'infra',
  'tenancy',
  'library',
  'learning',
  'automation',
  'channels',
  'admin',
];

const PURE_LIBS = '^libs/(formats|shared/(backoff|contracts|kernel))/';
const DOMAIN = '^libs/([^/]+/[^/]+)/domain/';
/** It loads code and no data: the parsers' WebAssembly, which Node 20 cannot import. */
const GRAMMARS = '^libs/formats/audit/script/grammars\\.ts$';
const EFFECTS = [
  '^(node:)?(child_process|dns|fs|https?|net|os|worker_threads)(/|$)',
  '(^|/)node_modules/(@nestjs|bullmq|fastify|ioredis|kysely|pg|undici)/',
];
/** `serve` and `doctor` load these lazily, so that other commands start fast. */
const SERVERS = '^apps/(api|worker)/src/serve\\.ts$';

const forbid = (name, comment, from, to) => ({ name, comment, severity: 'error', from, to });

export default {
  forbidden: [
    ...AREAS.map((area, index) =>
      forbid(
        'area-order',
        `An area imports only those before it: ${AREAS.join(', ')}.`,
        { path: `^libs/${area}/` },
        { path: '^(apps|libs)/', pathNot: `^libs/(${AREAS.slice(0, index + 1).join('|')})/` },
      ),
    ),
    forbid(
      'only-index',
      'Import another feature as #libs/<area>/<feature>, which is its index.ts.',
      { path: '^(apps/[^/]+|libs/[^/]+/[^/]+)/' },
      { path: '^libs/', pathNot: '^$1/', dependencyTypesNot: ['aliased'] },
    ),
    {
      ...forbid(
        'no-feature-cycle',
        'Two features may not need each other. Let one offer an extension point.',
        { path: '^libs/[^/]+/[^/]+$' },
        { circular: true },
      ),
      scope: 'folder',
    },
    forbid(
      'pure',
      'Pure code reaches no framework, database, disk or network.',
      { path: [PURE_LIBS, DOMAIN], pathNot: GRAMMARS },
      { path: EFFECTS },
    ),
    forbid(
      'pure-libs',
      'A pure lib imports only pure libs.',
      { path: PURE_LIBS },
      { path: '^libs/', pathNot: PURE_LIBS },
    ),
    forbid(
      'pure-domain',
      'A domain folder imports only itself and pure libs.',
      { path: DOMAIN },
      { path: '^libs/', pathNot: [PURE_LIBS, '^libs/$1/domain/'] },
    ),
    forbid(
      'clients',
      'The CLI and the console reach the server through the client.',
      { path: '^apps/(cli|console)/' },
      { path: '^libs/', pathNot: '^libs/(shared|formats)/' },
    ),
    forbid(
      'browser',
      "The console and the client run in browsers, which lack Node's modules.",
      { path: '^(apps/console/src|libs/shared/client)/' },
      {
        path: '^libs/',
        pathNot:
          '^libs/(shared/(backoff|client|contracts)|formats/(csv|files|hidden-characters|incident-report|report-csv))/',
      },
    ),
    forbid(
      'apps-apart',
      'What two apps share belongs in a lib.',
      { path: '^apps/(api|worker|console)/' },
      { path: '^apps/', pathNot: '^apps/$1/' },
    ),
    forbid(
      'apps-apart',
      'The CLI may only start a server.',
      { path: '^apps/cli/' },
      { path: '^apps/(?!cli/)', pathNot: SERVERS },
    ),
    forbid(
      'lazy-server',
      'Load a server with import().',
      { path: '^apps/cli/' },
      { path: SERVERS, dynamic: false },
    ),
    forbid(
      'resolvable',
      'No rule can judge an import that names no file.',
      {},
      { path: '^[.#]', couldNotResolve: true },
    ),
  ],
  options: {
    exclude: '\\.spec\\.ts$',
    doNotFollow: 'node_modules',
    tsConfig: { fileName: 'tsconfig.json' },
    // Type imports count too.
    tsPreCompilationDeps: true,
    skipAnalysisNotInRules: true,
  },
};
