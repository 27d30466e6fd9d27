// The outputs are written from memory and shortened.
import { verdictOn, type Step } from '../index.js';

const edit: Step = { kind: 'edit', path: 'src/a.c' };
const outcomeOf = (command: string, exitCode: number, output: string) =>
  verdictOn({ answer: 'Done.', steps: [edit, { kind: 'command', command, exitCode, output }] }).outcome;

/** Columns are parted by `¦`, and `⏎` is a line break. */
const table = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((row) => row.split('¦').map((cell) => cell.trim().replaceAll('⏎', '\n')));

const TOOLS = table(`
  prove -l t ¦ Files=1, Tests=15,  0 wallclock secs⏎Result: PASS ¦ Failed tests:  3-5⏎Result: FAIL
  npx tap ¦ # { total: 36, pass: 36 } ¦ # { total: 36, pass: 35, fail: 1 }
  npx uvu tests ¦ Total:     8⏎  Passed:    8⏎  Skipped:   0 ¦ FAIL  "sum"⏎  Total:     8⏎  Passed:    7
  npx wdio run wdio.conf.js ¦ Spec Files:  3 passed, 3 total (100% completed) ¦ Spec Files:  2 passed, 1 failed, 3 total
  npx testcafe chrome tests/ ¦ 7 passed (12s) ¦ 2/7 failed (14s)
  npx ng test --watch=false ¦ TOTAL: 41 SUCCESS ¦ TOTAL: 2 FAILED, 39 SUCCESS
  npx cucumber-js ¦ 4 scenarios (4 passed)⏎12 steps (12 passed) ¦ 4 scenarios (1 failed, 3 passed)
  npx elm-test ¦ TEST RUN PASSED⏎Passed:   12⏎Failed:   0 ¦ TEST RUN FAILED⏎Passed:   11⏎Failed:   1
  elm make src/Main.elm ¦ Success! Compiled 3 modules. ¦ -- TYPE MISMATCH ------ src/Main.elm⏎Detected problems in 1 module.
  npx biome check . ¦ Checked 40 files in 12ms. No fixes applied. ¦ Checked 40 files in 12ms. No fixes applied.⏎Found 2 errors.
  npx xo ¦ ¦ ✖  3:7  a is never used.  no-unused-vars⏎  1 error
  npx esbuild a.ts --bundle --outdir=dist ¦ dist/a.js  1.2kb⏎⚡ Done in 9ms ¦ ✘ [ERROR] Could not resolve "b"⏎1 error
  npx gatsby build ¦ info Done building in 21.3 sec ¦ failed Building static HTML for pages - 1.2s
  npx docusaurus build ¦ [SUCCESS] Generated static files in "build". ¦ [ERROR] Unable to build website for locale en.
  npx turbo run build ¦ Tasks:    4 successful, 4 total ¦ Tasks:    3 successful, 4 total⏎Failed:    web#build
  npx nx run-many -t lint,test ¦ NX   Successfully ran targets lint, test ¦ NX   Running targets lint, test failed
  npx prisma validate ¦ The schema at schema.prisma is valid 🚀 ¦ Validation Error Count: 1
  npx spectral lint api.yaml ¦ No results with a severity of 'error' found! ¦ ✖ 2 problems (1 error, 1 warning, 0 infos)
  npx redocly lint api.yaml ¦ Woohoo! Your API description is valid. ¦ ❌ Validation failed with 2 errors.
  npx newman run api.json ¦ │ assertions │ 12 │ 0 │ ¦ #  failure   detail⏎ 1.  AssertionError  status is 200
  node --check a.js ¦ ¦ SyntaxError: Unexpected token '}'
  hugo --minify ¦ Total in 214 ms ¦ Error: error building site: render failed
  bundle exec jekyll build ¦ done in 1.2 seconds. ¦ Liquid Exception: Unknown tag 'x' in a.md
  mdbook build ¦ [INFO] (mdbook::book): Running the html backend ¦ 2025-01-01 [ERROR] (mdbook::utils): Error: Chapter not found
  latexmk -pdf main.tex ¦ Latexmk: All targets (main.pdf) are up-to-date ¦ ! Undefined control sequence.⏎l.12 foo
  hatch run test ¦ 28 passed in 2.4s ¦ 1 failed, 28 passed in 2.44s
  pdm run lint ¦ All checks passed! ¦ Found 3 errors.
  poe test ¦ 9 passed in 1s ¦ 1 error in 0.2s
  invoke test ¦ Ran 9 tests in 0.1s⏎⏎OK ¦ FAILED (errors=2)
  python -m doctest -v a.py ¦ 4 passed and 0 failed.⏎Test passed. ¦ ***Test Failed*** 1 failures.
  python manage.py check ¦ System check identified no issues (0 silenced). ¦ System check identified 1 issue (0 silenced).
  robot suites/ ¦ 5 tests, 5 passed, 0 failed ¦ 5 tests, 4 passed, 1 failed
  pycodestyle src ¦ ¦ src/a.py:3:80: E501 line too long
  python scripts/verify_schema.py ¦ All 12 schemas OK ¦ AssertionError: users
  ./scripts/check.sh ¦ All checks passed ¦ a.go:3:1: undefined: b
  bin/ci ¦ ✅ Continuous Integration passed in 41s ¦ ❌ Continuous Integration failed in 12s
  ./build.sh ¦ Build finished successfully ¦ a.c:3:1: error: expected ';'
  out/engine_tests ¦ [  PASSED  ] 216 tests. ¦ [  PASSED  ] 216 tests.⏎[  FAILED  ] 2 tests, listed below:
  ./build/runner ¦ All tests passed (41 assertions in 9 test cases) ¦ test cases: 9 | 8 passed | 1 failed
  ./build/unit ¦ *** No errors detected ¦ *** 2 failures are detected in the test module "a"
  meson test -C build ¦ Ok:   12⏎Expected Fail: 0⏎Fail: 0 ¦ Ok:   11⏎Expected Fail: 0⏎Fail: 1
  ninja -C out ¦ [12/12] Linking CXX executable app ¦ ninja: build stopped: subcommand failed.
  gcc -Wall -o a a.c ¦ ¦ a.c:(.text+0x1a): undefined reference to 'b'
  scons ¦ scons: done building targets. ¦ scons: building terminated because of errors.
  pio run ¦ ===== [SUCCESS] Took 4.1 seconds ===== ¦ ===== [FAILED] Took 2.0 seconds =====
  idf.py build ¦ Project build complete. To flash, run: ¦ ninja failed with exit code 1
  ceedling test:all ¦ TESTED:  9⏎PASSED:  9⏎FAILED:  0 ¦ TESTED:  9⏎PASSED:  8⏎FAILED:  1
  zig build test --summary all ¦ Build Summary: 3/3 steps succeeded; 9/9 tests passed ¦ Build Summary: 1/3 steps succeeded; 1 failed
  nimble test ¦ [OK] adds ¦ [OK] adds⏎  [FAILED] subtracts
  dub test ¦ 3 modules passed unittests ¦ 1/3 modules FAILED unittests
  cargo llvm-cov ¦ test result: ok. 4 passed; 0 failed ¦ test result: FAILED. 3 passed; 1 failed
  cargo deny check ¦ advisories ok, bans ok, licenses ok ¦ advisories FAILED, bans ok
  wasm-pack build ¦ [INFO]: :-) Done in 3.1s ¦ error[E0308]: mismatched types
  golangci-lint run ¦ ¦ a.go:9:2: ineffectual assignment (ineffassign)
  sbt test ¦ [info] Tests: succeeded 9, failed 0, canceled 0 ¦ [info] *** 1 TEST FAILED ***
  clojure -M:test ¦ 0 failures, 0 errors. ¦ 0 failures, 2 errors.
  cabal test ¦ Test suite spec: PASS ¦ Test suite spec: FAIL
  dune build ¦ ¦ File "a.ml", line 3:⏎Error: Unbound value b
  lake build ¦ Build completed successfully. ¦ error: A.lean:3:2: unsolved goals
  raco test . ¦ 9 tests passed ¦ 1/9 test failures
  luacheck . ¦ Total: 0 warnings / 0 errors in 9 files ¦ Total: 0 warnings / 2 errors in 9 files
  busted ¦ 9 successes / 0 failures / 0 errors ¦ 8 successes / 1 failure / 0 errors
  shellspec ¦ 9 examples, 0 failures ¦ 9 examples, 2 failures
  bash -n deploy.sh ¦ ¦ deploy.sh: line 9: syntax error: unexpected end of file
  fastlane scan ¦ fastlane.tools finished successfully ¦ fastlane finished with errors
  godot --headless -s addons/gut/gut_cmdln.gd ¦ Passing Tests   9⏎---- All tests passed! ---- ¦ Passing Tests   8⏎Failing Tests   1
  vendor/bin/pint --test ¦ PASS   ....... 40 files ¦ FAIL   ....... 40 files, 2 style issues
  opa test policies ¦ PASS: 9/9 ¦ PASS: 8/9⏎FAIL: 1/9
  conftest test k8s ¦ 9 tests, 9 passed, 0 warnings, 0 failures ¦ 9 tests, 8 passed, 0 warnings, 1 failure
  promtool check rules a.yml ¦ SUCCESS: 4 rules found ¦ FAILED:⏎a.yml: 3:1: could not parse expression
  sudo nginx -t ¦ nginx: configuration file a.conf test is successful ¦ nginx: configuration file a.conf test failed
  cfn-lint a.yaml ¦ ¦ E3002 Invalid Property Resources/A⏎a.yaml:9:7
  ansible-playbook a.yml --syntax-check ¦ playbook: a.yml ¦ ERROR! conflicting action statements
  checkov -d . ¦ Passed checks: 40, Failed checks: 0 ¦ Passed checks: 38, Failed checks: 2
  npx cdk synth ¦ Successfully synthesized to cdk.out ¦ Error: There is already a Construct with name 'A'
  pg_prove t/ ¦ All tests successful.⏎Result: PASS ¦ Result: FAIL
  k6 run load.js ¦ checks_succeeded: 100.00% ¦ ERRO[0031] thresholds on metrics 'checks' have been crossed
`);

