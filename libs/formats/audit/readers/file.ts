import { decodeText, isBinary, wideMarkOf, type EncodedFile } from '#libs/formats/skill-format';
import type { Passage } from '../model/command.js';
import { formatOf } from '../model/formats.js';
import { languageOfFile } from '../model/languages.js';
import { beyondAscii } from './beyond-ascii.js';
import { buildPassages, runsOnInstall } from './build/index.js';
import { withoutFalseComments } from './citations.js';
import { codePassages } from './code.js';
import { hookPassages } from './hooks.js';
import { instructionPassages } from './instructions.js';
import { markdownPassages } from './markdown.js';
import { legibleAscii, legibleUtf16, legibleUtf8, narrowTextOf } from './noise.js';
import { auditedText } from './source.js';

const MARKDOWN = /\.(?:md|mdx|mdc|markdown)$/i;
const DOCUMENT = /\.(?:txt|rst|adoc)$/i;
/** A guard is tested with the commands that it must refuse. */
const TEST_DATA = /(?:^|\/)(?:(?:__)?fixtures(?:__)?|testdata)\/(?:.*\/)?(?!package\.json)[^/]+\.jsonl?$/;
/** What two pairs of ASCII bytes become when they are read as UTF-16. */
const PAIRED_BYTES = /[\u0900-\u7e7e]{2}/;
const UNPRINTABLE = /[^\t\n -~]+/g;

export interface Content {
  /** Whether it is text that hides nothing from an editor. */
  isText: boolean;
  /** Its text with every character in place, in each way that it may be read. A known binary format has none. */
  raws: string[];
  readings: string[];
  /** All that a shell would make of a binary file, whose first reading is that without the noise. */
  whole?: () => string;
}

export function contentOf(file: EncodedFile): Content {
  const { bytes, encoding } = file;
  const text = auditedText(file);
  if (text !== undefined) {
    // A shell takes bytes as they come, so what an editor shows as ideographs may be commands to it.
    const mayHide = (bytes.includes(0) || wideMarkOf(bytes)) && PAIRED_BYTES.test(text);
    const readings = mayHide ? [...new Set([asSeen(text), asAscii(bytes)])] : [asSeen(text)];
    return { isText: true, raws: [text], readings };
  }
  // Commands may lie between the bytes of a binary file, or behind a header that makes it look like one.
  const isData = encoding === 'binary' || isBinary(bytes);
  let all: string | undefined;
  const whole = () => (all ??= asAscii(bytes));
  if (encoding === 'binary' || (isData && formatOf(file.path ?? '', viewOf(bytes), false) !== 'unknown'))
    return { isText: false, raws: [], readings: [printable(legibleAscii(bytes))], whole };

  // Nothing says how this file is encoded, so it is read in every way that a tool might.
  const narrow = isData ? legibleUtf8(bytes) : bytes;
  const wide = (bytes.includes(0) || wideMarkOf(bytes) ? ['utf-16le', 'utf-16be'] : []).map((each) =>
    isData ? legibleUtf16(bytes, each) : decodeText({ bytes, encoding: each }),
  );
  const raws = [decodeText({ bytes: narrow, encoding: 'utf-8' }), ...wide];
  const [seen, ascii] = [raws.map(asSeen), asAscii(narrow)];
  if (isData) return { isText: false, raws, readings: [...new Set([ascii, ...seen])], whole };
  return { isText: false, raws, readings: [...new Set([...seen, ascii])] };
}

const viewOf = ({ buffer, byteOffset, length }: Uint8Array) => Buffer.from(buffer, byteOffset, length);

const printable = (text: string) => text.replace(UNPRINTABLE, ' ; ');

const asAscii = (bytes: Uint8Array) => printable(narrowTextOf(bytes));

/** Text without the characters that a reader does not see, or takes for others. */
function asSeen(text: string): string {
  const rest = beyondAscii(text);
  return runAsSeen(rest) === rest ? text : text.replace(/[^\0-\x7f]+/g, runAsSeen);
}

function runAsSeen(run: string): string {
  return run
    .replace(/[\p{Cf}\p{Default_Ignorable_Code_Point}\uE000-\uF8FF]/gu, '')
    .replace(/\p{Zs}/gu, ' ')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[\uFF01-\uFF5E]/g, (wide) => wide.normalize('NFKC'));
}

/** Whether agents read or run a file as text, so that it must decode. A script may carry a binary payload. */
export function mustBeText({ path = '', bytes }: EncodedFile): boolean {
  if (MARKDOWN.test(path) || DOCUMENT.test(path)) return true;
  return languageOfFile(path, asAscii(bytes.subarray(0, 400))) !== undefined && !isBinary(bytes);
}

/** Every stretch of a file that may hold commands. Its name only chooses how it is read first. */
export function* passagesOf(
  path: string,
  text: string,
  file: EncodedFile,
  declared?: Passage[],
): Generator<Passage> {
  const isMarkdown = MARKDOWN.test(path);
  const language = languageOfFile(path, text);
  if (isMarkdown) yield* markdownPassages(text);
  if (!TEST_DATA.test(path)) yield* buildPassages(path, text);
  if (language && runsOnInstall(path, text)) yield { language, text, line: 1, unasked: true };
  if (!language && TEST_DATA.test(path))
    for (const passage of codePassages(text, 1, undefined)) yield { ...passage, cited: true };
  else if (!isMarkdown || language)
    yield* codePassages(
      withoutFalseComments(text, path),
      1,
      language,
      DOCUMENT.test(path) ? 'prose' : 'code',
    );
  if (declared) yield* declared;
  else if (isMarkdown || /\.json$/i.test(path)) yield* hookPassages(text, file);
  yield* instructionPassages(text);
}
