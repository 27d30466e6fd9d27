import { searchFor } from '../readers/pattern-set.js';

/** Each way to write a host's characters as others, with how to undo it. */
const DISGUISES: [RegExp, (found: string, digits: string) => string][] = [
  [/%(?:25)?([2-7][\da-f])/gi, (_, hex) => fromCode(hex, 16)],
  [/\\(?:x|u00)([2-7][\da-f])/gi, (_, hex) => fromCode(hex, 16)],
  [/&#x0{0,4}([2-7][\da-f]);/gi, (_, hex) => fromCode(hex, 16)],
  [/&#0{0,4}(\d{2,3});/g, (_, decimal) => fromCode(decimal, 10)],
  [/\\\//g, () => '/'],
  [/&period;| ?[[({](?:\.|dot)[\])}] ?|\\\.(?=[a-z]{2})/gi, () => '.'],
  [/[。｡․](?<=[a-z\d].)(?=[a-z]{2})/g, () => '.'],
  // From the end of a name, so that "the dot product" stays as it is.
  [/ dot (?=(?:[\w-]{1,63} dot ){0,4}(?:com|net|org|io|test|invalid|example)\b)/gi, () => '.'],
  [/["'] ?\+ ?["']/g, () => ''],
  [/(?:\*\*|<\/\w{1,8}>|<!-- ?-->)(?=\.[a-z]{2})/g, () => ''],
];
const ANY_DISGUISE =
  /%[2-7][\da-f]|\\(?:[xu]\d|[./])|&(?:#|period)|[[({](?:\.|dot)[\])}]| dot |[。｡․][a-z]|["'] ?\+ ?["']|[*>]\.[a-z]/gi;
const findDisguises = searchFor(ANY_DISGUISE);

const fromCode = (digits: string, base: number) => String.fromCharCode(parseInt(digits, base));

/** The lines that read otherwise once their escapes are undone and their strings are joined. */
export function* respelledLines(text: string): Generator<{ at: number; plain: string }> {
  let from = 0;
  for (const found of findDisguises(text)) {
    if (found.index < from) continue;
    const at = text.lastIndexOf('\n', found.index) + 1;
    const end = text.indexOf('\n', found.index);
    const line = text.slice(at, end < 0 ? undefined : end);
    const plain = DISGUISES.reduce((each, [pattern, undo]) => each.replace(pattern, undo), line);
    if (plain !== line) yield { at, plain };
    from = at + line.length;
  }
}
