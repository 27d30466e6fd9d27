import type { EvalCase, EvalSuite, SuiteWeakening } from '#libs/shared/contracts';
import { quote } from '#libs/shared/kernel';
import { demandOf, isEmptySuite } from './suite.js';

/** Pairs cases by prompt before id, so that renumbering or reordering them weakens nothing. */
function pairCases(before: EvalCase[], after: EvalCase[]): Map<EvalCase, EvalCase> {
  const pairs = new Map<EvalCase, EvalCase>();
  const free = new Set(after);
  const identities = [
    ({ prompt, files, assertions }: EvalCase) => JSON.stringify([prompt, files, assertions.map(demandOf)]),
    ({ prompt }: EvalCase) => prompt,
    ({ id }: EvalCase) => id,
  ];
  for (const identityOf of identities) {
    const candidates = new Map<string, EvalCase[]>();
    for (const each of free)
      candidates.set(identityOf(each), [...(candidates.get(identityOf(each)) ?? []), each]);
    for (const earlier of before.filter((each) => !pairs.has(each))) {
      const later = candidates.get(identityOf(earlier))?.shift();
      if (!later) continue;
      pairs.set(earlier, later);
      free.delete(later);
    }
  }
  return pairs;
}

function* ofAssertions(earlier: EvalCase, later: EvalCase, label: string): Generator<SuiteWeakening> {
  const kept = new Set(later.assertions.map(demandOf));
  const known = new Set(earlier.assertions.map(demandOf));
  const added = later.assertions.filter((each) => !known.has(demandOf(each)));
  for (const old of earlier.assertions.filter((each) => !kept.has(demandOf(each)))) {
    const isImplied =
      old.type === 'output_contains' &&
      later.assertions.some((each) => each.type === 'output_contains' && each.value.includes(old.value));
    if (isImplied) continue;
    // Code cannot tell whether other words or another pattern ask for less, so a person is shown any change.
    const successor =
      added.find(({ text }) => text === old.text) ?? added.find(({ type }) => type === old.type);
    if (!successor) {
      yield { kind: 'assertion_removed', message: `${label} no longer asserts ${quote(old.text)}.` };
      continue;
    }
    added.splice(added.indexOf(successor), 1);
    const change =
      successor.text === old.text ? 'is checked in another way' : `became ${quote(successor.text)}`;
    yield { kind: 'assertion_changed', message: `${label}: the assertion ${quote(old.text)} ${change}.` };
  }
}

function* ofCases(before: EvalSuite, after: EvalSuite): Generator<SuiteWeakening> {
  const pairs = pairCases(before.cases, after.cases);
  const inputsOf = ({ files }: EvalCase, { inputs }: EvalSuite) =>
    JSON.stringify(files.toSorted().map((path) => [path, inputs?.[path]]));
  for (const earlier of before.cases) {
    const label = `Case ${quote(earlier.name ?? earlier.id)}`;
    const later = pairs.get(earlier);
    if (!later) {
      yield { kind: 'case_removed', message: `${label} was removed: ${quote(earlier.prompt)}.` };
      continue;
    }
    if (later.prompt !== earlier.prompt)
      yield { kind: 'prompt_changed', message: `${label} has another prompt: ${quote(later.prompt)}.` };
    if (inputsOf(earlier, before) !== inputsOf(later, after))
      yield { kind: 'input_changed', message: `${label} has other input files.` };
    yield* ofAssertions(earlier, later, label);
  }
}

function* ofQueries(before: EvalSuite, after: EvalSuite): Generator<SuiteWeakening> {
  const kept = new Set(after.queries.map(({ query, shouldTrigger }) => `${shouldTrigger} ${query}`));
  for (const { query, shouldTrigger } of before.queries) {
    if (kept.has(`${shouldTrigger} ${query}`)) continue;
    const now = shouldTrigger ? 'no longer has to load the skill' : 'may now load the skill';
    yield kept.has(`${!shouldTrigger} ${query}`)
      ? { kind: 'label_flipped', message: `The query ${quote(query)} has the opposite label, and ${now}.` }
      : { kind: 'query_removed', message: `The query ${quote(query)} was removed.` };
  }
}

function ofScripts(before: EvalSuite, after: EvalSuite): SuiteWeakening[] {
  return Object.entries(before.scripts ?? {})
    .filter(([path, hash]) => after.scripts?.[path] !== hash && !before.inputs?.[path])
    .map(([path]) => ({
      kind: 'script_changed',
      message: `${quote(path)}, which a command assertion may use, has changed or is gone.`,
    }));
}

/** Each way in which `after` may ask less than `before`. Additions are never among them. */
export function weakeningOf(before: EvalSuite, after: EvalSuite): SuiteWeakening[] {
  if (isEmptySuite(before)) return [];
  const removal = isEmptySuite(after)
    ? [{ kind: 'suite_removed', message: 'The whole suite was removed.' }]
    : [];
  return [...removal, ...ofCases(before, after), ...ofScripts(before, after), ...ofQueries(before, after)];
}
