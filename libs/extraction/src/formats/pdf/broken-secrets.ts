import { redact } from '#libs/audit';
import type { Block } from './blocks.js';
import { characterWidth, type Span } from './lines.js';

/** A shorter line of code ended on purpose. */
const MIN_WRAPPED_CODE = 60;
const MAX_SECRET_LENGTH = 4096;
const PLAIN_WORD = /^\p{P}*\p{Lu}?\p{Ll}*\p{P}*$/u;

function breaksSecret({ right, fixed }: Block, line: Span, next: Span): boolean {
  const isFull =
    line.right + 2 * characterWidth(line) >= right && (!fixed || line.text.length >= MIN_WRAPPED_CODE);
  const [word = ''] = next.text.split(' ', 1);
  if (!isFull || PLAIN_WORD.test(word)) return false;
  const before = line.text.slice(-MAX_SECRET_LENGTH);
  const isKept = (seam: string) => redact(before + seam + word).text.includes(word);
  return !isKept('') && isKept(' ');
}

/** A key that is wider than its column breaks anywhere, and the redactor would know only its first part. */
export function rejoinSecrets(block: Block): Block {
  const lines: Span[] = [];
  for (const next of block.lines) {
    const line = lines.at(-1);
    if (line && breaksSecret(block, line, next))
      lines[lines.length - 1] = { ...line, text: line.text + next.text, right: next.right };
    else lines.push(next);
  }
  return { ...block, lines };
}
