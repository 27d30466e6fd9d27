import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { EVAL_ARMS, type AssertionResult, type EvalArm, type EvalCase } from '#libs/shared/contracts';
import { discard, writeSkill } from '../../disk.js';
import { messageOf } from '../../failure.js';
import { mapConcurrently } from '../../pool.js';
import { check } from './assertions.js';
import { timerMs } from './budget.js';
import { trialEnvironment } from './environment.js';
import type { Harness } from './harness.js';
import { inputsOf } from './inputs.js';
import { Tally } from './tally.js';
import type { TrialFolder } from './trial-folder.js';
import { runTrial, type Attempt } from './trial.js';
import type { CasesPlan, CasesRun, FinishedTrial, MadeFile } from './types.js';

interface Slot {
  id: string;
  evalCase: EvalCase;
  arm: EvalArm;
  repeat: number;
}

type Entry = Pick<FinishedTrial, 'trial' | 'answer'> & { model?: string; isSettled: boolean };

/** Each round has every case in both arms, which take turns to go first, so that drift favours neither. */
const slotsOf = (cases: EvalCase[], repeats: number): Slot[] =>
  Array.from({ length: repeats }, (_, round) =>
    cases.flatMap((evalCase, at) =>
      ((round + at) % 2 ? EVAL_ARMS.toReversed() : EVAL_ARMS).map((arm) => ({
        id: `${at}-${arm}-${round + 1}`,
        evalCase,
        arm,
        repeat: round + 1,
      })),
    ),
  ).flat();

function outcomeOf({ trial: { error, assertion_results: results } }: Entry): string {
  if (error) return error.code;
  return `${results.filter(({ passed }) => passed).length} of ${results.length} assertions passed`;
}

async function judged(
  harness: Harness,
  { judge }: CasesPlan,
  evalCase: EvalCase,
  answer: string,
  files: MadeFile[],
) {
  const { prompt, expectedOutput } = evalCase;
  const assertions = evalCase.assertions.flatMap(({ type, text }) => (type === 'judged' ? text : []));
  const ungraded = (evidence: string) => assertions.map((text) => ({ text, passed: null, evidence }));
  if (!judge || assertions.length === 0)
    return { results: ungraded('There is no judge to grade it.'), isSettled: true };
  try {
    const results = await judge({ prompt, expectedOutput, assertions, answer, files }, harness.signal);
    if (results.length !== assertions.length) throw new Error('It did not grade each assertion once.');
    return { results, isSettled: true };
  } catch (error) {
    harness.signal.throwIfAborted();
    return { results: ungraded(`The judge failed. ${messageOf(error)}`), isSettled: false };
  }
}

/** Runs each case with the skill and with the baseline, several times, and grades every trial. */
export async function runCases(harness: Harness, plan: CasesPlan): Promise<CasesRun> {
  const { skill, baseline, cases } = plan;
  const { host, limits, signal } = harness;
  const inputs = new Map(cases.map((evalCase) => [evalCase, inputsOf(evalCase, skill.files)]));
  const journal = harness.journalOf(skill, ['cases', baseline?.digest, cases, !!plan.judge]);
  const slots = slotsOf(cases, harness.repeats);
  const tally = new Tally<Entry>(harness, skill.key, journal, (entry) => entry.isSettled);
  const outputsOf = ({ id }: Slot) => join(journal.dir, id);

  // For a check that ships with the skill. Only commands are told where this copy is.
  const skillDir = join(journal.dir, 'skill');
  await discard(skillDir);
  if (cases.some(({ assertions }) => assertions.some(({ type }) => type === 'command')))
    writeSkill(skillDir, skill.files);

  async function grade(slot: Slot, attempt: Attempt, folder: TrialFolder) {
    const { error, answer } = attempt;
    const { assertions } = slot.evalCase;
    const files = await folder.collect(outputsOf(slot));
    if (error) {
      const evidence = `The trial ended with ${error.code}.`;
      return { results: assertions.map(({ text }) => ({ text, passed: false, evidence })), isSettled: false };
    }
    // The judge knows the files by their paths in the folder.
    const shown = answer.replaceAll(folder.dir, '.');
    const { results: worded, isSettled } = await judged(harness, plan, slot.evalCase, shown, files);
    const env = { ...trialEnvironment(host.env), PWD: folder.dir, SKILLHIVE_SKILL_DIR: skillDir };
    const scene = { answer, dir: folder.dir, env, signal, timeoutMs: timerMs(limits.trialSeconds) };
    const results: AssertionResult[] = [];
    const verdicts = worded.values();
    for (const assertion of assertions) {
      const verdict = assertion.type === 'judged' ? verdicts.next().value : await check(assertion, scene);
      results.push({
        text: assertion.text,
        passed: verdict?.passed ?? null,
        evidence: verdict?.evidence ?? '',
      });
    }
    return { results, isSettled };
  }

  function run(slot: Slot): Promise<Entry> {
    const { evalCase, arm } = slot;
    const installed = arm === 'with_skill' ? skill : baseline;
    const trialPlan = {
      subject: skill,
      skills: installed ? [installed] : [],
      inputs: inputs.get(evalCase) ?? [],
      prompt: evalCase.prompt,
    };
    return runTrial(harness, trialPlan, async (attempt, folder) => {
      const { error, answer, model, loads, durationMs, tokens } = attempt;
      const { results, isSettled } = await grade(slot, attempt, folder);
      const loaded = loads && !!installed && loads.includes(skill.key);
      const trial = {
        arm,
        error,
        loaded,
        assertion_results: results,
        duration_ms: durationMs,
        total_tokens: tokens,
      };
      return { trial, answer, model, isSettled };
    });
  }

  tally.expect(slots.map(({ id }) => id));
  const finished = await mapConcurrently(slots, harness.concurrency, async (slot) => {
    const label = (entry: Entry) =>
      `case ${slot.evalCase.id}, ${slot.arm} ${slot.repeat}: ${outcomeOf(entry)}`;
    return { slot, ...(await tally.once(slot.id, () => run(slot), label)) };
  });
  return {
    cases: cases.map((evalCase) => ({
      evalCase,
      trials: EVAL_ARMS.flatMap((arm) =>
        finished.filter(({ slot }) => slot.evalCase === evalCase && slot.arm === arm),
      ).map(({ slot, trial, answer }) => ({
        trial,
        repeat: slot.repeat,
        answer,
        outputs: existsSync(outputsOf(slot)) ? outputsOf(slot) : undefined,
      })),
    })),
    model: finished.find(({ model }) => model)?.model ?? null,
  };
}
