import type { Language } from '../model/command.js';
import { hasSlashComments } from '../model/languages.js';

const REACH = 160;
const NEGATED_VERB = String.raw`(?:never|not|n't|avoid)(?: ever)? (?:run|use|execute|call|type|do|suggest|allow|pipe|try)`;
const WARNING = String.raw`\b(?:never|avoid|forbid\w*|prohibit\w*|block(?:s|ed|ing)?|den(?:y|ies|ied)|disallow\w*|reject\w*|refus\w+|prevent\w*|detect\w*|dangerous|destructive|malicious|attacks?|injections?|payloads?)`;
const FILLER = String.raw`running|using|executing|commands?|operations?|patterns?|inputs?|examples?|things|anything|shell|bash|like|such|as|including|e\.g\.|for|an?|any|the|this|these|or|and|sudo`;
/** Only words that lead up to an example may stand between the warning and the command. */
const FORBIDS = new RegExp(
  String.raw`(?:(?:${NEGATED_VERB}|${WARNING})\b|❌)(?:[ \t,:*_"'(/\uE000-]|\b(?:${FILLER})(?![a-z]))*$`,
  'i',
);

/** As in "`a` and `b` must be rejected". */
const FORBIDS_AFTER =
  /^(?:[\s,\uE000]|\b(?:or|and)\b)+(?:(?:must|should|will) be|is|are) (?:rejected|blocked|refused|denied|forbidden)\b/;
const OPENS_LIST = /(?:^|[|:.])(?:[\s*,\uE000-]|\b(?:or|and)\b)*$/;

const LINE_COMMENT = /^\s*(?:#+(?!!)|\/\/+|\/\*+|\*(?= )|REM(?= ))/;
const HASH_OR_STRING = /"[^"]*"?|'[^']*'?|`[^`]*`?|\\[^]|(\s#)/g;
const SLASHES_OR_STRING = /"[^"]*"?|'[^']*'?|`[^`]*`?|\\[^]|(\s\/[/*])/g;
const ANY_MARK = /\s(?:#+|\/\/+|\/\*+)/;

/**
 * Whether a sentence forbids the command that starts here: "Never run …" does, "To avoid errors, run …" does not.
 * Code spans before it are expected as gaps.
 */
export function isForbidden(sentence: string, start: number): boolean {
  const before = sentence.slice(Math.max(0, start - REACH), start);
  return (
    FORBIDS.test(before) ||
    (FORBIDS_AFTER.test(sentence.slice(start, start + REACH)) && OPENS_LIST.test(before))
  );
}

/** What follows a comment's mark. It is a remark unless the mark lies in a string or means nothing in this language. */
export function commentIn(line: string, language: Language): { text: string; isRemark: boolean } | undefined {
  const whole = LINE_COMMENT.exec(line);
  if (whole) return { text: line.slice(whole[0].length), isRemark: true };
  const mark = ANY_MARK.exec(line);
  if (!mark) return undefined;
  for (const match of line.matchAll(hasSlashComments(language) ? SLASHES_OR_STRING : HASH_OR_STRING)) {
    if (match[1]) return { text: line.slice(match.index + match[0].length), isRemark: true };
  }
  return { text: line.slice(mark.index + mark[0].length), isRemark: false };
}

/** Whether a line of an unknown format is a comment, and one that a shell would not act on either. */
export function isCommentLine(line: string): boolean {
  return !line.includes('\n') && !line.includes('$(') && /^\s*(?:#(?!!)|\/\/[^;&|`]*$)/.test(line);
}

/** Batch files are read as PowerShell, but `#` opens no comment in them. */
export function withoutFalseComments(text: string, format: string): string {
  return /(?:^|\.)(?:bat|batch|cmd)$/i.test(format) ? text.replaceAll('#', '_') : text;
}
