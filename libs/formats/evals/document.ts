import { createScanner, parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { decode } from '#libs/formats/files';
import { Refusal } from '#libs/shared/kernel';
import { SUITE_LIMITS } from './limits.js';

export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const isText = (value: unknown): value is string => typeof value === 'string' && value.trim() !== '';

export const isGiven = (value: unknown): boolean => value !== undefined && value !== null && value !== '';

/** A list as it is, and anything else that is given as a list of one. */
export const listOf = (value: unknown): unknown[] =>
  Array.isArray(value) ? value : isGiven(value) ? [value] : [];

/** The first of these fields that holds text. */
export const textIn = (fields: Fields, names: readonly string[]): string | undefined =>
  names.map((name) => fields[name]).find(isText);

/** A place in one of a suite's files, for messages. */
export class Place {
  constructor(
    private readonly file: string,
    private readonly warnings: string[],
    private readonly path = '',
  ) {}

  at(step: string | number): Place {
    const next = typeof step === 'number' ? `[${step}]` : `${this.path && '.'}${step.slice(0, 60)}`;
    return new Place(this.file, this.warnings, this.path + next);
  }

  refuse(problem: string): never {
    throw new Refusal('invalid_suite', this.describe(problem), { path: this.file });
  }

  warn(problem: string): void {
    this.warnings.push(this.describe(problem));
  }

  limit(amount: number, most: number, what: string): void {
    if (amount > most)
      this.refuse(`It has ${amount} ${what}, and the limit is ${most}. Shorten or split it.`);
  }

  private describe(problem: string): string {
    return `${this.file}${this.path && `, at ${this.path}`}: ${problem}`;
  }
}

/** The parser recurses, so the depth is measured first. */
function checkDepth(text: string, place: Place): void {
  const scanner = createScanner(text, true);
  let depth = 0;
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const first = text.charAt(scanner.getTokenOffset());
    if ('{['.includes(first)) place.limit(++depth, SUITE_LIMITS.depth, 'levels of nesting');
    else if ('}]'.includes(first)) depth = Math.max(0, depth - 1);
  }
}

/** JSON as editors save it: in any Unicode encoding, with comments and trailing commas. */
export function parseDocument(bytes: Uint8Array, place: Place): unknown {
  place.limit(bytes.length, SUITE_LIMITS.fileBytes, 'bytes');
  const text =
    decode(bytes)?.replace(/^\uFEFF/, '') ?? place.refuse('It is not Unicode text. Save it as UTF-8.');
  if (text.trim() === '') place.refuse('It is empty. Write a JSON list in it, or delete it.');
  checkDepth(text, place);
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (!error) return value;
  const lines = text.slice(0, error.offset).split('\n');
  const cause = printParseErrorCode(error.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  const column = (lines.at(-1)?.length ?? 0) + 1;
  return place.refuse(
    `It is not JSON at line ${lines.length}, column ${column} (${cause}). Correct it there.`,
  );
}
