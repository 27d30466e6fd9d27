import { holdsSecret } from '#libs/formats/audit';
import { formatBytes, MAX_AUTOMATION_NAME_BYTES, MAX_PROMPT_BYTES } from '#libs/shared/contracts';
import { Refusal } from '#libs/shared/kernel';

export interface Text {
  name: string;
  prompt: string;
}

const UNSEEN = /[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029]/u;

/** The rule for names, descriptions and prompts, in a bundle too. No refusal repeats the text. */
export function readText(
  value: unknown,
  field: string,
  maxBytes: number,
  { multiline = false } = {},
): string {
  const invalid = (rule: string) => new Refusal('invalid_text', `${field} must ${rule}.`);
  if (typeof value !== 'string' || !value.trim()) throw invalid('be text, and not blank');
  if (Buffer.byteLength(value) > maxBytes) throw invalid(`be at most ${formatBytes(maxBytes)} long`);
  if (UNSEEN.test(multiline ? value.replace(/[\t\n\r]/g, '') : value))
    throw invalid(`${multiline ? '' : 'be one line, and '}have no control or bidirectional characters`);
  return value;
}

function check(field: keyof Text, text: string, maxBytes: number): void {
  readText(text, `The ${field}`, maxBytes, { multiline: field === 'prompt' });
  if (holdsSecret(text))
    throw new Refusal(
      'secret_value_not_allowed',
      `The ${field} holds a secret. Put it in the runner's environment, and name the variable instead.`,
    );
}

export function checkText({ name, prompt }: Partial<Text>): void {
  if (prompt !== undefined) check('prompt', prompt, MAX_PROMPT_BYTES);
  if (name !== undefined) check('name', name, MAX_AUTOMATION_NAME_BYTES);
}

/** The words that could be a skill's key. */
export const wordsOf = (prompt: string): string[] =>
  prompt.toLowerCase().match(/[a-z0-9]+(?:-[a-z0-9]+)*/g) ?? [];
