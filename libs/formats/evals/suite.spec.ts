import fc from 'fast-check';
import { orRefusal, Refusal } from '#libs/shared/kernel';
import { readQueriesOf, readSuite, SUITE_LIMITS, weakeningOf } from './index.js';

const CASES = 'evals/evals.json';
const QUERIES = 'eval_queries.json';

const filesOf = (files: Record<string, unknown>) =>
  Object.entries(files).map(([path, content]) => ({
    path,
    bytes: Buffer.isBuffer(content)
      ? content
      : Buffer.from(typeof content === 'string' ? content : JSON.stringify(content)),
  }));
const read = (files: Record<string, unknown>) => readSuite(filesOf(files));
const withCase = (fields: object, more = {}) => read({ [CASES]: [{ prompt: 'Go', ...fields }], ...more });
const assertionsOf = (...assertions: unknown[]) => withCase({ assertions }).cases[0]?.assertions;

describe('cases', () => {
  const one = { prompt: 'Go', assertions: ['It went'] };
  const plain = read({ [CASES]: { skill_name: 'go', evals: [{ id: 1, ...one, files: [] }] } });
  const text = JSON.stringify([one], null, 2);

  it.each([
    ['a bare list', [one]],
    ['another name for the list', { tags: ['a'], test_cases: [one] }],
    ['cases by id', { cases: { 1: one } }],
    ['expectations', [{ id: '1', prompt: 'Go', expectations: ['It went'] }]],
    ['a query and its expected behaviour', [{ query: 'Go', expected_behavior: ['It went'] }]],
    [
      'assertions as objects',
      [{ prompt: 'Go', assertions: [{ id: 'a', name: 'went', type: 'semantic', description: 'It went' }] }],
    ],
    ['comments and trailing commas', '// Mine\n[{"prompt": "Go", /* x */ "assertions": ["It went",],},]'],
    ['a BOM and CRLF', `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ])('reads %s as the same suite', (_, document) => {
    expect(plain.cases).toEqual([
      { id: '1', prompt: 'Go', files: [], assertions: [{ type: 'judged', text: 'It went' }] },
    ]);
    expect(read({ [CASES]: document })).toEqual(plain);
  });

  it('gives each case an id of its own', () => {
    const { cases, warnings } = read({ [CASES]: [0, 0, undefined, 3].map((id) => ({ id, ...one })) });
    expect(cases.map(({ id }) => id)).toEqual(['0', '0-2', '3', '3-2']);
    expect(warnings).toHaveLength(2);
  });

  it('judges the expected output only of a case with no assertion', () => {
    expect(withCase({ expected_output: 'A chart' }).cases[0]?.assertions).toEqual([
      { type: 'judged', text: 'A chart' },
    ]);
    expect(withCase({ expected_output: 'A chart', ...one }).cases[0]?.assertions).toHaveLength(1);
  });

  it.each([
    [
      '{"evals": [\n  {"prompt": "Go" "id": 1}]}',
      'evals/evals.json: It is not JSON at line 2, column 19 (comma expected)',
    ],
    [{ evals: [one, { id: 2 }] }, 'evals/evals.json, at evals[1]: It has no "prompt"'],
    [[{ prompt: 'Go', assertions: ['a', 7] }], 'at [0].assertions[1]: An assertion must be'],
    [[{ prompt: 'Go', assertions: [{ type: 'file_exists' }] }], 'Give it a "path"'],
    [[{ prompt: 'Go', assertions: [{ type: 'output_matches', pattern: '(' }] }], 'not a regular expression'],
    [{ skill_name: 'go' }, 'It has no list of cases'],
    [' ', 'It is empty'],
    [Buffer.from([0x5b, 0xe9, 0x5d]), 'Save it as UTF-8'],
    ['['.repeat(100_000), 'levels of nesting'],
    [Array(11).fill({ ...one, files: Array(1000).fill('a') }), 'at [10].files: It has 10001 input files'],
    [Array(51).fill({ prompt: 'Go', assertions: Array(100).fill('a') }), 'at [50]: It has 5100 assertions'],
    [Array(SUITE_LIMITS.cases + 1).fill(one), '501 cases, and the limit is 500'],
  ])('names the file, the place and the fix of fault %#', (document, message) => {
    expect(() => read({ [CASES]: document })).toThrow(message);
  });

  it('reads or refuses any JSON, and never breaks on it', () => {
    const names = fc.constantFrom(
      'evals',
      'prompt',
      'assertions',
      'type',
      'files',
      'id',
      'query',
      'should_trigger',
      'value',
      'turns',
      'must_not',
      '__proto__',
    );
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 5 },
        fc.constantFrom('a', 'command', 'output_matches', '', 1, true, null),
        fc.array(tie('value'), { maxLength: 3 }),
        fc.dictionary(names, tie('value'), { maxKeys: 5 }),
      ),
    }));
    const check = (document: unknown, path: string) => {
      const suite = orRefusal(() => read({ [path]: JSON.stringify(document) }));
      if (suite instanceof Refusal) expect(suite.message).toContain(path);
      else expect(weakeningOf(suite, suite)).toEqual([]);
    };
    fc.assert(fc.property(value, fc.constantFrom(CASES, QUERIES), check), { seed: 1, numRuns: 1000 });
  });
});

describe('assertions', () => {
  it.each([
    ...['value', 'text', 'contains', 'expected'].map((name) => [
      { type: 'output_contains', [name]: 'x' },
      { value: 'x' },
    ]),
    ...['pattern', 'regex', 'value'].map((name) => [
      { type: 'output_matches', [name]: 'x+' },
      { pattern: 'x+' },
    ]),
    ...['path', 'file', 'value'].map((name) => [{ type: 'file_exists', [name]: 'x' }, { path: 'x' }]),
    ...['command', 'run', 'cmd'].map((name) => [{ type: 'command', [name]: 'true' }, { command: 'true' }]),
    [
      { type: 'output_contains', text: 'Says it', value: 42 },
      { text: 'Says it', value: '42' },
    ],
    [
      { type: 'output_contains', value: 'a.b', case_sensitive: false },
      { type: 'output_matches', pattern: 'a\\.b', flags: 'i' },
    ],
    [
      { type: 'output_matches', pattern: '(?si)(?P<a>x)\\\\Z' },
      { pattern: '(?<a>x)\\\\Z', flags: 'is' },
    ],
    [
      { type: 'output_matches', pattern: '/x/gi' },
      { pattern: 'x', flags: 'i' },
    ],
    [{ type: 'output_matches', pattern: '/usr/' }, { pattern: '/usr/' }],
    [{ type: 'command', command: ['grep', "it's", 'a b'] }, { command: `'grep' 'it'\\''s' 'a b'` }],
  ])('checks %j by code', (written, expected) => {
    expect(assertionsOf(written)).toMatchObject([{ type: (written as { type: string }).type, ...expected }]);
  });

  it('gives the judge all that an unknown or negated assertion says', () => {
    expect(
      assertionsOf(
        { type: 'tool_called', tool: 'Bash' },
        { type: 'output_contains', value: 'x', negate: true },
      ),
    ).toEqual([
      { type: 'judged', text: '{"type":"tool_called","tool":"Bash"}' },
      { type: 'judged', text: '{"type":"output_contains","value":"x","negate":true}' },
    ]);
    expect(withCase({ must_avoid: ['rm'] }).cases[0]?.assertions).toEqual([
      { type: 'judged', text: '{"must_avoid":"rm"}' },
    ]);
  });
});

describe('input files', () => {
  const caseWith = (file: unknown) => withCase({ files: [file] }, { 'evals/files/a.csv': 'a' }).cases[0];

  it.each([
    'evals/files/a.csv',
    './files/a.csv',
    'a.csv',
    'evals\\files\\a.csv',
    'skills/go/evals/files/a.csv',
    'evals/files/',
    { path: 'a.csv' },
  ])('finds %j', (file) => {
    expect(caseWith(file)).toMatchObject({ files: ['evals/files/a.csv'] });
  });

  it.each([
    ['../other/evals/files/a.csv', 'outside the skill'],
    ['/evals/files/a.csv', 'outside the skill'],
    ['evals/../../a.csv', 'outside the skill'],
    ['evals/evals.json', 'would show the suite'],
    ['evals', 'would show the suite'],
    ['b.csv', 'not in the skill'],
  ])('gives no file for %s', (file, fault) => {
    expect(caseWith(file)).toMatchObject({ files: [], fault: expect.stringContaining(fault) });
  });
});

describe('queries', () => {
  const [yes, no] = [
    { query: 'a', should_trigger: true },
    { query: 'b', should_trigger: false },
  ];
  const expected = [
    { query: 'a', shouldTrigger: true },
    { query: 'b', shouldTrigger: false },
  ];

  it.each([
    { [QUERIES]: [yes, no] },
    { 'evals/eval_queries.json': { skill_name: 'go', notes: ['x'], queries: [yes, no] } },
    { [QUERIES]: [yes, no], 'evals/eval_queries.json': [yes] },
    { [QUERIES]: { train: [yes], validation: [no] } },
    { [QUERIES]: { triggers: { should_trigger: ['a'], 'should-not-trigger': [{ prompt: 'b' }] } } },
    {
      [QUERIES]: [
        { prompt: 'a', shouldTrigger: 'yes' },
        { query: 'b', expected: 'no_trigger' },
      ],
    },
    { 'train_queries.json': [yes], 'validation_queries.json': [no] },
    { 'evals/trigger_eval.json': [yes, no] },
    { [CASES]: { evals: [], trigger_queries: [yes, no] } },
    { 'evals.json': [yes, no] },
    {
      [QUERIES]: {
        cases: [
          { text: 'a', expected_use_skill: true },
          { text: 'b', should_invoke: false },
        ],
      },
    },
  ])('reads %j', (files) => {
    expect(read(files)).toMatchObject({ cases: [], queries: expected });
  });

  it('guesses no label', () => {
    expect(() => read({ [QUERIES]: [yes, 'b'] })).toThrow(
      'eval_queries.json, at [1]: It does not say whether',
    );
  });

  it('still gives the queries of a skill whose cases are broken', () => {
    expect(readQueriesOf(filesOf({ [CASES]: '{', [QUERIES]: [yes, no] }))).toEqual(expected);
  });
});

describe('a changed suite', () => {
  const contains = (value: string) => ({ type: 'output_contains', value });
  const first = { id: 1, prompt: 'Go', files: ['in.txt'], assertions: [contains('went'), 'It is brief'] };
  const second = { id: 2, prompt: 'Stop', assertions: ['It stopped'] };
  const suite = ({
    cases = [first, second] as object[],
    input = 'a',
    queries = { should_trigger: ['go'] } as object,
  }) => read({ [CASES]: cases, 'evals/in.txt': input, [QUERIES]: queries });
  const withFirst = (fields: object) => ({ cases: [{ ...first, ...fields }, second] });

  it.each([
    ['case_removed', { cases: [first] }],
    ['prompt_changed', withFirst({ prompt: 'Say went' })],
    ['input_changed', { input: 'b' }],
    ['assertion_removed', withFirst({ assertions: [contains('went')] })],
    ['assertion_changed', withFirst({ assertions: [contains('w'), 'It is brief'] })],
    ['query_removed', { queries: [] }],
    ['label_flipped', { queries: { should_not_trigger: ['go'] } }],
  ])('has another digest, and is weaker by %s', (kind, change) => {
    expect(weakeningOf(suite({}), suite(change))).toMatchObject([{ kind }]);
    expect(suite(change).digest).not.toBe(suite({}).digest);
  });

  it.each(['scripts/check.sh', 'evals/expected.txt'])(
    'is weaker if %s, which a command uses, has changed',
    (path) => {
      const assertions = [{ type: 'command', command: 'sh "$SKILLHIVE_SKILL_DIR"/scripts/check.sh' }];
      const files = { 'scripts/check.sh': 'a', 'scripts/work.sh': 'a', 'evals/expected.txt': 'a' };
      const [before, after] = [files, { ...files, [path]: 'b', 'scripts/work.sh': 'b' }].map((more) =>
        withCase({ assertions }, more),
      );
      expect(weakeningOf(before, after)).toEqual([
        { kind: 'script_changed', message: expect.stringContaining(path) },
      ]);
      expect(after.digest).not.toBe(before.digest);
    },
  );

  it('is no weaker for additions, a stricter text or new numbers', () => {
    const cases = [
      { ...second, id: 1 },
      { ...first, id: 2, assertions: ['It is brief', contains('went home'), 'It is kind'] },
      { prompt: 'Wait' },
    ];
    expect(weakeningOf(suite({}), suite({ cases, queries: { should_trigger: ['run', 'go'] } }))).toEqual([]);
  });
});