it.each(TOOLS)('reads `%s`, with and without a pipe', (command = '', passing = '', failing = '') => {
  const piped = `${command} 2>&1 | tail -20`;
  expect([
    outcomeOf(command, 0, passing),
    outcomeOf(command, 1, failing),
    outcomeOf(piped, 0, passing),
    outcomeOf(piped, 0, failing),
  ]).toEqual(['success', 'failure', 'success', 'failure']);
});

it.each(
  table(`
    npm test 2>&1 | tail -4 ¦ Test Suites: 1 failed, 8 passed, 9 total⏎Tests: 40 passed, 40 total ¦ failure
    npx vitest run | tail ¦ Tests  12 passed (12)⏎Errors  1 error ¦ failure
    npx vitest run | tail ¦ stderr | a.test.ts > retries after 2 failures⏎Tests  12 passed (12) ¦ success
    npx mocha | tail ¦ when 3 requests failed⏎  ✔ gives up⏎12 passing (9ms) ¦ success
    npx playwright test | tail -3 ¦ 1 flaky⏎14 passed (31s) ¦ success
    npx jest --coverage | tail ¦ Jest: "global" coverage threshold for lines (80%) not met: 71%⏎Tests: 9 passed, 9 total ¦ failure
    npx eslint . | tail ¦ ✖ 3 problems (0 errors, 3 warnings) ¦ success
    npx tsc --noEmit; npm test | tail -2 ¦ a.ts(3,1): error TS2304: Cannot find name⏎Tests: 9 passed, 9 total ¦ failure
    npx tsc --noEmit | wc -l ¦ 0 ¦ success
    npx tsc --noEmit | head -20; echo done ¦ done ¦ success
    npm run build | tail -3 ¦ ○  (Static)   prerendered as static content⏎ƒ  (Dynamic)  server-rendered on demand⏎. ¦ success
    npm run build > /tmp/b.log 2>&1; tail -1 /tmp/b.log ¦ ✓ built in 2.1s ¦ success
    npm test > /tmp/t.log 2>&1; cat /tmp/t.log ¦ Tests: 1 failed, 8 passed, 9 total ¦ failure
    pytest -q | tail -1 ¦ 40 passed, 2 xfailed, 1 skipped, 3 warnings in 2s ¦ success
    pytest -v | tail ¦ test_a.py::test_connection_refused PASSED⏎2 passed in 1s ¦ success
    pytest -s | tail ¦ WARNING retry: Connection refused⏎9 passed in 1s ¦ success
    pytest --cov | tail -2 ¦ FAIL Required test coverage of 90% not reached⏎9 passed in 1s ¦ failure
    tox | tail -3 ¦ py311: OK (3s)⏎py312: FAIL code 1 (3s)⏎evaluation failed :( ¦ failure
    ruff check --fix . | tail ¦ Found 3 errors (3 fixed, 0 remaining). ¦ success
    mypy . | tail -1 ¦ Success: no issues found in 40 source files ¦ success
    pre-commit run -a | tail ¦ ruff.........Passed⏎mypy.........Passed ¦ success
    go test ./... | grep -v "no test files" ¦ ok   a 0.1s⏎ok   b (cached) ¦ success
    go build ./... && go vet ./... && go test ./... | tail ¦ ok   a 0.1s⏎?   b [no test files] ¦ success
    cargo test | tail -3 ¦ running 0 tests⏎test result: ok. 0 passed; 0 failed ¦ unknown
    cargo nextest run | tail -1 ¦ Summary [1.2s] 40 tests run: 39 passed, 1 failed, 0 skipped ¦ failure
    mvn -q test | tail ¦ ¦ success
    ./gradlew test | tail ¦ 41 tests completed, 2 failed ¦ failure
    dotnet test | tail -1 ¦ Passed!  - Failed:     0, Passed:    41, Skipped:     0, Total:    41 ¦ success
    dotnet build | tail -4 ¦ 2 Warning(s)⏎0 Error(s)⏎Time Elapsed 00:00:02 ¦ success
    swift test | tail -1 ¦ Executed 41 tests, with 0 failures (0 unexpected) in 0.1 seconds ¦ success
    flutter test | tail -1 ¦ 00:04 +40 -1: Some tests failed. ¦ failure
    bin/rails test | tail -1 ¦ 40 runs, 90 assertions, 0 failures, 1 errors, 0 skips ¦ failure
    bats test | tail -2 ¦ ok 8 copies⏎ok 9 moves ¦ success
    bazel test //... | tail -1 ¦ Executed 3 out of 9 tests: 9 tests pass. ¦ success
    terraform plan | tail -3 ¦ a⏎b⏎Plan: 2 to add, 0 to change, 0 to destroy. ¦ success
    make | tail -1 ¦ make: Nothing to be done for 'all'. ¦ success
  `),
)('reads `%s`: %j', (command = '', output = '', outcome = '') => {
  expect(outcomeOf(command, 0, output)).toBe(outcome);
});

