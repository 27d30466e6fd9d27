import { GRADING_LIMITS, type AssertionResult } from '#libs/shared/contracts';
import { truncate } from '#libs/shared/kernel';
import type { Judge } from './agent/types.js';
import type { Library } from './library.js';

/** The org's judge, which grades a trial's assertions in words. It tells `onModel` which model answered. */
export function judgeOf({ org }: Library, onModel: (model: string) => void): Judge {
  return async ({ prompt, assertions, answer, files }, signal) => {
    let room: number = GRADING_LIMITS.workChars;
    const work = {
      prompt: truncate(prompt, GRADING_LIMITS.taskChars),
      // More than the judge reads, so that the server sees where an output was too long.
      output: answer.slice(0, 2 * GRADING_LIMITS.workChars).toWellFormed(),
      files: files.slice(0, GRADING_LIMITS.files).map(({ path, text }) => {
        if (text === undefined || text.length > room) return { path };
        room -= text.length;
        return { path, content: text };
      }),
    };
    const results: AssertionResult[] = [];
    for (let start = 0; start < assertions.length; start += GRADING_LIMITS.assertions) {
      const batch = assertions.slice(start, start + GRADING_LIMITS.assertions);
      const grading = await org.evals.judge({ ...work, assertions: batch }, { signal });
      if (grading.judge) onModel(grading.judge);
      results.push(...grading.results);
    }
    return results;
  };
}
