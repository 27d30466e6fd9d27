import type { EvalReceipt, EvalReport } from '#libs/shared/contracts';
import { truncate } from '#libs/shared/kernel';
import { hasCode, messageOf } from '../failure.js';
import type { Library } from './library.js';

const MAX_BYTES = 1 << 20;

export interface Recording {
  recorded: EvalReceipt | null;
  /** Why recording failed, if the caller may record. */
  recordError?: string;
}

/** Shortens prompts and evidence until the report fits in a request. No verdict depends on them. */
function fitted(report: EvalReport): EvalReport {
  for (const length of [2000, 200, 20]) {
    const cases = report.cases.map((each) => ({
      ...each,
      prompt: truncate(each.prompt, length),
      trials: each.trials.map((trial) => ({
        ...trial,
        assertion_results: trial.assertion_results.map((result) => ({
          ...result,
          evidence: truncate(result.evidence, length),
        })),
      })),
    }));
    const fitting = { ...report, cases };
    if (Buffer.byteLength(JSON.stringify(fitting)) <= MAX_BYTES) return fitting;
  }
  throw new Error('Its trials take over 1 MiB. Lower --repeats, or use fewer or shorter assertions.');
}

/** Never throws, since the trials that were paid for must still be shown. */
export async function record({ org }: Library, report: EvalReport, notes: string[]): Promise<Recording> {
  try {
    return { recorded: await org.evals.record(report.key, fitted(report)) };
  } catch (error) {
    if (!hasCode(error, 'forbidden'))
      return { recorded: null, recordError: `The result was not recorded. ${messageOf(error)}` };
    notes.push('The result was not recorded, because this key may not record results for this skill.');
    return { recorded: null };
  }
}
