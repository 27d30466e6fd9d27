import type { CaseResult } from '#libs/shared/contracts';
import { oneLine } from '#libs/shared/kernel';
import { reasonOfCase } from './status.js';
import { reasonOfQuery, type AnnotatedReport } from './wording.js';

interface Test {
  group: string;
  name: string;
  seconds?: number;
  /** What is ungraded is an `error`, since CI systems show a skipped test as fine. */
  problem?: { tag: 'failure' | 'error'; type: string; message: string; details?: string };
}

/** XML 1.0 cannot hold most controls, even as references. */
const escape = (text: string) =>
  text
    .toWellFormed()
    .replace(/[^\P{Cc}\t\n]|[\ufffe\uffff]/gu, '\ufffd')
    .replace(/[&<>"]/g, (mark) => `&${{ '&': 'amp', '<': 'lt', '>': 'gt' }[mark] ?? 'quot'};`);

const attributes = (values: Record<string, string | number>) =>
  Object.entries(values)
    .map(([name, value]) => ` ${name}="${escape(oneLine(String(value)))}"`)
    .join('');

function caseTest(result: CaseResult): Test {
  const { id, name, status, error, trials } = result;
  const unmet = trials
    .filter(({ arm }) => arm === 'with_skill')
    .flatMap((trial) =>
      trial.assertion_results
        .filter(({ passed }) => !passed)
        .map(({ text, evidence }) => `${text}: ${evidence}`),
    );
  const problem = {
    tag: status === 'failed' && !error ? 'failure' : 'error',
    type: error?.code ?? status,
    message: reasonOfCase(result),
    details: [...new Set(unmet)].join('\n'),
  } as const;
  const seconds = trials.reduce((sum, trial) => sum + trial.duration_ms, 0) / 1000;
  return {
    group: 'cases',
    name: name ? `${id}: ${name}` : id,
    seconds,
    ...(status !== 'passed' && { problem }),
  };
}

function testsOf({ cases, triggers, displaces, status, failures, error }: AnnotatedReport): Test[] {
  const tests = cases.map(caseTest);
  for (const query of triggers?.items ?? []) {
    const problem = {
      tag: query.error ? 'error' : 'failure',
      type: query.error?.code ?? 'trigger',
      message: reasonOfQuery(query),
    } as const;
    const group = triggers?.method === 'estimate' ? 'triggers-estimate' : 'triggers';
    tests.push({ group, name: query.query, ...(!query.passed && { problem }) });
  }
  for (const { key, queries } of displaces) {
    const problem = {
      tag: 'failure',
      type: 'displaces',
      message: `It would take queries from ${key}.`,
      details: queries.join('\n'),
    } as const;
    tests.push({ group: 'displacement', name: key, problem });
  }
  // A failure that belongs to no single test must still fail the report.
  if (status !== 'passed' && !tests.some(({ problem }) => problem)) {
    const tag = error || status === 'ungraded' ? 'error' : 'failure';
    tests.push({
      group: 'suite',
      name: 'suite',
      problem: { tag, type: error?.code ?? status, message: failures.join(' ') },
    });
  }
  return tests;
}

function totals(tests: Test[]): string {
  const count = (tag: string) => tests.filter(({ problem }) => problem?.tag === tag).length;
  const time = tests.reduce((sum, { seconds = 0 }) => sum + seconds, 0).toFixed(3);
  return attributes({ tests: tests.length, failures: count('failure'), errors: count('error'), time });
}

function testLine(key: string, { group, name, seconds = 0, problem }: Test): string {
  const start = `    <testcase${attributes({ classname: `${key}.${group}`, name, time: seconds.toFixed(3) })}`;
  if (!problem) return `${start}/>`;
  const { tag, type, message, details = '' } = problem;
  return `${start}><${tag}${attributes({ type, message })}>${escape(details)}</${tag}></testcase>`;
}

/** One test suite for each skill. */
export function toJunit(reports: readonly AnnotatedReport[]): string {
  const suites = reports.map((report) => ({ ...report, tests: testsOf(report) }));
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="skill evals"${totals(suites.flatMap(({ tests }) => tests))}>`,
    ...suites.flatMap(({ key, tests, notes }) => [
      `  <testsuite${attributes({ name: key })}${totals(tests)}>`,
      ...tests.map((test) => testLine(key, test)),
      ...(notes.length > 0 ? [`    <system-out>${escape(notes.join('\n'))}</system-out>`] : []),
      '  </testsuite>',
    ]),
    '</testsuites>\n',
  ].join('\n');
}
