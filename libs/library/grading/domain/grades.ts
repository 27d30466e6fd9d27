import type { AssertionResult } from '#libs/shared/contracts';
import { isObject, oneLine, parseJson, truncate } from '#libs/shared/kernel';
import { redact } from '#libs/formats/audit';
import type { Work } from './question.js';

/** These are all of a model's words that reach the caller, which leaves the route useless as a way to chat. */
const MAX_REASON_CHARS = 200;
const MAX_QUOTE_CHARS = 300;
/** Less than this occurs in any text. */
const TELLING = /[\p{L}\p{N}].*[\p{L}\p{N}]/u;

export type Grade = Omit<AssertionResult, 'text'>;

export const ungraded = (reason: string): Grade => ({
  passed: null,
  evidence: `${reason.charAt(0).toUpperCase()}${reason.slice(1)}.`,
});

/** Models wrap lines anew when they quote. */
const plain = (text: string) => text.replace(/\s+/g, ' ').trim();

const shown = (text: string, limit: number) =>
  truncate(oneLine(redact(truncate(text, 4 * limit).replace(/\p{Cf}/gu, '')).text), limit).toWellFormed();

/** Models put a fence or a sentence around their JSON. */
function resultsIn(response: string): Record<string, unknown>[] | undefined {
  const answer = parseJson(response.slice(response.indexOf('{'), response.lastIndexOf('}') + 1));
  return isObject(answer) && Array.isArray(answer.results) ? answer.results.filter(isObject) : undefined;
}

function gradeOf({ passed, quote, reason }: Record<string, unknown>, sources: string[]): Grade {
  const quoted = typeof quote === 'string' ? plain(quote) : '';
  const isReal =
    !!quoted && sources.some((text) => text === quoted || (text.includes(quoted) && TELLING.test(quoted)));
  const why = typeof reason === 'string' ? shown(reason, MAX_REASON_CHARS) : '';
  const evidence = [isReal && `"${shown(quoted, MAX_QUOTE_CHARS)}"`, why].filter(Boolean).join(' ');
  if (passed === false) return { passed, evidence: evidence || 'The judge gave no reason.' };
  if (passed === null) return ungraded(`the judge could not tell${why && ` (${why})`}`);
  if (passed !== true) return ungraded("the judge's grade is neither true nor false");
  return isReal
    ? { passed, evidence }
    : ungraded('the judge passed it without a quote that occurs in the output or the files');
}

/** One grade for each assertion. Only a clear pass with a real quote is a pass. */
export function readGrades(response: string, { output, files, assertions }: Work): Grade[] {
  const results = resultsIn(response);
  const sources = [output, ...files.flatMap(({ path, content = '' }) => [path, content])].map(plain);
  return assertions.map((_, at) => {
    if (!results) return ungraded("the judge's answer is not the JSON that was asked for");
    const [result, another] = results.filter(({ id }) => id === at + 1 || id === String(at + 1));
    if (!result) return ungraded("the judge's answer leaves it out");
    return another ? ungraded("the judge's answer has it twice") : gradeOf(result, sources);
  });
}
