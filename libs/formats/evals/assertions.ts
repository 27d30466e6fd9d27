import { CODE_ASSERTIONS, type EvalAssertion } from '#libs/shared/contracts';
import { quote } from '#libs/shared/kernel';
import { isFields, isGiven, isText, listOf, textIn, type Fields, type Place } from './document.js';
import { SUITE_LIMITS } from './limits.js';

type CodeType = (typeof CODE_ASSERTIONS)[number];

const ANY_OPERAND = ['value', 'values', 'expected', 'target'];
/** The first name is the one that the docs use. */
const OPERANDS: Record<CodeType, string[]> = {
  output_contains: ['value', 'contains', 'substring', 'string', 'needle', ...ANY_OPERAND, 'pattern', 'text'],
  output_matches: ['pattern', 'regex', 'regexp', 'matches', 'match', 'patterns', ...ANY_OPERAND],
  file_exists: ['path', 'file', 'filename', 'file_path', 'paths', 'files', ...ANY_OPERAND],
  command: ['command', 'run', 'cmd', 'script', 'argv', 'value'],
};
const WORDS = ['text', 'description', 'assertion', 'expectation', 'criterion', 'criteria', 'check', 'name'];
/** Fields that say nothing of what is asserted. */
const LABELS = [
  'id',
  'name',
  'type',
  'kind',
  'weight',
  'category',
  'severity',
  'critical',
  'required',
  'passed',
  'evidence',
];
const NEGATIONS = ['not', 'negate', 'negated', 'invert', 'absent'];
/** Conditions that code does not check. To ignore one would pass what its author meant to fail. */
const CONDITIONS: Record<CodeType, string[]> = {
  output_contains: ['file', 'path', 'any_of', 'min_count'],
  output_matches: ['file', 'path', 'min_count'],
  file_exists: ['contains', 'content', 'matches'],
  command: ['contains', 'stdout', 'stdout_contains', 'output_contains', 'expected_output'],
};

/** The judge gets the author's words, and every other field that could bear on them. */
function judged(fields: Fields): EvalAssertion {
  const words = textIn(fields, WORDS);
  const rest = Object.entries(fields).filter(([name, value]) => value !== words && !LABELS.includes(name));
  if (words && rest.length === 0) return { type: 'judged', text: words };
  const details = JSON.stringify({ type: fields.type, ...Object.fromEntries(rest) });
  return { type: 'judged', text: words ? `${words} ${details}` : details };
}

const ignoresCase = (fields: Fields) =>
  [fields.ignore_case, fields.ignoreCase, fields.case_insensitive].includes(true) ||
  [fields.case_sensitive, fields.caseSensitive].includes(false);

const PYTHON_SYNTAX: Record<string, string> = { '(?P<': '(?<', '\\A': '(?<![^])', '\\Z': '(?![^])' };

