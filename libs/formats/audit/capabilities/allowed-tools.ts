import { Refusal } from '#libs/shared/kernel';
import { textOf, withLineFeeds, type EncodedFile } from '#libs/formats/skill-format';
import { upToBody } from '../readers/lines.js';
import { auditedText, documentOf } from '../readers/source.js';

/** Commas and spaces part the entries, except within brackets: `Read Bash(gh pr:*)` is two. */
const ENTRY = /[^\s,(]+(?:\([^)]*\)?)?/g;

export function allowedToolsOf(file: EncodedFile): string[] {
  // A quoted key can be spelt with escapes.
  if (!/allowed|\\/i.test(upToBody(auditedText(file) ?? withLineFeeds(textOf(file) ?? '')))) return [];
  try {
    return Object.entries(documentOf(file).frontmatter)
      .flatMap(([key, value]) => (/^allowed[-_]?tools$/i.test(key) ? [value].flat() : []))
      .flatMap((entry) => (typeof entry === 'string' ? (entry.match(ENTRY) ?? []) : []));
  } catch (error) {
    // Lint reports frontmatter that cannot be read.
    if (error instanceof Refusal) return [];
    throw error;
  }
}