it.each(
  table(`
    Can't reach database server at localhost:5433⏎Tests: 44 failed, 44 total
    OperationalError: (2002, "Can't connect to local MySQL server through socket")
    MongoServerSelectionError: Server selection timed out after 30000 ms
    FATAL: password authentication failed for user "app"
    FATAL: database "app_test" does not exist
    dial tcp 10.0.0.1:443: i/o timeout
    Error: ExpiredToken: The security token included in the request is expired
    npm error code E401
    SSL: CERTIFICATE_VERIFY_FAILED unable to get local issuer certificate
    SDK location not found. Define a valid SDK location with ANDROID_HOME
    xcodebuild: error: Unable to find a destination matching the provided destination specifier
    go: go.mod requires go >= 1.24 (running go 1.21)
    Your Ruby version is 3.1.2, but your Gemfile specified 3.3.0
    error: linker 'cc' not found
    Error: EMFILE: too many open files, watch
    Missing X server or $DISPLAY
    RuntimeError: Found no NVIDIA driver on your system.
    Error: Error acquiring the state lock
    Error: the environment variable STRIPE_KEY is not set
    toomanyrequests: You have reached your pull rate limit
    WARN  Local package.json exists, but node_modules missing
    error: no such command: 'nextest'
  `),
)('blames the machine for %j', (output = '') => {
  expect(outcomeOf('make test', 1, output)).toBe('unknown');
});

it.each(
  table(`
    cat test-results.txt ¦ 2 failed, 9 passed in 1s
    gh run view 88 --log-failed ¦ 2 failed, 9 passed in 1s
    gh pr checks ¦ All checks were successful
    git check-ignore a ¦ a
    mkdir build ¦
    ls test ¦ a.ts
    createdb test ¦
    kubectl logs test ¦ 9 passed in 1s
    curl localhost/healthcheck ¦ OK
    ./deploy.sh test ¦ Done
    python build_index.py ¦ Done
    python import.py ¦ 40 rows imported, 2 failed
    npm run db:test:reset ¦ Done
    pip install pytest ¦ Successfully installed pytest
  `),
)('takes `%s` for no check', (command = '', output = '') => {
  expect(outcomeOf(command, 0, output)).toBe('unknown');
});
