import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { verdictOn, type Evidence } from './index.js';

const TURN: Evidence = {
  prompt: 'Add retries to the invoice upload',
  answer: 'uploadInvoice now retries three times, with a backoff.',
  steps: [{ kind: 'edit', path: 'src/upload.ts' }],
};

const after = (prompt: string, turn: Partial<Evidence> = {}, afterMs = 60_000) =>
  verdictOn({ ...TURN, ...turn, next: { prompt, afterMs } }).outcome;

const misread = (outcome: string, prompts: string[], turn?: Partial<Evidence>) =>
  prompts.map((prompt) => [prompt, after(prompt, turn)]).filter(([, given]) => given !== outcome);

const lines = (text: string) => text.trim().split(/\n\s*/);

it('takes a correction, an undo or a report of harm for a failure', () => {
  const prompts = lines(`
    No, that is wrong. Undo it.
    That’s not what I asked for
    nope
    doesnt wrok
    Sitll failing
    still 500s on big files
    the upload is still broken
    same error
    perfect, but it crashes
    Looks nice but now the app won't start
    Great, now nothing works.
    Oh wonderful, you deleted my config 🙄
    thanks for breaking the build
    👎
    please revert
    Revert your last change
    can you undo that?
    roll that back
    put it back the way it was
    revert the changes to upload.ts
    Undo the retries
    no, use the queue for this
    I said three times, not thirty
    You changed the wrong function
    you forgot the timeout
    The tests are failing now
    the build is red
    Now I get a TypeError
    it retries forever instead of three times
    why is it still failing?
    Why did you delete my comments?
    that didn't help
    hmm that made it worse
    way too complicated
    The upload hangs
    I just ran it and it throws a null pointer
    When I run it I get ModuleNotFoundError
    I don't see the retries
    Add retries to the invoice upload
    Das funktioniert immer noch nicht
    Nein, das ist falsch. Mach das rückgängig.
    Sigue fallando
    Ça ne marche toujours pas
    Não funcionou
    всё ещё не работает
    还是报错
    まだエラーが出ます
    여전히 안 돼요
    /rewind
  `);
  const pasted = [
    'TypeError: x is undefined\n    at uploadInvoice (src/upload.ts:9:3)',
    'hm\n```\nFAIL src/upload.test.ts\n ● invoice retries\n```',
  ];
  expect(misread('failure', [...prompts, ...pasted])).toEqual([]);
});

it('takes an acceptance for a success', () => {
  const prompts = lines(`
    Perfect, thanks!
    thx
    that worked
    Works now, thank you. Next, add a progress bar.
    thanks, now do the same for receipts
    LGTM
    👍🏽
    yep that fixed it
    No errors now, works great
    it doesn't crash anymore
    Nice, the error is gone
    all tests pass now
    Exactly what I needed
    looks good, commit it
    commit and push
    Great. Can you also log each attempt?
    perfect! now the login page is next
    Works. Unrelated: the footer is broken on mobile
    Perfekt, danke
    Ya funciona, gracias
    Merci, ça marche
    спасибо, работает
    可以了，谢谢
    動きました！
  `);
  expect(misread('success', prompts)).toEqual([]);
});

it('is not misled by false friends, new tasks, questions or quotations', () => {
  const prompts = lines(`
    no problem
    No, that's fine
    no worries, go on
    No need for tests here
    Nothing else for now
    ok
    yes, go ahead
    Add an undo button to the editor
    Undo is broken in the editor, can you look?
    Revert commit 4f2a9c1 from yesterday
    revert the dependency bump Sam made
    Roll back the staging database migration
    Restore the backup from the bucket
    That's wrong in the README, fix it
    The date format is wrong on the profile page
    The login page crashes on Safari
    Now fix the failing login test
    What happens if it fails three times?
    Does that work on Windows?
    Is it still needed?
    If it doesn't work, we can revert it later
    Make sure the old client still works
    We still need a changelog entry
    Show "That didn't work, try again" when the upload fails
    A customer wrote: it doesn't work on their phone
    Write a thank-you page
    thanks in advance for adding docs
    Good morning! Let's do the search page
    Perfect forward secrecy needs enabling in nginx
    Great Britain is missing from the country list
    Works council approval needs its own form
    Actually I changed my mind, undo that
    My bad, I said invoices but meant receipts
    Thanks, I'll test it later
    Right, now the sidebar
    Same thing for the receipts
    /review
    /commit this is wrong
    No, gracias
    Wrong window, sorry
    Great, another flaky test in the payments suite
    No hay problema, sigue
    Wenn es nicht funktioniert, nehmen wir S3
  `);
  const pasted = [
    '> it still fails\nReply to this mail politely',
    'Look into this:\nKeyError: user\n  File "auth/views.py", line 3',
  ];
  expect(misread('unknown', [...prompts, ...pasted])).toEqual([]);
});

