import fc from 'fast-check';
import { parse } from 'yaml';
import { deliveredSkillFile, headChangeOf, parsedHeadChange } from './delivery.js';

const OK = '---\nname: tidy-logs\n# A comment.\ndescription: Sorts log files.\n---\nSort by date.\n';
const deliver = (content, name = 'tidy-logs') =>
  Buffer.from(deliveredSkillFile(name, Buffer.from(content))).toString();
const fieldsOf = (text, version = '1.2') => parse(/^---\r?\n(.*?)\n---/s.exec(text)[1], { version });

it.each([OK, OK.replaceAll('\n', '\r\n')])('leaves a file that suits clients as it is', (text) => {
  expect(deliver(text)).toBe(text);
});

it.each([
  ['a BOM', `\ufeff${OK}`],
  ['UTF-16', Buffer.from(`\ufeff${OK}`, 'utf16le')],
])('changes only the encoding of a file with %s', (_name, content) => {
  expect(deliver(content)).toBe(OK);
});

it.each([
  ['no name', '---\ndescription: Sorts.\n---\n', { description: 'Sorts.' }],
  [
    'another name',
    '---\nname: Tidy Logs\ndescription: Sorts.\nx: [1]\n---\n',
    { description: 'Sorts.', x: [1] },
  ],
  [
    'loose YAML',
    '---\nname: tidy-logs\ndescription: Sorts. Good for: nights\n---\n',
    { description: 'Sorts. Good for: nights' },
  ],
  ['TOML', '+++\ndescription = "Sorts."\n+++\n', { description: 'Sorts.' }],
  [
    'keys in capitals',
    '---\nname: tidy-logs\nDescription: Sorts.\nAllowed-Tools: Read\n---\n',
    { description: 'Sorts.', 'allowed-tools': 'Read' },
  ],
  ['a number for a description', '---\nname: tidy-logs\ndescription: 1.10\n---\n', { description: '1.10' }],
  [
    'a long description',
    `---\nname: tidy-logs\ndescription: ${'😀'.repeat(600)}\n---\n`,
    { description: `${'😀'.repeat(511)}…` },
  ],
  [
    'flags that a client would not read as restricting',
    '---\nname: tidy-logs\ndescription: Sorts.\ndisable-model-invocation: always\nuserInvocable: false\n---\n',
    { description: 'Sorts.', 'disable-model-invocation': true, 'user-invocable': false },
  ],
  [
    'metadata that is no map',
    '---\nname: tidy-logs\ndescription: Sorts.\nmetadata: a\n---\n',
    { description: 'Sorts.' },
  ],
  ['a comment first', '<!-- Generated -->\n---\ndescription: Sorts.\n---\n', { description: 'Sorts.' }],
  ['no description', '---\n---\n', { description: 'Body' }],
  ['a blank line first', '\n---\nname: tidy-logs\ndescription: Sorts.\n---\n', { description: 'Sorts.' }],
])('rewrites the frontmatter of a file with %s, and keeps its body', (_name, head, fields) => {
  const body = '# Body\r\n---\nmixed line ends\r';
  const delivered = deliver(head + body);
  expect(fieldsOf(delivered)).toEqual({ name: 'tidy-logs', ...fields });
  expect(delivered.endsWith(`\n---\n${body}`)).toBe(true);
});

it.each(['\x08', '\x7f', '\u0085', '\u2028'])(
  'escapes %j, which some parsers refuse or end a line at',
  (odd) => {
    const delivered = deliver(`---\nname: tidy-logs\ndescription: a${odd}b\nc${odd}d: 1\n---\nBody.\n`);
    expect(delivered).not.toContain(odd);
    expect(fieldsOf(delivered)).toEqual({ name: 'tidy-logs', description: `a${odd}b`, [`c${odd}d`]: 1 });
    expect(deliver(delivered)).toBe(delivered);
  },
);

it('gives what parsers of YAML 1.1 and 1.2 read alike, and what needs no second rewrite', () => {
  const words = fc.constantFrom('no', '---', '\n', ': ', '#', '"', "'", '2030-01-01', '0x1', '語', ' ', 'a');
  const description = fc
    .array(words, { minLength: 1 })
    .map((parts) => parts.join('').trim())
    .filter(Boolean);
  const property = fc.property(fc.constantFrom('no', '123', '1e3', 'tidy'), description, (name, text) => {
    const delivered = deliver(`---\ndescription: ${JSON.stringify(text)}\n---\nBody.\n`, name);
    for (const version of ['1.1', '1.2'])
      expect(fieldsOf(delivered, version)).toEqual({ name, description: text });
    expect(deliver(delivered, name)).toBe(delivered);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

it('gives for plain frontmatter what parsing it gives', () => {
  const unit = fc.constantFrom(...'aeZ019 !"$%&\'()*+,-./;<=>?@[\\]^_`{|}~é×—“', '---', 'true', 'null');
  const words = fc.array(fc.string({ unit, minLength: 1, maxLength: 3 }), { minLength: 2, maxLength: 4 });
  const sentence = words.map((each) => `A${each.join(' ')}`);
  const names = fc.constantFrom(
    'tidy-logs',
    'sorter',
    'e12345',
    'e-1234',
    '123456',
    'false',
    'no',
    'a-1-2-3',
  );
  const line = (key, value) =>
    fc.option(
      value.map((text) => `${key}: ${text}\n`),
      { nil: '', freq: 2 },
    );
  const body = fc.constantFrom('', 'Sort.\r\n', '\n---\nname: other\n---\n');
  fc.assert(
    fc.property(
      names,
      line('name', names),
      sentence,
      line('license', sentence),
      body,
      (name, first, text, last, rest) => {
        const content = `---\n${first}description: ${text}\n${last}---\n${rest}`;
        expect(headChangeOf(name, Buffer.from(content))).toEqual(parsedHeadChange(name, content));
      },
    ),
    { seed: 1, numRuns: 1500 },
  );
});
