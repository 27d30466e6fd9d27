import { holdsSecret } from '#libs/audit';
import { MAX_AUTOMATION_NAME_BYTES, MAX_PROMPT_BYTES } from '#libs/contracts';
import { Refusal } from '#libs/kernel';

export interface Text {
  name: string;
  prompt: string;
}

const UNSEEN = /[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029]/u;

function check(field: keyof Text, text: string, maxBytes: number): void {
  const invalid = (rule: string) => new Refusal('invalid_text', `The ${field} must ${rule}.`);
  if (!text.trim()) throw invalid('not be blank');
  if (Buffer.byteLength(text) > maxBytes) throw invalid(`be at most ${maxBytes} bytes long`);
  if (UNSEEN.test(field === 'prompt' ? text.replace(/[\t\n\r]/g, '') : text))
    throw invalid(
      `${field === 'name' ? 'be one line, and ' : ''}have no control or bidirectional characters`,
    );
  if (holdsSecret(text))
    throw new Refusal(
      'secret_value_not_allowed',
      `The ${field} holds a secret. Put it in the runner's environment, and name the variable instead.`,
    );
}

/** No refusal repeats the text. */
export function checkText({ name, prompt }: { name?: string; prompt: string }): void {
  check('prompt', prompt, MAX_PROMPT_BYTES);
  if (name !== undefined) check('name', name, MAX_AUTOMATION_NAME_BYTES);
}

/** The words that could be a skill's key. */
export const wordsOf = (prompt: string): string[] =>
  prompt.toLowerCase().match(/[a-z0-9]+(?:-[a-z0-9]+)*/g) ?? [];