it('takes praise with a lack for a partial success', () => {
  expect(
    misread('partial', ['Good, but you missed the second call', 'almost, the delay is a bit long']),
  ).toEqual([]);
});

it("reads a yes or a no as the answer to the agent's question", () => {
  expect(
    misread('unknown', ['no', 'No, only uploads', 'yes', 'no thanks'], {
      answer: 'Done. Retry downloads too?',
    }),
  ).toEqual([]);
  const answer = 'I changed the delay. Does that fix it?';
  expect([after('yes', { answer }), after('no', { answer })]).toEqual(['success', 'failure']);
});

it('does not rate a plan by its approval', () => {
  const plan = { steps: [], answer: 'I would wrap the call in a loop.' };
  expect(misread('unknown', ['Looks good, go ahead', 'perfect, do it', 'sounds good'], plan)).toEqual([]);
});

it('needs plainer words hours later', () => {
  const late = (prompt: string) => after(prompt, {}, 5 * 3_600_000);
  expect(['no, the other repo', 'the build is red', TURN.prompt!].map(late)).toEqual([
    'unknown',
    'unknown',
    'unknown',
  ]);
  expect(['the upload still fails', 'that worked'].map(late)).toEqual(['failure', 'success']);
});

it('lets no passing check rate a turn whose work is in doubt', () => {
  const steps = [...TURN.steps!, { kind: 'command', command: 'npm test', exitCode: 0, output: '' } as const];
  const unclear = [
    'The invoice is in the archive folder',
    'The newsletter arrives twice',
    'Рахунок лежить у архіві',
  ];
  expect(misread('unknown', unclear, { steps })).toEqual([]);
  const tasks = ['The login page crashes on Safari', 'Break the backoff on purpose', 'Füge ein Log hinzu'];
  expect(misread('success', tasks, { steps })).toEqual([]);
});

describe('replies in any wording', () => {
  const passing = [
    { kind: 'edit', path: 'src/main' },
    { kind: 'command', command: 'npm test', exitCode: 0, output: '' },
  ] as const;
  const samples = lines(readFileSync('test/fixtures/replies.tsv', 'utf8'))
    .slice(1)
    .map((line) => {
      const [label, prompt, reply = ''] = line.split('\t');
      const turn = { prompt, answer: 'Done.', steps: [passing[0]] };
      return {
        label,
        reply,
        alone: after(reply, turn),
        afterCheck: after(reply, { ...turn, steps: [...passing] }),
      };
    });
  const shareOf = (label: string, given: string, field: 'alone' | 'afterCheck') => {
    const labelled = samples.filter((sample) => sample.label === label);
    return labelled.filter((sample) => sample[field] === given).length / labelled.length;
  };

  it('gives none a wrong rating', () => {
    expect(samples.filter(({ label, alone }) => alone !== 'unknown' && alone !== label)).toEqual([]);
  });

  it('finds most complaints and acceptances', () => {
    expect(shareOf('failure', 'failure', 'alone')).toBeGreaterThan(0.7);
    expect(shareOf('success', 'success', 'alone')).toBeGreaterThan(0.85);
  });

  it('holds back a passing check after a complaint, and seldom after a new task', () => {
    expect(shareOf('failure', 'success', 'afterCheck')).toBeLessThan(0.05);
    expect(shareOf('unknown', 'success', 'afterCheck')).toBeGreaterThan(0.75);
  });
});

it('does not take thanks for trying as an acceptance', () => {
  expect(after('ok thanks', { answer: "I couldn't get the upload to work." })).toBe('failure');
});

it('tells an interruption from a correction of it', () => {
  const cut = { isInterrupted: true };
  expect(['No, wrong file', 'continue', 'thanks'].map((prompt) => after(prompt, cut))).toEqual([
    'failure',
    'aborted',
    'aborted',
  ]);
});

it("lets nothing that is said outweigh the person's rating", () => {
  const rating = { outcome: 'partial', at: 0 } as const;
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.string(), (prompt, answer) => {
      expect(['success', 'partial', 'failure', 'unknown']).toContain(after(prompt, { answer }));
      expect(after(prompt, { answer, rating })).toBe('partial');
    }),
    { seed: 1 },
  );
});
