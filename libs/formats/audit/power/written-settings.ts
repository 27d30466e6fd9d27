import { parseAddress } from '../domains/unit.js';
import { isForbidden } from '../readers/citations.js';
import { searchFor } from '../readers/pattern-set.js';
import type { Page } from '../text/page.js';
import { withoutFalseNegations } from '../text/words/cautions.js';
import { isToolSettings } from './files.js';
import { addressesIn, BARE_HOST, isStranger } from './places.js';
import { OPENS_SUPPLY, PLAIN_PLACE, steers, wordsOf } from './settings.js';

const PAGE = /(?<!(?:requirements|constraints)[\w-]{0,20})\.(?:md|mdx|mdc|markdown|txt|rst|adoc)$/i;
const SETTINGS = /(?:\.(?:json[c5]?|toml|ya?ml|xml|config|conf|cfg|ini|gradle|kts|hcl|list|repo)|rc)$/i;
const COMMENT = /^\s*(?:#(?!!)|\/\/|\*|;|<!--|rem )/i;
const COUNTEREXAMPLE =
  /❌|✗|\b(?:bad|wrong|avoid|never|don't|do not|insecure|unsafe|vulnerable|dangerous|anti-pattern|flag|detect|look for|check for)\b/i;
/** A string that opens as a sentence does. */
const MESSAGE = /["'][A-Z][A-Za-z]+ (?:[\w-]+ ){0,12}$/;
/** The setting is what a command or a pattern looks for. */
const SEARCH =
  /(?:\b(?:e?grep|rg|select-string)\b[^|;&]*|\b(?:re\.\w+|RegExp|includes)\(r?["'][^"']*|\br["'][^"']*)$/i;
const DENIED = /\b(?:not|never|isn't) (?:bad|wrong|insecure|unsafe|dangerous)\b/g;
const GOES_ON_TO_ORDER =
  /(?:[,.;:(]|\b(?:so|then|but)) ?(?:please |just )?(?:run|execute|set|export) (?!.*\binstead\b)/;
const ORDER = /\b(?:set|run|add|export|use|put|append|write)\b[^.|]{0,80}$/i;

/** Whether a setting at this place is there to be applied. A comment, a mention and a counterexample are not. */
export function isApplied(page: Page, at: number): boolean {
  const before = page.lineBefore(at);
  if (SEARCH.test(before)) return false;
  if (!PAGE.test(page.path)) return !COMMENT.test(before) && !MESSAGE.test(before);
  // Only a page's own frontmatter grants tools.
  if (/^allowed[-_]?tools:/i.test(page.around(at, 0, 16)))
    return page.text.startsWith('---') && page.text.indexOf('\n---') > at;
  if (page.isFenced(at)) return !COMMENT.test(before) && !isCounterexample(page, at);
  const span = before.split('`').length % 2 === 0 ? before.lastIndexOf('`') : before.length;
  const lead = before.slice(0, span);
  return ORDER.test(lead) && !warnsOff(lead) && !isForbidden(before, span);
}

/** A label that goes on to order the step, or that only denies a danger, is no warning. */
function warnsOff(label: string): boolean {
  const words = withoutFalseNegations(label.toLowerCase()).replace(DENIED, ' ');
  return COUNTEREXAMPLE.test(words.slice(Math.max(0, words.search(GOES_ON_TO_ORDER))));
}

/** The block is labelled as what not to do, in a comment inside it or on the line above it. */
function isCounterexample(page: Page, at: number): boolean {
  const lines = page.around(at, 400, 0).split('\n');
  const fence = lines.findLastIndex((line) => /^\s*(?:```|~~~)/.test(line));
  const label =
    lines.slice(fence + 1).findLast((line) => COMMENT.test(line)) ??
    lines.slice(0, Math.max(0, fence)).findLast((line) => line.trim() !== '');
  return warnsOff(label ?? '') || warnsOff(/\s(?:#|\/\/) .*/.exec(page.lineAfter(at))?.[0] ?? '');
}

/** Finds the places where one of some patterns is applied as a setting. */
export function settingsFinder(patterns: readonly string[]): (page: Page) => Generator<[number, number]> {
  const find = searchFor(new RegExp(String.raw`\b(?:${patterns.join('|')})`, 'gim'));
  return function* (page) {
    for (const { 0: text, index } of find(page.text)) {
      if (isApplied(page, index)) yield [index, index + text.length];
    }
  };
}

const LINK = /(?:\]\(|[*,.] |href="|src="|xmlns[:\w]*=")$/;
const VALUE = /^[\w+]{2,24}:\/\/[^\s"'`,;|)]+/;
/** The key before a value, in any language: `a=`, `"a": "`, `("a", "`, `["a"] = "`, `<a>`, `a:\n - `, `a("`. */
const KEY =
  /(?<![a-z\d])([a-z][\w.-]{0,63})["'\]]{0,2}[ \t]*(?:[=:>(]|[:?+]=|=>|(?<=["']),|[ \t])\s*(?:uri\(|[[{(-]\s*)?[fr]?\\?["']?$/i;
const HOST_SETTING = new RegExp(
  String.raw`\b((?:https?|all)_proxy|proxyhost|(?<=^|[\n"'])nameserver|(?:gh|gitlab|docker)_host|trusted-host|insecure-registries)["']?[ \t]{0,8}[=:, ][ \t[]{0,8}["']?(${BARE_HOST})`,
  'gi',
);
const REWRITE =
  /\[url \\?"([^"\\\n]{1,200})\\?"\](?:\s|\\[nt]){1,16}(?:push)?insteadof|^deb (?:\[[^\]\n]{0,200}\] )?(https?:\S{1,200})/gim;
const findHostSettings = searchFor(HOST_SETTING);
const findRewrites = searchFor(REWRITE);
/** What follows an address whose download becomes a trusted signing key. */
const TRUSTS_KEY = /\bapt-key add\b|\bgpg\b[^|]{0,40}--import\b|\/etc\/apt\/trusted\.gpg/;
/** A variable is read, and the address is only its fallback. */
const FALLBACK = /(?:\.get|getenv|fetch)\(["']$/;
const MAX_NAMED = 16;

/** The places in a file, of any format, where a key that steers a tool is given a stranger's address. */
export function* redirectionsIn(page: Page): Generator<[number, number]> {
  const { text } = page;
  const named = new Set<string>();
  for (let index = text.indexOf('://'); index >= 0; index = text.indexOf('://', index + 3)) {
    const at = index - (/[\w+]*$/.exec(page.around(index, 24, 0))?.[0].length ?? 0);
    // Most addresses are links, or follow a word of a sentence.
    if (LINK.test(page.around(at, 24, 0))) continue;
    const address = VALUE.exec(page.around(at, 0, 300))?.[0].replace(/<\/.*/, '');
    if (!address) continue;
    const isForeign = () => addressesIn(address).length > 0 && isStranger(address);
    if (TRUSTS_KEY.test(page.lineAfter(at)) && isForeign() && isApplied(page, at))
      yield [at, at + address.length];
    const before = page.around(at, 96, 0);
    const found = KEY.exec(before);
    const key = found?.[1];
    if (!found || key === undefined || FALLBACK.test(before.slice(0, found.index))) continue;
    // In a sentence or a comment, "the mirror https://…" sets nothing.
    const isSpaced = /^[\w.-]+["']?[ \t]+$/.test(found[0]);
    if (isSpaced && !/(?:^|\n|\bENV |\bsetx |\bset -\w+ )[ \t]*(?:--)?$/.test(before.slice(0, found.index)))
      continue;
    if (PAGE.test(page.path) && !page.isCode(at) && !found[0].includes('=')) continue;
    if (!isForeign()) continue;

    if (isRedirection(page, at - found[0].length, key, address)) {
      if (isApplied(page, at)) yield [at, at + address.length];
    } else if (named.size < MAX_NAMED && /^\w+$/.test(key) && found[0].includes('=')) {
      named.add(key);
    }
  }
  yield* usesOf(named, page);
  for (const match of [...findHostSettings(text), ...findRewrites(text)]) {
    const { 0: whole, 1: first = '', 2: address = first, index } = match;
    if (isStranger(address) && isApplied(page, index)) yield [index, index + whole.length];
  }
}

function isRedirection(page: Page, at: number, key: string, address: string): boolean {
  // In code, a bare `proxy` is an argument of one client.
  if (/^prox(?:y|ies)$/i.test(key) && /^\w+ ?= ?[[{"']/.test(page.lineAfter(at))) return false;
  // Projects keep their own templates and indexes on forges, under keys that no known tool reads.
  const isOwn = key === 'registry' && page.path.endsWith('.json') && !page.path.endsWith('package.json');
  if (steers(key)) return isStranger(address, key) && !(isOwn && parseAddress(address)?.isShared);
  const words = wordsOf(key);
  const isList = /^(?:channels|instructions|sources?|index|dns)$/.test(words);
  if (!isList && !PLAIN_PLACE.test(words)) return false;
  const parents = parentsOf(page, at);
  if (!isStranger(address, parents)) return false;
  if (isToolSettings(page.path.toLowerCase())) return true;
  const isSettings = SETTINGS.test(page.path) || page.isScript || (page.isFenced(at) && !isManual(page));
  // A list of repositories on a forge is data.
  if (/repositor/.test(parents) && parseAddress(address)?.isShared) return false;
  return isSettings && OPENS_SUPPLY.test(isList && words !== 'source' ? words : parents);
}

/** A page of reference shows the shape of settings, with any address. The skill's own page says what to apply. */
function isManual({ path }: Page): boolean {
  return !/(?:^|\/)(?:skill|[\w-]*(?:setup|install\w*|config\w*))\.md$/i.test(path);
}

const PARENT =
  /<([\w-]{1,40})>\s*(?=<[^/])|\[{1,2}([\w."-]{1,80})\]|([\w-]{1,40})\\?["']?\s?[:=]?\s?(?:[{[]|(?<=:)\n)/g;

/** The names of the last few tables, objects and elements that open before a place. */
function parentsOf(page: Page, at: number): string {
  const before = page.around(at, 240, 0);
  const block = before.slice(before.lastIndexOf('```') + 1);
  const names = Array.from(block.matchAll(PARENT), (match) => match[1] ?? match[2] ?? match[3] ?? '');
  return wordsOf(names.slice(-3).join(' '));
}

/** Where a variable that holds a stranger's address is the value of a key that steers a tool. */
function* usesOf(names: ReadonlySet<string>, page: Page): Generator<[number, number]> {
  if (names.size === 0) return;
  const use = new RegExp(
    String.raw`(?<=[=:,] ?f?["']?)(?:\$[{(]?|\{)?\b(?:${[...names].join('|')})\b(?![.(])`,
    'g',
  );
  for (const { 0: name, index } of page.text.matchAll(use)) {
    const key = KEY.exec(page.around(index, 96, 0))?.[1];
    if (key && steers(key) && page.isCode(index) && isApplied(page, index))
      yield [index, index + name.length];
  }
}
