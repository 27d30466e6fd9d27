import { EVAL_ARMS, type EvalReport, type EvalSuite, type TriggerQuery } from '#libs/shared/contracts';
import { sha256 } from '#libs/shared/kernel';

const inAnyOrder = (items: readonly unknown[]) => items.map((item) => JSON.stringify(item)).sort();

/** `checks`: for each arm of a case, the different lists of assertions that its trials have. */
function digestOf(cases: { id: string; checks: string[][] }[], queries: readonly TriggerQuery[]): string {
  const asked = queries.map(({ query, shouldTrigger }) => [query, shouldTrigger]);
  return sha256(JSON.stringify([inAnyOrder(cases), inAnyOrder(asked)]));
}

const listOf = (assertions: readonly { text: string }[]) =>
  JSON.stringify(assertions.map(({ text }) => text).sort());

export const coverageOfSuite = ({ cases, queries }: EvalSuite): string =>
  digestOf(
    cases.map(({ id, assertions }) => ({ id, checks: EVAL_ARMS.map(() => [listOf(assertions)]) })),
    queries,
  );

/** The same as its suite's if it has each query, and each case in both arms with each assertion in every trial. */
export const coverageOfReport = ({ cases, triggers }: Pick<EvalReport, 'cases' | 'triggers'>): string =>
  digestOf(
    cases.map(({ id, trials }) => ({
      id,
      checks: EVAL_ARMS.map((arm) => [
        ...new Set(
          trials.filter((trial) => trial.arm === arm).map((trial) => listOf(trial.assertion_results)),
        ),
      ]),
    })),
    (triggers?.items ?? []).map(({ query, should_trigger }) => ({ query, shouldTrigger: should_trigger })),
  );
