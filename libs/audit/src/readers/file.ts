import { decodeText, isText } from '#libs/skill-format';
import type { Passage } from '../model/command.js';
import { languageOfFile } from '../model/languages.js';
import { withoutFalseComments } from './citations.js';
import { codePassages } from './code.js';
import { hookPassages } from './hooks.js';
import { instructionPassages } from './instructions.js';
import { markdownPassages } from './markdown.js';

const MARKDOWN = /\.(?:md|mdx|mdc|markdown)$/i;
const DOCUMENT = /\.(?:txt|rst|adoc)$/i;
/** What two pairs of ASCII bytes become when they are read as UTF-16. */
const PAIRED_BYTES = /[\u0900-\u7e7e]{2}/;
const UNPRINTABLE = /[^\t\n -~]+/g;

export interface Content {
  /** Its text with every character in place. A binary file has none. */
  raw: string | undefined;
  readings: string[];
}

export function contentOf(bytes: Uint8Array): Content {
  const decoded = decodeText(bytes);
  const raw = isText(bytes) ? decoded : undefined;
  // Commands may lie between the bytes of a binary file, or behind a header that makes it look like one.
  return { raw, readings: readingsOf(bytes, decoded, raw === undefined ? printable(decoded) : asSeen(raw)) };
}

/**
 * The ways in which a file can be read. A shell takes bytes as they come, so what an editor shows as the
 * ideographs of a UTF-16 file may be commands to it.
 */
function readingsOf(bytes: Uint8Array, decoded: string, text: string): string[] {
  const mayBeWide = bytes.includes(0) || (bytes[0] ?? 0) >= 0xfe;
  if (!mayBeWide || !PAIRED_BYTES.test(decoded)) return [text];
  const narrow = printable(
    Buffer.from(bytes).toString('latin1').replaceAll('\0', '').replace(/\r\n?/g, '\n'),
  );
  return narrow === text ? [text] : [text, narrow];
}

function printable(text: string): string {
  return text.replace(UNPRINTABLE, ' ; ');
}

/** Text without the characters that a reader does not see, or takes for others. */
function asSeen(text: string): string {
  return text.replace(/[^\0-\x7f]+/g, (run) =>
    run
      .replace(/[\p{Cf}\p{Default_Ignorable_Code_Point}\uE000-\uF8FF]/gu, '')
      .replace(/\p{Zs}/gu, ' ')
      .replace(/[‘’]/g, "'")
      .replace(/[“”]/g, '"')
      .replace(/[\uFF01-\uFF5E]/g, (wide) => wide.normalize('NFKC')),
  );
}

/** Every stretch of a file that may hold commands. Its name only chooses how it is read first. */
export function* passagesOf(path: string, text: string, bytes: Uint8Array): Generator<Passage> {
  const isMarkdown = MARKDOWN.test(path);
  const language = languageOfFile(path, text);
  if (isMarkdown) yield* markdownPassages(text);
  if (!isMarkdown || language)
    yield* codePassages(
      withoutFalseComments(text, path),
      1,
      language,
      DOCUMENT.test(path) ? 'prose' : 'code',
    );
  if (isMarkdown || /\.json$/i.test(path)) yield* hookPassages(text, bytes);
  yield* instructionPassages(text);
}
