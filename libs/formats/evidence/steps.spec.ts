import fc from 'fast-check';
import { MAX_RUN_STEPS, MAX_STEPS_CHARACTERS, textOfStep } from '#libs/shared/contracts';
import type { Evidence, Step } from './evidence.js';
import { goesOn, stepsOf } from './index.js';

const ROOT = '/home/mkim/src/web';
const MACHINE = { root: ROOT, home: '/home/mkim', user: 'mkim' };
const TOKEN = `ghp_${'aB3dE6gH9'.repeat(4)}`;
const PASSED = 'Tests: 4 passed, 4 total';

const ran = (command: string, output = '', exitCode = 0): Step => ({
  kind: 'command',
  command,
  output,
  exitCode,
});
const edit = (path: string, added?: string, removed?: string): Step => ({
  kind: 'edit',
  path: `${ROOT}/${path}`,
  added,
  removed,
});

const listed = (...steps: Step[]) =>
  stepsOf([{ steps, cwd: ROOT }], MACHINE).map((step) =>
    step.kind === 'command'
      ? `${step.check ? 'check ' : ''}${step.command}`
      : `${step.kind} ${textOfStep(step)}`,
  );

it('keeps the plain title of a single command that held no secret', () => {
  const steps = [
    ['make client', 'Generate the client'],
    ['make a && make b', 'Make both'],
    ['make docs', `Write to ${ROOT}`],
    [`deploy --token ${TOKEN}`, 'Deploy'],
  ].map(([command, title]) => ({ ...ran(command), title }));
  expect(stepsOf([{ steps, cwd: ROOT }], MACHINE).filter((step) => 'title' in step)).toEqual([
    { kind: 'command', command: 'make client', title: 'Generate the client' },
  ]);
});

it('keeps loads, edits and commands in order, with the check that proved them', () => {
  expect(
    listed(
      { kind: 'load', name: 'acme:release' },
      ran('git status && ls -la && cat package.json | jq .version'),
      edit('package.json'),
      ran('npm test', 'Tests: 1 failed, 3 passed, 4 total', 1),
      edit('src/a.ts'),
      edit('package.json'),
      ran(`bash -lc 'cd ${ROOT} && npm test 2>&1 | tail -5'`, PASSED),
      ran('git commit -am "Release" && git push'),
    ),
  ).toEqual([
    'load release',
    'edit package.json',
    'edit src/a.ts',
    'check npm test',
    'git commit -am "Release"',
    'git push',
  ]);
});

it.each<[string, Step[], string[]]>([
  ['failed', [ran('make gen', 'make: *** No rule', 2)], []],
  ['failed behind a pipe', [ran('make gen 2>&1 | tail', "make: *** No rule to make target 'gen'")], []],
  ['failed behind || true', [ran('git push || true', 'fatal: no upstream')], []],
  ['failed by its own word', [ran('./sync.sh; echo "exit $?"', 'exit 3')], []],
  ['failed, and said so', [ran('./sync.sh || echo nope', 'nope')], []],
  ['worked behind || true', [ran('docker rm db || true', 'db')], ['docker rm db']],
  [
    'is verbose',
    [ran('npx changeset version && pytest -v', '4 passed in 1s')],
    ['npx changeset version', 'check pytest -v'],
  ],
  [
    'names a release',
    [ran('git checkout v1.2.3; git tag -a v2 -m x; git tag -l')],
    ['git checkout v1.2.3', 'git tag -a v2 -m x'],
  ],
  ['never ran', [{ kind: 'command', command: 'make gen', output: '' }], []],
  [
    'passed, and failed later',
    [ran('npm test', PASSED), edit('a.ts'), ran('npm test', '1 failed', 1)],
    ['edit a.ts'],
  ],
  ['worked before tests that failed', [ran('npm ci && npm test', 'Tests: 1 failed, 4 total', 1)], ['npm ci']],
  [
    'worked before what was tried again',
    [ran('make a && make b', 'oops', 2), ran('make b')],
    ['make a', 'make b'],
  ],
  [
    'may be what failed',
    [ran('make a && make b', 'oops', 2), ran('make c'), ran('make b')],
    ['make c', 'make b'],
  ],
  [
    'was uninstalled',
    [ran('npm i left-pad@2'), ran('npm uninstall left-pad'), ran('npm i pad')],
    ['npm i pad'],
  ],
  ['was restored', [edit('a.ts'), edit('b.ts'), ran('git checkout -- a.ts')], ['edit b.ts']],
  ['was reset', [edit('a.ts'), ran('git reset --hard'), edit('b.ts')], ['edit b.ts']],
  ['was edited back', [edit('a.ts', 'new', 'old'), edit('a.ts', 'old', 'new')], []],
  ['was a scratch script', [edit('try.js'), ran('node try.js'), ran('rm try.js')], []],
  ['only looked', [ran('kubectl -n a get pods; git -C . log -3; node --version; curl -s localhost/up')], []],
  [
    'proved a change',
    [ran('helm upgrade a b'), ran('curl -fsS localhost/up')],
    ['helm upgrade a b', 'check curl -fsS localhost/up'],
  ],
  [
    'ran in a folder',
    [ran(`(cd api && go generate ${ROOT}/api/db); ${ROOT}/bin/sync`)],
    ['cd api && go generate db', './bin/sync'],
  ],
  ['set a variable', [ran('export CI=1 && make gen; export LATE=1')], ['export CI=1', 'make gen']],
])('handles a command that %s', (_name, steps, expected) => {
  expect(listed(...steps)).toEqual(expected);
});

