import fc from 'fast-check';
import { outweighs, verdictOn, type Evidence, type Step } from './index.js';

const edit: Step = { kind: 'edit', path: '/srv/app/src/a.ts' };
const run = (command: string, exitCode = 0, output = ''): Step => ({
  kind: 'command',
  command,
  exitCode,
  output,
});
const outcomeOf = (steps: Step[], more: Partial<Evidence> = {}) =>
  verdictOn({ prompt: 'Fix the failing test', answer: 'Done.', cwd: '/srv/app', steps, ...more }).outcome;
const lines = (text: string) => text.trim().split(/\n\s*/);

it('goes by the exit code of a check, behind any wrapper', () => {
  const commands = lines(`
    npm test
    npm --prefix web run test:unit
    pnpm --filter api typecheck
    yarn workspace web jest
    cd web && CI=1 npx -y vitest@3 run
    ./node_modules/.bin/tsc -p .
    env -u DEBUG timeout -k 5 60s uv run --with pytest-cov pytest -x
    source .venv/bin/activate && python3 -m mypy src
    poetry run ruff check .
    docker compose -f dev.yml run --rm -e A=1 web bundle exec rspec
    docker exec -it app sh -c "go test ./..."
    bash -lc 'cargo +nightly clippy'
    (cd api; ./gradlew :app:testDebugUnitTest)
    mvn -q clean install
    dotnet test
    php vendor/bin/phpunit
    composer test
    swift build
    MIX_ENV=test mix test
    g++ -o a a.cc
    make -j 8
    flutter analyze
    bazel test //...
    terraform validate
    set -o pipefail; pytest | tail -1
    time ./scripts/test.sh
    npm test > test.txt 2>&1
  `);
  const misread = commands.filter(
    (command) =>
      `${outcomeOf([edit, run(command)])} ${outcomeOf([edit, run(command, 1)])}` !== 'success failure',
  );
  expect(misread).toEqual([]);
});

it('takes no other command for a check', () => {
  const commands = lines(`
    echo "npm test"
    grep -r pytest .
    test -f a.ts
    npm install
    npm run dev
    npx tsc --version
    pytest --collect-only
    command -v jest
    git commit -m "make test pass"
    make clean
    python app.py --env test
    cat test.sh
  `);
  expect(commands.filter((command) => outcomeOf([edit, run(command)]) !== 'unknown')).toEqual([]);
});

it.each([
  ['npm test 2>&1 | tail -5', 'Tests:       2 failed, 9 passed, 11 total', 'failure'],
  ['npm test | tail', '  ✓ counts 3 failed uploads\nTests:       11 passed, 11 total', 'success'],
  ['cargo test || true', 'test result: ok. 4 passed; 0 failed; 0 ignored', 'success'],
  ['pytest | tail -1', '\u001b[31m1 failed\u001b[0m, 3 passed in 1s', 'failure'],
  ['mvn test | tail', 'Tests run: 9, Failures: 0, Errors: 0\nBUILD SUCCESS', 'success'],
  ['go test ./... | tail', 'ok  \ta\t0.1s\n--- FAIL: TestB\nFAIL', 'failure'],
  ['rspec; echo done', '9 examples, 1 failure\ndone', 'failure'],
  ['make test; echo "exit: $?"', 'exit: 2', 'failure'],
  ['make test; echo $?', '0', 'success'],
  ['make test | tail -1; echo $?', '0', 'unknown'],
  ['make test && echo fine || echo broken', 'broken', 'failure'],
  ['tsc --noEmit | head', '', 'success'],
  ['tsc --noEmit | grep upload', '', 'unknown'],
  ['tsc | grep -c "error TS"', '0', 'success'],
  ['tsc | grep -c "error TS"', '4', 'failure'],
  ['npm run lint | tail', '> app@1.0.0 lint\n> eslint .', 'success'],
  ['npm run build | tail -1', '    at a line that is cut off', 'unknown'],
  ['npm test | tail', 'Error: logged on purpose\nTests: 11 passed, 11 total', 'success'],
  ['pwsh -c Invoke-Pester', 'Tests Passed: 2, Failed: 3, Skipped: 0', 'failure'],
  ['jest | head -2', 'PASS a.test.ts\nPASS b.test.ts', 'unknown'],
  ['npm test | tail -1', 'Time: 2 s', 'unknown'],
  ['./test.sh', '2 failed, 9 passed in 1s', 'failure'],
  ['npm test &', '', 'unknown'],
  ['go test ./...', '?   a  [no test files]', 'unknown'],
])('reads the output of `%s`: %j', (command, output, outcome) => {
  expect(outcomeOf([edit, run(command, 0, output)])).toBe(outcome);
});

it.each([
  ['pytest', 127, 'bash: pytest: command not found'],
  ['timeout 5 pytest', 124, ''],
  ['pytest', 5, 'no tests ran in 0.01s'],
  ['npm test', 1, 'npm error Missing script: "test"'],
  ['npm test', 1, 'Error: connect ECONNREFUSED 127.0.0.1:5432\nTests: 9 failed'],
  ['cd web && npm test', 1, 'bash: cd: web: No such file or directory'],
  ['pytest a.py::b', 4, 'ERROR: not found: a.py::b\nno tests ran in 0.1s'],
  ['npm test && git push', 1, ''],
])('does not blame the work for `%s` ending with %i: %j', (command, code, output) => {
  expect(outcomeOf([edit, run(command, code, output)])).toBe('unknown');
});

