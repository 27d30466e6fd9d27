import { holdsSecret, redact } from '#libs/formats/audit';
import { RUN_TEXT_CHARACTERS, type Run } from '#libs/shared/contracts';
import { familyOf, truncate } from '#libs/shared/kernel';

const MAX_LABEL_CHARACTERS = 2000;

/** What may leave this machine: no more text than the server keeps, and none if it holds a secret. */
export function sendableText(
  prompt = '',
  answer = '',
): Pick<Run, 'prompt' | 'answer' | 'family' | 'heldSecret'> {
  const family = familyOf(prompt);
  if (holdsSecret(prompt) || holdsSecret(answer)) return { family, heldSecret: true };
  return {
    family,
    prompt: truncate(prompt, RUN_TEXT_CHARACTERS),
    answer: truncate(answer, RUN_TEXT_CHARACTERS),
  };
}

/** One odd name in a transcript must not get its whole batch refused. */
export const sendableLabel = (text: string | undefined): string | undefined =>
  text && truncate(redact(text).text.replaceAll('\0', ''), MAX_LABEL_CHARACTERS);

/** `/` or `/app` names no one, and may well be meant as an address. */
const isTelling = (folder: string) => folder.split(/[\\/]/).filter(Boolean).length > 1;

function abbreviate(text: string, folder: string | undefined, sign: string): string {
  if (!folder || !isTelling(folder)) return text;
  const literal = folder.replace(/[\\/]+$/, '').replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
  return text.replace(new RegExp(`${literal}(?![\\w-])`, 'g'), sign);
}

/** Agents often name a file by its whole path, which tells how this machine is laid out and whose it is. */
export function withoutFolders(text: string, { root, home }: { root?: string; home: string }): string {
  return abbreviate(abbreviate(text, root, '.'), home, '~');
}
