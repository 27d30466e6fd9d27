import { holdsSecret } from '#libs/audit';
import { MAX_AUTOMATION_NAME_BYTES, MAX_PROMPT_BYTES } from '#libs/contracts';
import { Refusal } from '#libs/kernel';

export interface Text {
  name: string;
  prompt: string;
}

const HIDDEN = /(?![\t\n\r])[\p{Cc}\p{Cs}\p{Bidi_Control}]/u;
const LINE_BREAK = /[\n\r\u2028\u2029]/;

function faultOf(text: string, maxBytes: number): string | undefined {
  if (!text.trim()) return 'is blank. Give some text';
  if (Buffer.byteLength(text) > maxBytes) return `is longer than ${maxBytes} bytes. Shorten it`;
  if (HIDDEN.test(text)) return 'holds a control or bidirectional character, or half a character. Remove it';
  if (holdsSecret(text)) return "holds a secret. Put it in the runner's environment, and name the variable";
  return undefined;
}

/** No refusal repeats the text. */
export function checkText({ name, prompt }: Partial<Text>): void {
  const refuse = (field: string, fault: string | undefined) => {
    if (fault) throw new Refusal('invalid_field', `The ${field} ${fault}.`);
  };
  if (prompt !== undefined) refuse('prompt', faultOf(prompt, MAX_PROMPT_BYTES));
  if (name === undefined) return;
  refuse(
    'name',
    LINE_BREAK.test(name) ? 'has several lines. Give one' : faultOf(name, MAX_AUTOMATION_NAME_BYTES),
  );
}

/** The words that could be a skill's key. */
export const wordsOf = (prompt: string): string[] =>
  prompt.toLowerCase().match(/[a-z0-9]+(?:-[a-z0-9]+)*/g) ?? [];
