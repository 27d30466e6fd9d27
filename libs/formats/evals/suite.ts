import type { EvalAssertion, EvalSuite, TriggerQuery } from '#libs/shared/contracts';
import { orRefusal, quote, Refusal, sha256 } from '#libs/shared/kernel';
import { readCases } from './cases.js';
import { isFields, parseDocument, Place } from './document.js';
import { CASE_FILES, InputFinder, OTHER_QUERY_FILES, QUERY_FILES, scriptsOf } from './inputs.js';
import { SUITE_LIMITS } from './limits.js';
import { readQueries } from './queries.js';

export interface SuiteFile {
  path: string;
  bytes: Uint8Array;
}

/** What an assertion demands. A code assertion's words only label it. */
export const demandOf = (assertion: EvalAssertion): string =>
  JSON.stringify(assertion.type === 'judged' ? assertion : { ...assertion, text: undefined });

export const isEmptySuite = ({ cases, queries }: Pick<EvalSuite, 'cases' | 'queries'>): boolean =>
  cases.length + queries.length === 0;

function readQueryFiles(files: SuiteFile[], warnings: string[]): TriggerQuery[] {
  const labels = new Map<string, boolean>();
  return files.flatMap(({ path, bytes }) => {
    const place = new Place(path, warnings);
    const document = parseDocument(bytes, place);
    const queries = readQueries(document, place);
    const isEmptyList = (value: unknown) => Array.isArray(value) && value.length === 0;
    if (
      queries.length === 0 &&
      !(isFields(document) ? Object.values(document) : [document]).some(isEmptyList)
    )
      place.refuse('It has no list of queries. Write [{"query": "…", "should_trigger": true}].');
    place.limit(queries.length, SUITE_LIMITS.queries, 'queries');
    // A copy of the file in the other place adds nothing.
    const fresh = queries.filter(({ query, shouldTrigger }) => labels.get(query) !== shouldTrigger);
    for (const { query, shouldTrigger } of fresh) {
      if (labels.get(query) === !shouldTrigger)
        place.warn(`${quote(query)} has both labels, so it cannot pass. Keep one.`);
      labels.set(query, shouldTrigger);
    }
    return fresh;
  });
}

/**
 * The suite among a skill's files. A skill without one gives an empty suite.
 * A file that cannot be read as one is refused as `invalid_suite`, with the place and the fix.
 */
export function readSuite(files: readonly SuiteFile[]): Required<EvalSuite> {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const present = (paths: string[]) => paths.flatMap((path) => byPath.get(path) ?? []);
  const warnings: string[] = [];

  const [caseFile] = present(CASE_FILES);
  const place = new Place(caseFile?.path ?? 'The suite', warnings);
  const {
    cases,
    queries: beside,
    labelled,
  } = caseFile
    ? readCases(parseDocument(caseFile.bytes, place), place, new InputFinder([...byPath.keys()]))
    : { cases: [], queries: [], labelled: [] };

  const standard = present(QUERY_FILES);
  const filed = readQueryFiles(standard.length > 0 ? standard : present(OTHER_QUERY_FILES), warnings);
  const known = new Set(filed.map(({ query }) => query));
  const queries = [
    ...(filed.length > 0 ? filed : labelled),
    ...beside.filter(({ query }) => !known.has(query)),
  ];
  place.limit(queries.length, SUITE_LIMITS.queries, 'queries');

  const hashesOf = (paths: string[]) =>
    Object.fromEntries(present(paths).map(({ path, bytes }) => [path, sha256(bytes)]));
  const inputs = hashesOf([...new Set(cases.flatMap((each) => each.files))]);
  const commands = cases.flatMap(({ assertions }) =>
    assertions.flatMap((each) => (each.type === 'command' ? each.command : [])),
  );
  const scripts = hashesOf(scriptsOf(commands, [...byPath.keys()]));
  const digest = sha256(
    JSON.stringify([
      cases.map(({ id, prompt, expectedOutput, files: paths, assertions, fault }) => [
        [id, prompt, expectedOutput, !!fault],
        paths.map((path) => [path, inputs[path]]),
        assertions.map(demandOf),
      ]),
      queries.map(({ query, shouldTrigger }) => [query, shouldTrigger]),
      scripts,
    ]),
  );
  return { digest, cases, queries, inputs, scripts, warnings };
}

/** A skill's queries, from those of its files that are in `QUERY_SOURCES`. A broken file hides no other's. */
export function readQueriesOf(files: readonly SuiteFile[]): TriggerQuery[] {
  const suite = orRefusal(() => readSuite(files));
  if (!(suite instanceof Refusal)) return suite.queries;
  const rest = files.filter(({ path }) => path !== suite.details.path);
  return rest.length < files.length ? readQueriesOf(rest) : [];
}

/** All that a skill's evals ask: the prompts of cases and the queries of either label, from each readable file. */
export function readPromptsOf(files: readonly SuiteFile[]): string[] {
  return files.flatMap((file) => {
    const suite = orRefusal(() => readSuite([file]));
    if (suite instanceof Refusal) return [];
    return [...suite.cases.map(({ prompt }) => prompt), ...suite.queries.map(({ query }) => query)];
  });
}
