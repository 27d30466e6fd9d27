import fc from 'fast-check';
import { parse } from 'yaml';
import { sha256 } from '#libs/shared/kernel';
import { isSkillKey, parseSkillDocument } from '#libs/formats/skill-format';
import { draftKeyOf } from './draft-key.js';
import { taskOf } from './prose.js';
import { readProcedure } from './rewriting.js';
import { skipReasonsOf, type FilterInput } from './filtering.js';
import { plainDraftOf, withBody } from './skill-text.js';

const SEEDED = { seed: 5, numRuns: 300 };
const PROMPT = 'Deploy the billing service to staging with a canary release';
const ANSWER = 'Built the image and moved the traffic. '.repeat(3);
const good: FilterInput = {
  scope: 'global',
  outcome: 'success',
  isShared: true,
  heldSecret: false,
  family: 'code',
  prompt: PROMPT,
  answer: ANSWER,
};
const reasonOf = (changes: object) => skipReasonsOf([{ ...good, ...changes }])[0];

const awkward = fc
  .array(
    fc.oneof(
      fc.string({ unit: 'binary', maxLength: 8 }),
      fc.constantFrom(
        ...'---|...|: |#|"|\'|\\|\n|\r|\t|. |- |--|&a|*a|!!x|{|[|no|1e3|\u0085|\u2028|\ufeff|\uffff|İ|😀'.split(
          '|',
        ),
      ),
    ),
    { maxLength: 30 },
  )
  .map((parts) => parts.join(''));

describe('sifting', () => {
  it.each([
    [{}, undefined],
    ...['partial', 'failure', 'aborted', 'unknown'].map((outcome) => [{ outcome }, 'outcome']),
    [{ isShared: false }, 'private'],
    [{ heldSecret: true }, 'secret'],
    [{ prompt: 'p'.repeat(49) }, 'too_short'],
    [{ prompt: '😀'.repeat(49) }, 'too_short'],
    [{ answer: 'a'.repeat(99) }, 'too_short'],
    [{ prompt: 'p'.repeat(50), answer: 'a'.repeat(100) }, undefined],
    [{ family: 'chat' }, 'family'],
    [{ family: 'unknown' }, 'family'],
    [{ family: 'query' }, undefined],
    [{ family: 'file_ops' }, undefined],
    [{ answer: `${ANSWER}Then it failed to start.\n` }, 'negative_claim'],
    [{ answer: `It failed to start. ${ANSWER}` }, undefined],
    [{ prompt: `${PROMPT}, which failed to start` }, undefined],
  ] as [object, string][])('%j gives %s', (changes, reason) => expect(reasonOf(changes)).toBe(reason));

  it.each([
    ...["doesn't work", 'doesn’t work', 'DOESNT WORK', 'does not work', "doesn't seem to work"],
    ...['does not  seem to\nwork', 'Not supported', 'unable to', "can't be done", 'cant be done'],
    ...['cannot be done', 'gave up', 'giving up', 'is broken', 'no way to'],
  ])('takes %j for a negative claim, in either text', (claim) => {
    expect(reasonOf({ prompt: `${PROMPT} (${claim})` })).toBe('negative_claim');
    expect(reasonOf({ answer: `${claim}. ${ANSWER}` })).toBe('negative_claim');
  });

  it.each(['this broken link', 'gave updates', 'forgave up', 'does not workshop', 'no way together'])(
    'does not take %j for one',
    (words) => expect(reasonOf({ answer: `${words}. ${ANSWER}` })).toBeUndefined(),
  );

  it('gives the first reason that holds', () => {
    const faults: [string, object][] = [
      ['outcome', { outcome: 'partial' }],
      ['private', { isShared: false }],
      ['secret', { heldSecret: true }],
      ['too_short', { prompt: 'Hi' }],
      ['negative_claim', { answer: `I gave up. ${ANSWER}` }],
      ['family', { family: 'chat' }],
    ];
    const reasons = faults.map((_, at) =>
      reasonOf(Object.assign({}, ...faults.slice(at).map(([, fault]) => fault))),
    );
    expect(reasons).toEqual(faults.map(([reason]) => reason));
  });

  it('keeps the newest candidate of a prompt, which a newer failure is not', () => {
    const shouted = { ...good, prompt: ` ${PROMPT.toUpperCase().replace(' ', '\n ')}` };
    expect(skipReasonsOf([good, shouted, { ...good, outcome: 'failure' }])).toEqual([
      'duplicate',
      undefined,
      'outcome',
    ]);
  });
});

describe('tasks', () => {
  it.each(['Please deploy billing to staging.', 'Could you deploy the billing to staging? Thanks!'])(
    '%j repeats the task',
    (prompt) => expect(taskOf(prompt)).toBe(taskOf('deploy billing to staging')),
  );

  it.each([
    ['deploy billing to staging', 'deploy search to staging'],
    ['copy staging to production', 'copy production to staging'],
    ['upgrade to 1.2', 'upgrade to 12'],
    ['build it in C++', 'build it in C'],
    ['open the folder .', 'open the folder ..'],
    ['fix case a', 'fix case b'],
  ])('%j and %j stay apart', (left, right) => expect(taskOf(left)).not.toBe(taskOf(right)));
});

