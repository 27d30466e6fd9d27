import { setOf } from '#libs/shared/kernel';
import { searchFor } from '../readers/pattern-set.js';
import type { Mention } from './mentions.js';

/** The commands and package specifiers that take `owner/repo` for a repository on GitHub. */
const SHORTHAND =
  /\b(?:github:|gh (?:(?:repo (?:clone|fork)|extension install|skill install) |api \/?repos\/|[^\n|;&]{1,200}? (?:-R|--repo)[ =])|(?:skills|marketplace) add |degit )["']?([A-Za-z\d][A-Za-z\d-]{0,38})\/[\w.$<{-]/g;
const findShorthands = searchFor(SHORTHAND);
/** What manuals write for any account. */
const PLACEHOLDERS = setOf('owner org user username');

/** The GitHub accounts that a text names without the host. */
export function shorthandsIn(text: string): Mention[] {
  return [...findShorthands(text)].flatMap(({ index: at, 1: written = '' }) => {
    const account = written.toLowerCase();
    const unit = `github.com/${account}`;
    return PLACEHOLDERS.has(account) ? [] : { at, address: unit, unit };
  });
}
