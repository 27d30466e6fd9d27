// Which programs check the work.
import { setOf } from '#libs/shared/kernel';
import { oneOf } from '../pattern.js';

export type CheckKind = 'test' | 'build' | 'lint';

export const starts = (list: string): RegExp => new RegExp(`^${oneOf(list)}(?= |$)`);

const CHECKS: [CheckKind, RegExp][] = [
  [
    'test',
    starts(String.raw`
      jest, vitest, mocha, ava, tap, jasmine, karma, playwright test, cypress run, (?:node|tsx)(?: \S+)* --test, npm t
      py\.?test, unittest, nose2, tox, nox, behave
      (?:python[\d.]* )?(?:\S*manage\.py|django-admin|setup\.py) test, gotestsum, ginkgo
      cargo(?: \+\S+)? (?:test|t|nextest), rspec, cucumber, rails (?:test\S*|spec), ruby(?: -\S+)* \S+_(?:test|spec)\.rb
      (?:php )?\S*(?:phpunit|pest|paratest|behat|codecept), (?:php )?artisan test, sail (?:artisan )?test, ctest, bats, prove, busted
      zig build test, dune runtest
      xcodebuild(?: .*)? test, rebar3 (?:eunit|ct), Invoke-Pester, (?:Rscript|julia) .*(?:test|check)\S*\(.*, R CMD check
      uvu, wdio, cucumber-js, newman run, k6 run, robot, pg_prove, fastlane scan, cargo (?:llvm-cov|tarpaulin), clojure -[MX]\S*:test\S*
    `),
  ],
  [
    'lint',
    starts(String.raw`
      eslint, oxlint, stylelint, biome (?:check|lint|ci), markdownlint\S*, ruff(?! format), flake8, pylint
      (?:prettier|black|isort|rustfmt|ruff format|cargo fmt|(?:terraform|tofu|deno) fmt|mix format)(?: .*)? --?check\S*
      go vet, golangci-lint, staticcheck, cargo(?: \+\S+)? clippy, rubocop, standardrb, (?:php )?\S*(?:phpstan|psalm|phpcs), php -l
      swiftlint, ktlint, detekt, mix (?:credo|dialyzer), (?:dart|flutter) analyze, clang-tidy, cppcheck, shellcheck, hadolint
      tflint, yamllint, actionlint, ansible-lint, pre-commit run, dotnet format(?: .*)? --verify-no-changes
      xo, standard, knip, pycodestyle, pyflakes, bandit, luacheck, checkov, tfsec, vale, codespell, nginx -t, (?:ba|z)?sh -n, (?:ruby|perl) -w?c
    `),
  ],
  [
    'build',
    starts(String.raw`
      tsc, tsgo, vue-tsc, svelte-check, (?:deno|astro|flow) check, mypy, (?:based)?pyright, (?:ty|pyre|pyrefly) check, srb tc, steep check
      docker build, webpack, rollup, tsup, cargo(?: \+\S+)? (?:build|check|b|c), msbuild, xcodebuild
      cmake --build, ninja, (?:gcc|g\+\+|cc|c\+\+|clang|clang\+\+|javac|kotlinc|rustc|swiftc) \S+, py_compile, compileall
      (?:terraform|tofu|packer)(?: -chdir=\S+)? (?:validate|plan), kubeconform, nix (?:build|flake check), sphinx-build
      esbuild, hugo(?! [a-z]), latexmk, (?:pdf|xe|lua)latex, tectonic, scons, elm make, pio run, cdk synth, helm template, pulumi preview
      (?:docker[ -]compose|docker buildx|podman) build, docker[ -]compose config, gfortran, ghc, nvcc, iverilog, verilator, nim c
    `),
  ],
];

/** These run what a project has named, so any of their arguments may tell what it is. */
const TASK_RUNNERS = setOf(`
  npm pnpm yarn bun deno turbo nx lerna make gmake just task mage rake composer mvn mvnw gradle gradlew bb cake sbt mill ant
  poe invoke inv grunt gulp rush moon mise earthly fastlane
`);
/** These show, fetch or manage things, whatever their arguments and their output say. */
const BYSTANDERS = setOf(`
  cat bat head tail less tee grep egrep rg ag sed awk jq yq cut tr sort uniq wc diff ls tree find fd stat file du which type command
  cd pushd popd echo printf export set source . test [ true false sleep wait pwd mkdir rmdir touch rm mv cp ln chmod tar zip unzip open
  git gh glab curl wget ssh scp rsync kubectl docker podman docker-compose journalctl systemctl ps pgrep kill pkill man aws gcloud az
  pip pip3 apt apt-get brew gem createdb dropdb psql mysql sqlite3 redis-cli apply_patch
`);
const INTERPRETER =
  /^(?:python[\d.]*|node|tsx|ts-node|ruby|perl|php|lua|(?:ba|z)?sh|pwsh|Rscript|julia|elixir)$/;

