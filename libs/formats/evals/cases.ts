import type { EvalAssertion, EvalCase, TriggerQuery } from '#libs/shared/contracts';
import { readAssertions } from './assertions.js';
import { isFields, isGiven, isText, listOf, textIn, type Fields, type Place } from './document.js';
import type { InputFinder } from './inputs.js';
import { SUITE_LIMITS } from './limits.js';
import { labelOf, readQueries, toQuery } from './queries.js';

const LISTS = [
  'evals',
  'cases',
  'test_cases',
  'testCases',
  'tests',
  'scenarios',
  'evaluations',
  'eval_cases',
];
const PROMPT = ['prompt', 'query', 'input', 'task', 'user_prompt', 'user_message', 'question', 'request'];
const EXPECTED = [
  'expected_output',
  'expectedOutput',
  'expected',
  'expected_result',
  'expected_outcome',
  'expected_behavior',
];
const ASSERTIONS = [
  'assertions',
  'expectations',
  'assert',
  'checks',
  'criteria',
  'success_criteria',
  'expected_behaviors',
  'evaluation_criteria',
  'rubric',
  'scorers',
  'graders',
];
/** Lists whose name is part of what they assert: `must_not`, `should_contain`, `forbidden_patterns`. */
const NAMED_ASSERTIONS = /^(must|should|forbidden|anti)(_|$)/;
const QUERY_LISTS = /trigger|queries$/i;

export interface CaseFile {
  cases: EvalCase[];
  /** Entries that only say whether the skill should load, and lists of queries beside the cases. */
  queries: TriggerQuery[];
  /** The prompts of cases that say so too. */
  labelled: TriggerQuery[];
}

function promptOf(fields: Fields, place: Place): { prompt: string; fault?: string } {
  const nested = isFields(fields.input) ? textIn(fields.input, PROMPT) : undefined;
  const lines =
    Array.isArray(fields.prompt) && fields.prompt.every((line) => typeof line === 'string')
      ? fields.prompt.join('\n')
      : '';
  const prompt = textIn(fields, PROMPT) ?? nested ?? lines;
  if (isText(prompt)) return { prompt };
  const turns = listOf(fields.turns ?? fields.messages ?? fields.conversation)
    .map((turn) => (isFields(turn) ? textIn(turn, ['content', 'user', ...PROMPT]) : turn))
    .filter(isText);
  const [first = place.refuse('It has no "prompt". Write the request that a user would type.')] = turns;
  if (turns.length === 1) return { prompt: first };
  const fault = 'It is a conversation, and a case runs one turn. Write it as one "prompt".';
  place.warn(fault);
  return { prompt: first, fault };
}

function assertionsOf(fields: Fields, place: Place): EvalAssertion[] {
  place.limit(Object.keys(fields).length, SUITE_LIMITS.fields, 'fields');
  return Object.entries(fields).flatMap(([name, value]) => {
    if (ASSERTIONS.includes(name) || (EXPECTED.includes(name) && typeof value === 'object'))
      return readAssertions(value, place.at(name));
    const isNamed = NAMED_ASSERTIONS.test(name) && Array.isArray(value);
    return isNamed ? readAssertions({ [name]: value }, place) : [];
  });
}

function readCase(fields: Fields, id: string, place: Place, inputs: InputFinder): EvalCase {
  const request = promptOf(fields, place);
  place.limit(request.prompt.length, SUITE_LIMITS.promptCharacters, 'characters in its prompt');
  const expectedOutput = textIn(fields, EXPECTED);
  const written = assertionsOf(fields, place);
  const assertions =
    written.length > 0 ? written : readAssertions(expectedOutput, place.at('expected_output'));
  place.limit(assertions.length, SUITE_LIMITS.assertions, 'assertions');
  const name = textIn(fields, ['name', 'eval_name', 'title'])?.slice(0, 200);
  return {
    id,
    ...(name && { name }),
    ...request,
    ...(expectedOutput && { expectedOutput }),
    ...inputs.read(fields.files ?? fields.input_files, place.at('files')),
    assertions,
  };
}

function entriesOf(document: unknown, place: Place): [unknown, Place][] {
  if (Array.isArray(document)) return document.map((entry, index) => [entry, place.at(index)]);
  if (!isFields(document)) return [];
  if (textIn(document, ['prompt'])) return [[document, place]];
  return Object.entries(document).flatMap(([name, value]): [unknown, Place][] => {
    if (LISTS.includes(name) && isFields(value)) {
      return Object.entries(value).flatMap(([id, entry]): [unknown, Place][] =>
        Array.isArray(entry)
          ? entriesOf(entry, place.at(name).at(id))
          : [[isFields(entry) ? { id, ...entry } : entry, place.at(name).at(id)]],
      );
    }
    if (!Array.isArray(value) || QUERY_LISTS.test(name)) return [];
    const holdsCases =
      LISTS.includes(name) || value.some((entry) => isFields(entry) && textIn(entry, PROMPT));
    return holdsCases ? entriesOf(value, place.at(name)) : [];
  });
}

export function readCases(document: unknown, place: Place, inputs: InputFinder): CaseFile {
  const entries = entriesOf(document, place);
  const beside = isFields(document)
    ? Object.entries(document).filter(([name]) => QUERY_LISTS.test(name))
    : [];
  const file: CaseFile = { cases: [], queries: readQueries(Object.fromEntries(beside), place), labelled: [] };
  const hasList =
    Array.isArray(document) || (isFields(document) && LISTS.some((name) => Array.isArray(document[name])));
  if (entries.length + file.queries.length === 0 && !hasList)
    place.refuse('It has no list of cases. Write {"evals": [{"prompt": "…", "assertions": ["…"]}]}.');
  place.limit(entries.length, SUITE_LIMITS.cases, 'cases');

  const ids = new Set<string>();
  let assertions = 0;
  entries.forEach(([entry, at], index) => {
    const fields = isFields(entry) ? entry : { prompt: entry };
    const given = [fields.id, fields.eval_id].find((id) => isGiven(id) && typeof id !== 'object');
    const wanted = String((given as string | number | undefined) ?? index + 1).slice(0, 100);
    let id = wanted;
    for (let copy = 2; ids.has(id); copy++) id = `${wanted}-${copy}`;
    const read = readCase(fields, id, at, inputs);
    assertions += read.assertions.length;
    at.limit(assertions, SUITE_LIMITS.allAssertions, 'assertions in the suite so far');
    const label = labelOf(fields);
    if (label !== undefined && read.assertions.length === 0) {
      file.queries.push(toQuery(read.prompt, label, at));
      return;
    }
    if (label !== undefined && read.prompt.length <= SUITE_LIMITS.queryCharacters)
      file.labelled.push(toQuery(read.prompt, label, at));
    if (id !== wanted) at.warn(`An earlier case has its id, so it is reported as ${JSON.stringify(id)}.`);
    if (read.assertions.length === 0)
      at.warn('It has nothing to grade. Add "assertions" or an "expected_output".');
    ids.add(id);
    file.cases.push(read);
  });
  return file;
}
