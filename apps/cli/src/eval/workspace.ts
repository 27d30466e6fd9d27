import { cp, mkdir, readdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { passRateOf } from '#libs/formats/evals';
import { slugOf } from '#libs/formats/skill-format';
import type { EvalReport } from '#libs/shared/contracts';
import { Failure, messageOf } from '../failure.js';
import type { CasesRun, FinishedTrial } from './agent/types.js';

export async function writeReport(path: string, text: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, text);
}

/** Finds a bad path before any trial is paid for. An earlier run's report is emptied, so that it cannot pass for this one's. */
export async function assertWritable(paths: {
  junit?: string;
  markdown?: string;
  output?: string;
}): Promise<void> {
  for (const option of ['junit', 'markdown', 'output'] as const) {
    const path = paths[option];
    if (!path) continue;
    await (option === 'output' ? mkdir(path, { recursive: true }) : writeReport(path, '')).catch(
      (error: unknown) => {
        throw new Failure(
          'unwritable',
          `--${option} cannot be written (${messageOf(error)}). Name another place.`,
        );
      },
    );
  }
}

const writeJson = (path: string, value: unknown) => writeReport(path, `${JSON.stringify(value, null, 2)}\n`);

async function writeTrial(folder: string, { trial, answer, outputs }: FinishedTrial): Promise<void> {
  const { assertion_results, error, total_tokens = null, duration_ms } = trial;
  const count = (wanted: boolean | null) =>
    assertion_results.filter(({ passed }) => passed === wanted).length;
  const summary = {
    passed: count(true),
    failed: count(false),
    ungraded: count(null),
    total: assertion_results.length,
    pass_rate: passRateOf(trial) ?? null,
  };
  await writeJson(join(folder, 'grading.json'), { assertion_results, summary, error });
  await writeJson(join(folder, 'timing.json'), { total_tokens, duration_ms });
  await writeReport(join(folder, 'answer.md'), answer);
  if (outputs) await cp(outputs, join(folder, 'outputs'), { recursive: true, verbatimSymlinks: true });
}

/** Adds an iteration to the skill's workspace, as the Agent Skills format lays it out, and gives its folder. */
export async function writeWorkspace(
  output: string,
  report: EvalReport,
  runs: CasesRun['cases'],
): Promise<string> {
  const workspace = join(output, `${report.key}-workspace`);
  await mkdir(workspace, { recursive: true });
  const taken = (await readdir(workspace)).map((name) => Number(/^iteration-(\d+)$/.exec(name)?.[1] ?? 0));
  const iteration = join(workspace, `iteration-${Math.max(0, ...taken) + 1}`);
  const names = new Set<string>();
  for (const [index, { evalCase, trials }] of runs.entries()) {
    let name = `eval-${slugOf(evalCase.name ?? evalCase.id).slice(0, 60) || index + 1}`;
    while (names.has(name)) name += `-${index + 1}`;
    names.add(name);
    const isRepeated = trials.some(({ repeat }) => repeat > 1);
    for (const each of trials) {
      const arm = each.trial.arm === 'without_skill' && report.baseline ? 'old_skill' : each.trial.arm;
      await writeTrial(join(iteration, name, arm, isRepeated ? `run-${each.repeat}` : ''), each);
    }
  }
  const { key, digest, agent, model, run_summary } = report;
  await writeJson(join(iteration, 'benchmark.json'), { skill_name: key, digest, agent, model, run_summary });
  return iteration;
}
