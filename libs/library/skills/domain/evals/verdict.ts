import { describeSetup, strongestOf, type Result } from './results.js';

/** What results are checked against. */
export interface SuiteFacts {
  digest: string;
  coverage: string;
  cases: number;
  queries: number;
}

/** Null if the version has none, and `error` if it does not parse. */
export type SuiteState = SuiteFacts | { error: string } | null;

export interface Verdict {
  /** Why the results are no pass, and what to do. */
  shortfall?: string | undefined;
  decidedBy?: Result | undefined;
}

export const isReadable = <Suite extends object>(suite: Suite | { error: string } | null): suite is Suite =>
  !!suite && !('error' in suite);

export const isComplete = (
  result: Pick<Result, 'suiteDigest' | 'coverage' | 'agent'>,
  suite: SuiteState,
): boolean =>
  isReadable(suite) &&
  result.suiteDigest === suite.digest &&
  result.coverage === suite.coverage &&
  (result.agent !== null || suite.cases === 0);

function faultOf(result: Result, suite: SuiteFacts): string | undefined {
  const latest = `Its latest result (${describeSetup(result)})`;
  if (result.displaced > 0) return `${latest} found that it takes queries from other skills.`;
  if (result.status === 'failed') return `${latest} failed.`;
  if (result.agent === null && suite.cases > 0) return 'No agent has run its cases.';
  if (result.suiteDigest !== suite.digest) return `${latest} is of another suite than the one in its files.`;
  if (!isComplete(result, suite)) return `${latest} leaves out cases, assertions or queries of its suite.`;
  if (result.status === 'ungraded')
    return `${latest} is ungraded: a case has no assertion, a budget ran out, or no judge model graded those in words.`;
  return undefined;
}

/**
 * Whether these results, all of one digest and oldest first, are a pass. `ownActors` had a hand in the version,
 * under `fourEyes`: their word counts against it, and not for it.
 */
export function verdictOf(
  results: readonly Result[],
  suite: SuiteState,
  command: string,
  ownActors: ReadonlySet<string>,
): Verdict {
  if (!suite) return { shortfall: 'It has no evals. Add evals/evals.json or evals/eval_queries.json.' };
  if (!isReadable(suite)) return { shortfall: `Its evals cannot be read. ${suite.error}` };
  const telling = strongestOf(results.filter(({ status, isOutage }) => status !== 'ungraded' && !isOutage));
  const needsAgent = suite.cases > 0 || telling.some(({ agent }) => agent !== null);
  const run = `"${command}${needsAgent ? ' -- <agent command>' : ''}"`;
  const isOwnPass = (each: Result | undefined) =>
    !!each && ownActors.has(each.actor) && !faultOf(each, suite);
  // A run that reached no verdict, for want of an agent, a judge or a budget, undoes no pass.
  const told = telling.findLast((each) => !isOwnPass(each));
  if (told && !faultOf(told, suite)) return { decidedBy: told };

  const strongest = strongestOf(results);
  const decidedBy = strongest.findLast((each) => !isOwnPass(each));
  const fault = decidedBy ? faultOf(decidedBy, suite) : 'No result is recorded for these files.';
  if (!isOwnPass(strongest.at(-1))) return { decidedBy, shortfall: `${fault} Run ${run}.` };
  return {
    decidedBy,
    shortfall: `Its latest pass is its submitter's own, which policy.fourEyes does not count. Have someone else run ${run}.`,
  };
}
