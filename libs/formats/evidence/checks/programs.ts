// Which programs check the work, and which change it.
import { oneOf, setOf } from '../pattern.js';
import type { Call } from './script.js';

export type CheckKind = 'test' | 'build' | 'lint';

const starts = (list: string) => new RegExp(`^${oneOf(list)}(?= |$)`);

const CHECKS: [CheckKind, RegExp][] = [
  [
    'test',
    starts(String.raw`
      jest, vitest, mocha, ava, tap, jasmine, karma, playwright test, cypress run, (?:node|tsx)(?: \S+)* --test, npm t
      (?:deno|bun|ng|react-scripts|vue-cli-service|hardhat|forge|truffle) test, py\.?test, unittest, nose2, tox, nox, behave
      (?:python[\d.]* )?(?:\S*manage\.py|django-admin|setup\.py) test, hatch test, go test, gotestsum, ginkgo
      cargo(?: \+\S+)? (?:test|t|nextest), dotnet test, rspec, cucumber, rails (?:test\S*|spec), ruby(?: -\S+)* \S+_(?:test|spec)\.rb
      (?:php )?\S*(?:phpunit|pest|paratest|behat|codecept), (?:php )?artisan test, sail (?:artisan )?test, ctest, bats, prove, busted
      (?:swift|mix|dart|flutter|bazel|bazelisk|buck2|pants|terraform|tofu|meson|stack|cabal|lein|zig|zig build|dune|gleam|dbt|helm) (?:run)?test
      xcodebuild(?: .*)? test, rebar3 (?:eunit|ct), crystal spec, Invoke-Pester, molecule test, (?:Rscript|julia) .*(?:test|check)\S*\(.*, R CMD check
      (?:python[\d.]*|node|tsx|(?:ba)?sh) (?:\S*/)?(?:(?:run[_-]?)?tests?(?:[_-]\S+)?|\S+[._-](?:test|spec))\.(?:py|[cm]?[jt]s|sh)
      (?:run[_-]?)?tests?\.sh, run[_-]?tests, unit[_-]?tests
    `),
  ],
  [
    'lint',
    starts(String.raw`
      eslint, oxlint, stylelint, biome (?:check|lint|ci), (?:next|ng|deno|helm|buf) lint, markdownlint\S*, ruff(?! format), flake8, pylint
      (?:prettier|black|isort|rustfmt|ruff format|cargo fmt|(?:terraform|tofu|deno) fmt|mix format)(?: .*)? --?check\S*
      go vet, golangci-lint, staticcheck, cargo(?: \+\S+)? clippy, rubocop, standardrb, (?:php )?\S*(?:phpstan|psalm|phpcs), php -l
      swiftlint, ktlint, detekt, mix (?:credo|dialyzer), (?:dart|flutter) analyze, clang-tidy, cppcheck, shellcheck, hadolint
      tflint, yamllint, actionlint, ansible-lint, sqlfluff lint, pre-commit run, dotnet format(?: .*)? --verify-no-changes
    `),
  ],
  [
    'build',
    starts(String.raw`
      tsc, tsgo, vue-tsc, svelte-check, (?:deno|astro|flow) check, mypy, (?:based)?pyright, (?:ty|pyre|pyrefly) check, srb tc, steep check
      (?:vite|next|nuxt|astro|ng|nest|go|dotnet|swift|flutter|bazel|bazelisk|buck2|stack|cabal|zig|dune|gleam|forge|docker|mkdocs|dbt) build
      webpack, rollup, tsup, cargo(?: \+\S+)? (?:build|check|b|c), msbuild, xcodebuild, (?:mix|dart|meson|rebar3|hardhat) compile
      cmake --build, ninja, (?:gcc|g\+\+|cc|c\+\+|clang|clang\+\+|javac|kotlinc|rustc|swiftc) \S+, py_compile, compileall
      (?:terraform|tofu|packer)(?: -chdir=\S+)? (?:validate|plan), kubeconform, kustomize build, nix (?:build|flake check), sphinx-build
    `),
  ],
];

/** These run what a project has named, so the name tells what it is. */
const TASK_RUNNERS = setOf(`
  npm pnpm yarn bun deno turbo nx lerna make gmake just task mage rake composer mvn mvnw gradle gradlew bb cake sbt mill ant
`);
const TASKS: [CheckKind, RegExp][] = [
  [
    'test',
    /(?:^|[:_-])(?:tests?|specs?|e2e|unit|coverage)(?:$|[:_-])|^(?:check|verify|ci)$|(?:^|:)test[A-Z]|[a-z]Test$/,
  ],
  [
    'lint',
    /(?:^|[:_-])(?:lint|vet|clippy|detekt|checkstyle)|(?:format|fmt)[:_-]check|(?:ktlint|spotless)Check/,
  ],
  [
    'build',
    /(?:^|[:_-])(?:build|compile|assemble|type-?check|types|tsc|check|validate)(?:$|[:_A-Z-])|^(?:all|package)$/,
  ],
];
const PACKAGE_VERBS =
  /^(?:npm|pnpm|yarn|bun|deno|composer) (?:ci|i|install|add|remove|uninstall|update|ls|view|why|info|require)\b/;
