import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { textFile } from '#libs/formats/skill-format';
import {
  runCases,
  runTriggers,
  withHarness,
  type Harness,
  type JudgeRequest,
  type TriggersPlan,
} from './index.js';

const skillOf = (key: string, words: string) => ({
  key,
  digest: words,
  files: [textFile('SKILL.md', words)],
});

/** Loads the first skill that has the prompt as a line, as Claude Code would report it, and then works on for ever. */
const CHOOSER = `
  read prompt; echo "$prompt" >> "$LOG"
  test "$prompt" = crash && exit 1
  echo '{"type":"system","subtype":"init","tools":["Skill"]}'
  key=$(grep -lx "$prompt" .claude/skills/*/SKILL.md | head -1 | cut -d/ -f3)
  test -z "$key" && exit
  echo '{"type":"assistant","message":{"content":[{"type":"tool_use","id":"1","name":"Skill","input":{"skill":"'$key'"}}]}}'
  echo '{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"1"}]}}'
  sleep 600`;

let dataDir: string;
let warnings: string[];
beforeEach(() => {
  dataDir = mkdtempSync(join(tmpdir(), 'skillhive-harness-'));
  warnings = [];
});
afterEach(() => rmSync(dataDir, { recursive: true }));

function withAgent<Result>(script: string, work: (harness: Harness) => Promise<Result>) {
  const env = { PATH: process.env.PATH, HOME: dataDir, LOG: join(dataDir, 'log') };
  const terminal = { note: () => undefined, warn: (text: string) => void warnings.push(text) };
  return withHarness({ env, dataDir, terminal }, { command: ['sh', '-c', script], repeats: 2 }, work);
}

const triggersOf = (script: string, plan: Partial<TriggersPlan>) =>
  withAgent(script, (harness) =>
    runTriggers(harness, {
      skill: skillOf('m', 'own\nstolen\nunclaimed\nlost-before'),
      served: null,
      queries: [],
      library: [],
      rivals: [],
      ...plan,
    }),
  );

const prompts = () => readFileSync(join(dataDir, 'log'), 'utf8').trim().split('\n');

it('counts loads, stops at each, and names who took a query', async () => {
  const queries = [
    { query: 'own', shouldTrigger: true },
    { query: 'theirs', shouldTrigger: true },
    { query: 'other', shouldTrigger: false },
    { query: 'crash', shouldTrigger: false },
  ];
  const run = await triggersOf(CHOOSER.replace('sleep 600', 'test $key = z || sleep 600'), {
    queries,
    library: [skillOf('z', 'theirs')],
  });
  expect(run?.triggers?.items).toMatchObject([
    { trigger_rate: 1, passed: true },
    { trigger_rate: 0, passed: false, takenBy: ['z'] },
    { trigger_rate: 0, passed: true },
    { passed: false, error: { code: 'crashed' } },
  ]);
});

it('finds the queries that a rival loses only to this version', async () => {
  const run = await triggersOf(CHOOSER.replace('sleep 600', ''), {
    served: skillOf('m', 'lost-before'),
    library: [skillOf('z', 'kept\nstolen\nlost-before')],
    rivals: [{ key: 'z', queries: ['kept', 'stolen', 'unclaimed', 'lost-before', 'crash'] }],
  });
  expect(run?.displaces).toEqual([{ key: 'z', queries: ['stolen'] }]);
  expect(run?.failures).toEqual([expect.stringContaining('"crash" of z ended with crashed')]);
});

it('costs no more in a library of thousands', async () => {
  const library = Array.from({ length: 3000 }, (_, at) => skillOf(`s${at}`, `q${at}`));
  const rivals = library.map(({ key, digest }) => ({ key, queries: [digest] }));
  await triggersOf(`ls .claude/skills | wc -l >> "$LOG"; echo '{"skills":[]}' > "$SKILLHIVE_RUN_REPORT"`, {
    library,
    rivals,
  });
  expect(prompts().map(Number)).toEqual(Array(40).fill(31));
});

it('gives no verdict for a command that does not show its loads', async () => {
  const queries = [true, false].map((shouldTrigger) => ({ query: String(shouldTrigger), shouldTrigger }));
  expect(await triggersOf('echo Done.', { queries })).toBeNull();
  expect(warnings).toEqual([expect.stringContaining('does not show which skills it loads')]);
});

it('shows the judge the answer and the new files, alike in both arms, and survives its failure', async () => {
  const skill = skillOf('m', 'Sort.');
  skill.files.push(textFile('evals/files/in.txt', 'in'));
  const evalCase = {
    id: '1',
    prompt: 'Go',
    files: ['evals/files/in.txt'],
    assertions: [{ type: 'judged' as const, text: 'Sorted' }],
  };
  const asked: JudgeRequest[] = [];
  const judge = (request: JudgeRequest) =>
    asked.push(request) === 1
      ? Promise.reject(new Error('Down.'))
      : Promise.resolve([{ text: 'Sorted', passed: true, evidence: 'made' }]);
  const { cases } = await withAgent('echo made > out.txt; echo "See $PWD/out.txt"', (harness) =>
    runCases(harness, { skill, baseline: null, cases: [evalCase], judge }),
  );
  const files = [{ path: 'out.txt', size: 5, text: 'made\n' }];
  expect(asked).toEqual(
    Array(4).fill({ prompt: 'Go', assertions: ['Sorted'], answer: 'See ./out.txt\n', files }),
  );
  const grades = cases[0]?.trials.map(({ trial }) => trial.assertion_results[0]?.passed);
  expect(grades?.sort()).toEqual([null, true, true, true]);
});