describe('keys', () => {
  const free = () => false;
  const digits = (prompt: string) => sha256(prompt).slice(0, 8);

  it.each([
    [PROMPT, 'synth-deploy-the-billing-service-to'],
    ["Fix  the user's\nlog-in (v2.0) page", 'synth-fix-the-users-log-in-v20'],
    ['Run it --force -', 'synth-run-it-force'],
    ['x'.repeat(70), `synth-${'x'.repeat(58)}`],
    [`${'é'.repeat(55)} build it`, 'synth-buil'],
    ['日本語 ???', `synth-${digits('日本語 ???')}`],
  ])('%j gives %s', (prompt, key) => expect(draftKeyOf(prompt, free)).toBe(key));

  it("ends a taken key with the prompt's digest", () => {
    expect(draftKeyOf('Fix it', (key) => key === 'synth-fix-it')).toBe(`synth-fix-it-${digits('Fix it')}`);
  });

  it('gives a valid, free key for any prompt', () => {
    const property = fc.property(fc.oneof(awkward, fc.string({ minLength: 60 })), (prompt) => {
      const taken = new Set<string>();
      for (let round = 0; round < 3; round++) taken.add(draftKeyOf(prompt, (key) => taken.has(key)));
      return taken.size === 3 && [...taken].every(isSkillKey);
    });
    fc.assert(property, SEEDED);
  });
});

describe('the text of a draft', () => {
  const lesson = {
    ...good,
    tools: [],
    category: 'engineering',
    finishedAt: new Date('2030-01-31T23:30:00-02:00'),
  };
  const documentOf = (changes: object) =>
    parseSkillDocument(Buffer.from(plainDraftOf({ ...lesson, ...changes })));

  it('has the frontmatter and the sections', () => {
    const { frontmatter, body } = documentOf({ prompt: 'Fix v1.2 now! Then rest.', tools: ['b', 'a', 'b'] });
    expect(frontmatter).toEqual({
      name: 'Fix v1.2 now',
      description: 'Fix v1.2 now',
      requires_tools: ['a', 'b'],
      metadata: { lemon: { category: 'engineering', synthesized: true } },
    });
    expect(body.trim().split('\n\n')).toEqual([
      '# Fix v1.2 now',
      expect.stringMatching(/successful run on 2030-02-01 \(UTC\)\.$/),
      '## Task Pattern',
      'Tools used: a, b',
      'Fix v1.2 now! Then rest.',
      '## Approach',
      ANSWER.trim(),
    ]);
  });

  it('cuts the name and the description, and lists no tools if none was used', () => {
    expect(documentOf({ prompt: `${'😀'.repeat(101)}\nMore` }).frontmatter).toEqual({
      name: `${'😀'.repeat(57)}...`,
      description: `${'😀'.repeat(97)}...`,
      metadata: expect.anything(),
    });
  });

  it('is valid YAML whatever the prompt and the tools', () => {
    const property = fc.property(awkward, fc.array(awkward, { maxLength: 2 }), (prompt, tools) => {
      const text = plainDraftOf({
        ...lesson,
        prompt: `${prompt} ${PROMPT}`,
        tools,
        answer: ANSWER.repeat(20),
      });
      const { frontmatter, strictYaml } = parseSkillDocument(Buffer.from(text));
      expect(strictYaml).toBe(true);
      expect(parse(text.slice(4, text.indexOf('\n---\n')), { version: '1.1' })).toEqual(frontmatter);
      expect(frontmatter.name).toMatch(/^.{1,60}$/u);
    });
    fc.assert(property, SEEDED);
  });

  it.each(['no', '1e3', '0o17', '2030-01-31', '~', '<<', '=', '- a', 'a: b', '[a]', '---'])(
    'keeps the name %j text in every version of YAML',
    (name) => {
      const text = plainDraftOf({ ...lesson, prompt: `${name}\n${PROMPT}` });
      expect(parseSkillDocument(Buffer.from(text)).frontmatter.name).toBe(name);
      expect(parse(text.slice(4, text.indexOf('\n---\n')), { version: '1.1' }).name).toBe(name);
    },
  );

  it('takes a new body under the old frontmatter, unless it brings its own', () => {
    const old = Buffer.from('---\r\ndescription: Old.\r\n---\r\nOld.');
    expect(withBody(old, '---\nNew.')).toBe('---\ndescription: Old.\n---\n---\nNew.');
    expect(withBody(old, '---\ndescription: New.\n---\nNew.')).toBe('---\ndescription: New.\n---\nNew.');
  });
});

describe("a model's answer", () => {
  const sound = { name: 'Canary', description: 'Use when releasing.', body: '1. Build.' };

  it('is read with or without a fence', () => {
    const procedure = { name: 'Canary', description: 'Use when releasing.', steps: '1. Build.' };
    expect(readProcedure(`\`\`\`json\n${JSON.stringify(sound)}\n\`\`\``)).toEqual(procedure);
  });

  it.each([
    'Sure!',
    'null',
    JSON.stringify({ ...sound, description: 'Releases.' }),
    JSON.stringify({ ...sound, body: ['1. Build.'] }),
    JSON.stringify({ ...sound, body: `Use ghp_${'a1B2'.repeat(9)}` }),
  ])('is refused as %s', (answer) => expect(readProcedure(answer)).toBeUndefined());
});