/** With these a checker checks nothing, or never ends. */
const IDLE =
  / (?:--(?:version|help|init|list\S*|collect-only|co|dry-run|showConfig|print-config|watch(?:All)?)|-list)(?= |$)|[ :]watch(?= |$)/;

function kindOfTask([program = '', ...args]: string[]): CheckKind | undefined {
  const names = args.filter((word, index) => !/^-|=/.test(word) && !/^-[Cfjx]$/.test(args[index - 1] ?? ''));
  if (/make$/.test(program) && names.length === 0) return 'build';
  if (/^mvnw?$/.test(program) && names.includes('install')) return 'build';
  const named = TASKS.find(([, pattern]) => names.some((name) => pattern.test(name)))?.[0];
  // `yarn jest` runs the program.
  return named ?? (names.length > 0 ? checkKindOf(names[0] === 'run' ? names.slice(1) : names) : undefined);
}

export function checkKindOf(words: string[]): CheckKind | undefined {
  const line = words.slice(0, 40).join(' ');
  if (IDLE.test(line) || PACKAGE_VERBS.test(line)) return undefined;
  const kind = CHECKS.find(([, pattern]) => pattern.test(line))?.[0];
  return kind ?? (TASK_RUNNERS.has(words[0] ?? '') ? kindOfTask(words.slice(0, 40)) : undefined);
}

/** These print nothing when all is well. */
export const isQuiet = (words: string[]): boolean =>
  /^(?:tsc|vue-tsc|tsgo|eslint|flake8|shellcheck|staticcheck|go (?:vet|build))(?: |$)/.test(words.join(' '));

const EDITS_NAMED_FILES = starts(String.raw`
  g?sed(?: .*)? (?:-[a-zA-Z]*i\S*|--in-place\S*), (?:perl|ruby)(?: .*)? -[0-9a-z]*i\S*, g?awk -i, yq(?: .*)? -i, sd
  mv, cp, rm, tee, ln, truncate, git (?:mv|rm), Set-Content, Add-Content, Out-File
`);
const EDITS = starts(String.raw`
  apply_?patch, patch, git (?:apply|am|restore|revert|cherry-pick|merge|rebase|pull|reset --hard|checkout(?! -[bB])|stash(?! list| show))
  (?:npm|pnpm|yarn|bun|cargo|uv|poetry|bundle|dotnet|composer) (?:add|remove|uninstall|update|upgrade|require), go get
  (?:npm|pnpm) (?:i|install)(?: -\S+)* [^-]\S*, npm audit fix, jscodeshift, cargo fix, rails (?:g|generate)
`);
const INTERPRETERS = /^(?:python[\d.]*|node|ruby|perl|php)$/;
const WRITES_FILE =
  /\.write_(?:text|bytes)\(|open\([^)\n]{1,200},\s*['"][wa]|writeFile|File\.write|file_put_contents/;
/** Logs, scratch files and what a build leaves. */
const NOT_WORK =
  /^(?:\/dev\/|\/(?:private\/|var\/)?tmp\/|\$\{?TMP|nul$)|\.(?:log|out|bak|orig|tmp|pyc)$|(?:^|\/)(?:node_modules|dist|build|target|coverage|__pycache__|\.\w*cache|\.next)(?:\/|$)|\/\.claude\/(?:plans|projects)\//;

export function isWork(path: string, cwd: string | undefined): boolean {
  return !NOT_WORK.test(cwd && path.startsWith(`${cwd}/`) ? path.slice(cwd.length + 1) : path);
}

/** The files that a call changes, as far as it names them. An empty name stands for any. */
export function editsOf({ words, writes, input }: Call, cwd: string | undefined): string[] {
  const [program = '', ...args] = words;
  const line = words.slice(0, 40).join(' ');
  if (EDITS.test(line) || (INTERPRETERS.test(program) && WRITES_FILE.test(input + line))) return [''];
  const operands = args.filter((word) => !word.startsWith('-'));
  const named = program === 'rm' ? operands : operands.length > 0 ? operands.slice(-1) : [];
  return [...writes, ...(EDITS_NAMED_FILES.test(line) ? named : [])].filter((path) => isWork(path, cwd));
}