/** What the name of a task or a script says. */
const NAMES: [CheckKind, RegExp][] = [
  [
    'test',
    /(?:^|[:._,-])(?:(?:run|unit)?tests?|specs?|e2e|unit|smoke|coverage)(?:$|[:._,-])|^(?:check|verify|ci)$|(?:^|:)test[A-Z]|[a-z]Tests?$/,
  ],
  [
    'lint',
    /lint|(?:^|[:_-])(?:vet|clippy|detekt|checkstyle|analy[sz]e$)|(?:format|fmt)[:_-]check|spotlessCheck/,
  ],
  [
    'build',
    /(?:^|[:_,-])(?:build|compile|assemble|type-?check|types|tsc|checks?|validate|verify)(?:$|[:_,A-Z-])|^(?:all|package)$/,
  ],
];
const CHORE =
  /(?:^|[:._-])(?:deploy|fetch|seed|reset|setup|prepare|migrate|gen|generate|create|new|init|install|add|remove|clean|serve|start|search|show|list|use|switch|data|fixtures?)(?:$|[:._-])/;
const VERB =
  /^(?:(?:test|lint|check)(?::\S+)?|tests|spec|build|compile|type-?check|validate|verify|analy[sz]e|vet)$/;
const NAMES_PLACE = /^(?:-e|--(?:env|environment|profile|mode|stage|name|db|database|target))$/;
const CHECKING_OPTION = /^--(?:check|test|lint|validate|verify|syntax-check)$/;
const PACKAGE_VERBS =
  /^(?:npm|pnpm|yarn|bun|deno|composer) (?:ci|i|install|add|remove|uninstall|update|ls|view|why|info|require)\b/;
/** With these a checker checks nothing, or never ends. */
const IDLE =
  / (?:--(?:version|help|init|list\S*|collect-only|co|dry-run|showConfig|print-config|watch(?:All)?)|-list)(?= |$)|[ :]watch(?= |$)/;

const kindNamedBy = (names: string[]) =>
  NAMES.find(([, pattern]) => names.some((name) => pattern.test(name) && !CHORE.test(name)))?.[0];

function kindOfTask([program = '', ...args]: string[]): CheckKind | undefined {
  const names = args.filter((word, index) => !/^-|=/.test(word) && !/^-[Cfjx]$/.test(args[index - 1] ?? ''));
  if (/make$/.test(program) && names.length === 0) return 'build';
  if (/^mvnw?$/.test(program) && names.includes('install')) return 'build';
  // `yarn jest` runs the program.
  return (
    kindNamedBy(names) ??
    (names.length > 0 ? checkKindOf(names[0] === 'run' ? names.slice(1) : names) : undefined)
  );
}

/** For a program that no list has: what its name, its subcommand or an option says. */
function kindBySigns(words: string[]): CheckKind | undefined {
  const isScript = INTERPRETER.test(words[0] ?? '');
  if (isScript && words.some((word) => /^-[ce]?$/.test(word))) return undefined;
  const [path = '', ...args] = words
    .slice(isScript ? 1 : 0)
    .filter((word, at, all) => !word.startsWith('-') && !NAMES_PLACE.test(all[at - 1] ?? ''));
  const name = path.replace(/^.*\/|\.\w+$/g, '');
  const verbs = args.slice(0, 2);
  // A script such as `build_index` makes data.
  if ([name, verbs[0] ?? ''].some((word) => CHORE.test(word)) || /^(?:build|compile)[_-]/.test(name))
    return undefined;
  if (words.some((word) => CHECKING_OPTION.test(word))) return 'lint';
  const verb = verbs.find((word) => VERB.test(word));
  if (verb === 'check' || verb === 'verify') return 'lint';
  return kindNamedBy([verb ?? name]) ?? (/^(?!la)\w+test$|^test|spec$/.test(name) ? 'test' : undefined);
}

/** Whether it could be a check at all. */
export function mayCheck(words: string[]): boolean {
  const line = words.slice(0, 40).join(' ');
  return words.length > 0 && !BYSTANDERS.has(words[0] ?? '') && !IDLE.test(line) && !PACKAGE_VERBS.test(line);
}

export function checkKindOf(all: string[]): CheckKind | undefined {
  const words = all.slice(0, 40);
  const line = words.join(' ');
  const listed = IDLE.test(line) ? undefined : CHECKS.find(([, pattern]) => pattern.test(line))?.[0];
  if (listed ?? !mayCheck(words)) return listed;
  return TASK_RUNNERS.has(words[0] ?? '') ? kindOfTask(words) : kindBySigns(words);
}