const [pass, fail] = [run('npm test'), run('npm test', 1)];

it.each<[string, Step[], string]>([
  ['a pass after a failure and a fix', [fail, edit, fail, edit, pass], 'success'],
  ['a pass before the last edit', [edit, pass, edit], 'unknown'],
  ['a failure before the last edit', [edit, fail, edit], 'unknown'],
  ['a changelog after a pass', [edit, pass, { ...edit, path: 'CHANGELOG.md' }], 'success'],
  ['prose alone, changed after a pass', [pass, { ...edit, path: 'README.md' }], 'unknown'],
  [
    'a patch of prose in the shell',
    [edit, pass, run("apply_patch <<'E'\n*** Update File: a.md\nE")],
    'success',
  ],
  ['a scratch script that is removed', [edit, pass, run('rm debug.js')], 'success'],
  ['a source file that is removed', [edit, pass, run('rm template.js')], 'unknown'],
  [
    'a build that led on to tests',
    [edit, run('tsc && npm test', 1, 'Tests: 1 failed, 3 total'), pass],
    'success',
  ],
  [
    'tests that led on to a linter',
    [edit, run('jest && eslint .', 1, 'Tests: 3 passed\n1 error')],
    'failure',
  ],
  ['no edit', [fail], 'unknown'],
  ['an edit by sed', [run("sed -i 's/a/b/' a.ts && npm test")], 'success'],
  ['an edit by a here-document', [edit, pass, run("cat > a.ts <<'EOF'\nnpm test\nEOF")], 'unknown'],
  ['an edit by a script', [run(`python3 - <<'EOF'\nopen('a.py', 'w').write('')\nEOF`), fail], 'failure'],
  ['a scratch file and a commit', [edit, pass, run('git diff > /tmp/a.diff; git commit -am a')], 'success'],
  ['a subagent after the check', [edit, pass, { kind: 'delegation' }], 'unknown'],
  ['a linter that passes after tests fail', [edit, fail, run('eslint .')], 'failure'],
  ['a linter in place of tests that failed', [edit, fail, edit, run('eslint .')], 'unknown'],
  ['one file that passes after the suite fails', [edit, run('pytest', 1), run('pytest a.py')], 'failure'],
  ['the suite that passes after one file fails', [edit, run('pytest a.py', 1), run('pytest -q')], 'success'],
  ['a test that was switched off', [{ ...edit, added: 'it.skip(' }, pass], 'unknown'],
  ['a check that has not ended', [edit, { kind: 'command', command: 'npm test', output: '' }], 'unknown'],
])('judges %s', (_, steps, outcome) => {
  expect(outcomeOf(steps)).toBe(outcome);
});

it('excuses a test that was meant to fail, or failed before', () => {
  const test: Step = { kind: 'edit', path: 'src/a.test.ts' };
  expect(outcomeOf([test, fail], { prompt: 'Write a failing test for the bug' })).toBe('unknown');
  expect(outcomeOf([test, edit, fail], { prompt: 'Write a failing test, then fix the bug' })).toBe('failure');
  expect(outcomeOf([edit, fail], { answer: 'The one failure is pre-existing.' })).toBe('unknown');
});

it.each([
  ['Break the matcher on purpose and see what catches it', 'Three tests do.', 'unknown'],
  ['Add a column', 'The test database is down.', 'unknown'],
  ['Add a column', 'Two tests still fail.', 'failure'],
])('after %j and a failure, reads %j', (prompt, answer, outcome) => {
  expect(outcomeOf([edit, fail], { prompt, answer })).toBe(outcome);
});

it('believes an agent that says that tests fail', () => {
  expect(outcomeOf([edit, run('tsc')], { answer: 'It compiles, but two tests still fail.' })).toBe('failure');
  expect(outcomeOf([edit, pass], { answer: 'Two tests fail without the fix.' })).toBe('success');
});

it('weighs a rating, a reply, a check and a report in that order', () => {
  const reported: Evidence = { answer: '', steps: [edit], reported: 'success' };
  const checked = { ...reported, steps: [edit, fail] };
  const replied = { ...checked, next: { prompt: 'That worked', afterMs: 0 } };
  const rated: Evidence = { ...replied, rating: { outcome: 'failure', at: 0 } };
  const verdicts = [reported, checked, replied, rated].map(verdictOn);
  expect(verdicts.map(({ outcome, basis }) => `${outcome} ${basis}`)).toEqual([
    'success agent',
    'failure check',
    'success reply',
    'failure person',
  ]);
  for (const [index, one] of verdicts.entries())
    expect(verdicts.map((other) => outweighs(one, other))).toEqual(verdicts.map((_, at) => at < index));
});

it('bears any command and any output', () => {
  const part = fc.constantFrom(
    'npm test',
    '|',
    '&&',
    '||',
    ';',
    '(',
    ')',
    '"',
    '$(',
    '<<E\n',
    'sh -c ',
    'env ',
    '>',
    '\n',
  );
  fc.assert(
    fc.property(fc.array(part, { maxLength: 40 }), fc.string(), (parts, output) => {
      expect(outcomeOf([run(parts.join(' '), 0, output), edit])).toBe('unknown');
    }),
    { seed: 1 },
  );
});