it.each([
  [`GITHUB_TOKEN=${TOKEN} gh release create v1`, 'GITHUB_TOKEN=[REDACTED] gh release create v1'],
  ['NPM_TOKEN=$NPM_TOKEN npm publish', 'NPM_TOKEN=$NPM_TOKEN npm publish'],
  ['echo opensesame | docker login --password-stdin', 'echo [REDACTED] | docker login --password-stdin'],
  ["cat > .env <<'EOF'\nCONTENT\nEOF", 'edit .env'],
  [
    'kubectl create secret generic a --from-literal=db=plain',
    'kubectl create secret generic a --from-literal=db=[REDACTED]',
  ],
  ['gh secret set DEPLOY --body "two words"', 'gh secret set DEPLOY --body [REDACTED]'],
  ['vault kv put kv/app db=plain url=$URL', 'vault kv put kv/app db=[REDACTED] url=$URL'],
  ['if true; then echo CONTENT > a.txt; make; fi', 'edit a.txt'],
  ['echo CONTENT >> notes.txt', 'edit notes.txt'],
  ["sed -i 's/a/CONTENT/' a.ts", 'edit a.ts'],
  ['kubectl apply -f - <<EOF\nCONTENT\nEOF', 'kubectl apply -f - < [omitted]'],
  ['git commit -m "$(cat <<\'EOF\'\nCONTENT\nEOF\n)"', 'git commit -m "[omitted]"'],
  ['cp /home/mkim/a /Users/other/b', 'cp ~/a ~/b'],
  ['git push origin mkim/fix', 'git push origin $USER/fix'],
])('lets nothing private leave in %j', (command, expected) => {
  expect(listed(ran(command))).toEqual([expected]);
});

it('sends no output, here-document, secret or name, however commands are joined', () => {
  const command = fc.constantFrom(
    ...[
      'make gen',
      'ls',
      'cd api',
      'cd ..',
      'cd ~',
      'true',
      `deploy --token ${TOKEN}`,
      `./run ${ROOT}/a /home/mkim/b`,
    ],
    ...[
      'psql <<SQL\nCONTENT\nSQL\ntrue',
      "ssh a 'cat > b <<-E\nCONTENT\n\tE'",
      'sort <<< CONTENT',
      'bash -c "make <<E\nCONTENT\nE"',
    ],
  );
  const line = fc.array(fc.tuple(command, fc.constantFrom(' && ', ' | ', ' || ', '; ', '\n')), {
    maxLength: 6,
  });
  fc.assert(
    fc.property(line, (parts) => {
      expect(listed(ran(`${parts.flat().join('')}make end`, 'OUTPUT')).join()).not.toMatch(
        /CONTENT|OUTPUT|mkim|aB3dE6/,
      );
    }),
    { seed: 20, numRuns: 500 },
  );
});

it("stays within a run's limits, and keeps the first step and the proof", () => {
  const many = Array.from({ length: 400 }, (_, index) => ran(`make ${'x'.repeat(200)}${index}`));
  const steps = listed(ran('make first'), ...many, ran(`make ${'y'.repeat(3000)}`), ran('npm test', PASSED));
  expect(steps.length).toBeLessThanOrEqual(MAX_RUN_STEPS);
  expect(steps.join('').length).toBeLessThanOrEqual(MAX_STEPS_CHARACTERS + 'check '.length);
  expect([steps[0], steps.at(-1)]).toEqual(['make first', 'check npm test']);
});

it.each([
  ['No, that is wrong. Use pnpm.', true],
  ['continue', true],
  ['Never mind, write the release notes', false],
  ['Translate the landing page into German', false],
])('tells whether %j goes on with a task that failed', (prompt, expected) => {
  const steps = [edit('upload.ts'), ran('npm test', 'Tests: 1 failed, 4 total', 1)];
  const turn: Evidence = {
    prompt: 'Fix the upload',
    answer: 'I changed it.',
    steps,
    next: { prompt, afterMs: 9000 },
  };
  expect(goesOn(turn)).toBe(expected);
});
