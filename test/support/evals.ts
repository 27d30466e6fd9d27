import { readSuite } from '#libs/formats/evals';
import { createBundle } from '#libs/formats/skill-format';
import { skill } from './skills.js';

const CHECKS = ['sorted', 'dated'];

/** The body of `PUT /skills/:key` for a skill with one case and one trigger query. */
export function testedSkill(body = 'Sort by date.', checks = CHECKS) {
  const assertions = checks.map((value) => ({ type: 'output_contains', value }));
  const evals = [{ id: 1, prompt: 'Tidy the logs.', assertions }];
  const queries = [{ query: 'Sort my log files', should_trigger: true }];
  return skill(
    body,
    undefined,
    { path: 'evals/evals.json', content: JSON.stringify({ skill_name: 'tidy', evals }) },
    { path: 'evals/eval_queries.json', content: JSON.stringify(queries) },
  );
}

/** What a run of an upload's whole suite reports. The baseline never passes. */
export function reportOf(
  upload,
  { passes = true, evidence = 'As asked.', ...overrides }: Record<string, unknown> = {},
) {
  const files = upload.files.map(({ path, content }) => ({
    path,
    bytes: Buffer.from(content),
    executable: false,
  }));
  const suite = readSuite(files);
  const trial = (arm: string, assertions, passed: boolean) => ({
    arm,
    assertion_results: assertions.map(({ text }) => ({ text, passed, evidence })),
    duration_ms: 1000,
  });
  return {
    digest: createBundle(files, { maxFiles: 10, maxBytes: 1 << 20 }).digest,
    suiteDigest: suite.digest,
    agent: 'claude-code',
    model: 'model-1',
    triggers: {
      method: 'agent',
      items: suite.queries.map(({ query, shouldTrigger }) => ({
        query,
        should_trigger: shouldTrigger,
        trigger_rate: Number(shouldTrigger),
        passed: true,
        takenBy: [],
      })),
    },
    displaces: [],
    cases: suite.cases.map(({ id, prompt, assertions }) => ({
      id,
      prompt,
      trials: [trial('with_skill', assertions, passes), trial('without_skill', assertions, false)],
    })),
    ...overrides,
  };
}