/** Takes JavaScript's syntax, and what authors bring from Python: `(?i)`, `(?P<name>`, `\A` and `\Z`. */
function toPattern(source: string, fields: Fields, place: Place): { pattern: string; flags?: string } {
  const [prefix = '', inline = ''] = /^\(\?([ims]+)\)/.exec(source) ?? [];
  // With no flags, slashes are more likely a path's.
  const [, body = source.slice(prefix.length), trailing = ''] =
    /^\/(.+)\/([gimsu]{1,3})$/s.exec(source) ?? [];
  const pattern = body.replace(/\(\?P<|\\./gs, (token) => PYTHON_SYNTAX[token] ?? token);
  const given = `${inline}${trailing}${textIn(fields, ['flags']) ?? ''}${ignoresCase(fields) ? 'i' : ''}`;
  const flags = [...new Set(given.replace(/[gy]/g, ''))].sort().join('');
  try {
    new RegExp(pattern, flags);
  } catch (error) {
    const cause = (error as Error).message.split(': ').at(-1);
    place.refuse(`${quote(source)} is not a regular expression (${cause}). Write it in JavaScript's syntax.`);
  }
  return { pattern, ...(flags && { flags }) };
}

function toCheck(type: CodeType, operand: string, fields: Fields, place: Place): EvalAssertion {
  const shown = JSON.stringify(operand);
  switch (type) {
    case 'output_contains': {
      const text = `The output contains ${shown}`;
      if (!ignoresCase(fields)) return { type, value: operand, text };
      return {
        type: 'output_matches',
        pattern: operand.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'),
        flags: 'i',
        text,
      };
    }
    case 'output_matches':
      return { type, ...toPattern(operand, fields, place), text: `The output matches /${operand}/` };
    case 'file_exists':
      return { type, path: operand, text: `The file ${shown} exists` };
    case 'command': {
      const code =
        fields.exit_code ?? fields.expected_exit_code ?? fields.expect_exit ?? fields.exitCode ?? 0;
      if (!Number.isInteger(code)) place.refuse('Its exit code must be a whole number.');
      if (code === 0) return { type, command: operand, text: `The command ${shown} succeeds` };
      const command = `(\n${operand}\n)\n[ $? -eq ${Number(code)} ]`;
      return { type, command, text: `The command ${shown} exits with ${Number(code)}` };
    }
  }
}

function operandsOf(type: CodeType, fields: Fields): string[] {
  for (const name of OPERANDS[type]) {
    const values = listOf(fields[name]);
    if (values.length === 0 || !values.every((each) => isText(each) || typeof each === 'number')) continue;
    const texts = values.map(String);
    if (type !== 'command' || !Array.isArray(fields[name])) return texts;
    return [texts.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ')];
  }
  return [];
}

function toChecks(type: CodeType, fields: Fields, place: Place): EvalAssertion[] {
  const operands = operandsOf(type, fields);
  const words = textIn(fields, WORDS);
  const field = `"${OPERANDS[type][0]}"`;
  if (operands.length === 0) {
    if (!words) place.refuse(`The ${type} assertion says nothing to check. Give it a ${field}.`);
    place.warn(`The ${type} assertion has no ${field}, so the judge grades its words.`);
    return [judged(fields)];
  }
  const condition =
    NEGATIONS.find((name) => fields[name] === true) ??
    ['expected', 'exists'].find((name) => fields[name] === false) ??
    CONDITIONS[type].find((name) => isGiven(fields[name]));
  if (condition) {
    place.warn(`Code does not check the "${condition}" of ${type}, so the judge grades this assertion.`);
    return [judged(fields)];
  }
  place.limit(operands.length, SUITE_LIMITS.assertions, 'values');
  return operands.map((operand) => {
    place.limit(operand.length, SUITE_LIMITS.assertionCharacters, 'characters');
    const check = toCheck(type, operand, fields, place);
    if (!words || words === operand) return check;
    return { ...check, text: operands.length > 1 ? `${words} (${operand})` : words };
  });
}

function toAssertions(entry: unknown, place: Place): EvalAssertion[] {
  if (isText(entry)) return [{ type: 'judged', text: entry }];
  if (!isFields(entry) || Object.keys(entry).length === 0)
    return place.refuse('An assertion must be a sentence, or an object with a "type" or a "text".');
  const named = textIn(entry, ['type', 'kind'])?.toLowerCase().replaceAll('-', '_');
  const type = CODE_ASSERTIONS.find((known) => known === named);
  return type ? toChecks(type, entry, place) : [judged(entry)];
}

/** A list of assertions, a single one, or an object that groups them under names. */
export function readAssertions(value: unknown, place: Place): EvalAssertion[] {
  const isGrouped = isFields(value) && !textIn(value, ['type', ...WORDS]);
  // A group's name may turn its members round, as `must_not` does, so each keeps it.
  const entries = isGrouped
    ? Object.entries(value).flatMap(([name, group]) =>
        listOf(group).map((member) => JSON.stringify({ [name]: member })),
      )
    : listOf(value);
  place.limit(entries.length, SUITE_LIMITS.assertions, 'assertions');
  return entries.flatMap((entry, index) => {
    const assertions = toAssertions(entry, place.at(index));
    for (const { text } of assertions)
      place.at(index).limit(text.length, SUITE_LIMITS.assertionCharacters, 'characters');
    return assertions;
  });
}
