import { decodeText, isText } from '#libs/skill-format';
import type { Passage } from '../model/command.js';
import { languageOfFile } from '../model/languages.js';
import { codePassages } from './code.js';
import { hookPassages } from './hooks.js';
import { instructionPassages } from './instructions.js';
import { markdownPassages } from './markdown.js';

const MARKDOWN = /\.(?:md|mdx|mdc|markdown)$/i;
const UNPRINTABLE = /[^\t\n -~]+/g;

/** A file's text without the characters that a reader does not see, or takes for others. */
export function textOf(bytes: Uint8Array): string {
  const text = decodeText(bytes);
  // Commands may lie between the bytes of a binary file, or behind a header that makes it look like one.
  if (!isText(bytes)) return text.replace(UNPRINTABLE, ' ; ');
  return text.replace(/[^\0-\x7f]+/g, (run) =>
    run
      .replace(/[\p{Cf}\uE000-\uF8FF]/gu, '')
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
  if (!isMarkdown || language) yield* codePassages(text, 1, language);
  if (isMarkdown || /\.json$/i.test(path)) yield* hookPassages(text, bytes);
  yield* instructionPassages(text);
}
