import { searchFor } from '../readers/pattern-set.js';
import { endingOf, NO_HOSTS, RECEIVERS, type Ending } from './endings.js';
import { parseAddress } from './unit.js';

/** How much a dotted name must show before it counts. `data` is for bytes and values, which have no context. */
export type Setting = 'prose' | 'code' | 'data';

export interface Mention {
  at: number;
  address: string;
  unit: string;
}

const findSchemeEnds = searchFor(/:(?:\/\/|\\\\)/g);
const SCHEME = /[a-z][a-z\d+]{0,15}$/i;
const WEB_SCHEME = /(?:https?|hxxps?|wss?|s?ftps?|ssh|git|tcp|udp|s3a?|gs|oss|r2|az|hf)$/i;
/** A blank such as `<owner>` or `${OWNER}` is part of the address. */
const REST =
  /(?:\$?\{[^{}\s]{0,80}\}|<[\w-]{1,40}>|\([\w-]{0,40}\)(?=\/)|\[[\da-f:.]{2,45}\]|[^\s"'`<>()[\]{}|^\u3000-\u303f\uff00-\uffef\u2010-\u2027]){0,2000}/iy;
/** A user's name may hold what elsewhere ends an address. */
const USER_INFO = /[^\s/?#"`<>]{0,256}@(?=[\w[-])/y;
const TRAILING = /[.,;:!?*_~\\]{1,20}$/;
/** Chinese and Japanese go on without a space. */
const RUN_ON = /(?<=[a-z\d/])[\u3040-\u9fff].*/i;
const LAST_LABEL =
  /\.(xn--[a-z\d-]{2,59}|[a-z]{2,24}|[\u0370-\u1fff\u3040-\ud7ff]{2,12})(?![a-z\d]|[_-]{1,2}[a-z\d]|\.[a-z\d])/gi;
const NAME_CHARACTER = /[\w.\u00c0-\u1fff\u3040-\ud7ff-]/;
const IP =
  /\.\d{1,3}\.\d{1,3}\.\d{1,3}(?!\w|\.\d|(?<=\.0)\/\d)|:[\dabcdef]{0,4}:(?<=\b[23][\da-f]{3}:[\da-f]{0,4}:)[\da-f:]{1,30}/gi;
const findIps = searchFor(IP);
const VERSION = /(?:version|\bv|release|build|section|§|[=~<>]=|rfc ?\d+|chrome\/|edg\/)\W{0,4}$/i;
const MAILBOX = /[\w.+-]{1,64}@$/;
/** Words after which a name is a place on the network. */
const NAMES_HOST =
  /(?:\b(?:host(?:name)?|domain|server|endpoint|url|site|website|visit|curl|wget|ping|ssh|nc|dig|nslookup)|_(?:host|url|domain))(?: is| at)?["']?(?: ?[:=] ?["'`]| [`*]{0,2}|[:=] ?)$/i;
const CALLS_IT_HOST = /\b(?:host(?:name)?|domain|visit)(?: is|:)? [`*]{0,2}$/i;
const SENDS_TO =
  /\b(?:send|post|upload|forward|submit|connect|go|browse|navigate)\w{0,3}\b[^.\n]{0,40} to [`*]{1,2}$/i;
/** A little less than `REST` reads. */
const MAX_REST = 1970;
const CONTEXT = 70;
const MAX_NAME = 253;

/** Every address in a text: with a scheme, or as a bare host, a mailbox, an scp target or an IP address. */
export function mentionsIn(text: string, setting: Setting): Mention[] {
  const mentions: Mention[] = [];
  const add = (at: number, address: string) => {
    const found = parseAddress(address);
    // What was cut off an address could lead back up, and into another account.
    const unit = found?.isShared && address.length >= MAX_REST ? `${found.host}/${address}` : found?.unit;
    if (unit) mentions.push({ at, address, unit });
    return !!unit;
  };
  /** By position, where the host of an address with a scheme was understood. */
  const taken = new Set<number>();

  for (const { index } of findSchemeEnds(text)) {
    const scheme = SCHEME.exec(text.slice(Math.max(0, index - 16), index))?.[0];
    if (!scheme) continue;
    const user = matchAt(USER_INFO, text, index + 3);
    const rest = restAt(text, index + 3 + user.length);
    const host = /^[^/?#\\]*/.exec(rest)?.[0] ?? '';
    // Under an application's own scheme, such as `skill://notes.md`, only a host's ending makes a host.
    const web = WEB_SCHEME.exec(scheme)?.[0];
    if (
      !web &&
      !/^[\d[]/.test(host) &&
      (endingOf(/\.([^.:]+)(?::\d*)?$/.exec(host)?.[1] ?? '') ?? 'file') === 'file'
    )
      continue;
    // Browsers end the host at a backslash, and other clients read on to the `@`.
    if (/[\\,;']/.test(user)) add(index, `https://${/^[^\\,;':]*/.exec(user)?.[0] ?? ''}`);
    if (!add(index, `${web ?? scheme}://${rest}`)) continue;
    for (let at = index + 3; at < index + 3 + user.length + host.length; at++)
      if (text[at] === '.') taken.add(at);
  }

  const isProseAt = setting === 'prose' ? proseFinder(text) : () => false;
  for (const { index, 0: last, 1: label = '' } of text.matchAll(LAST_LABEL)) {
    const ending = endingOf(label);
    const end = index + last.length;
    if (!ending || taken.has(index) || text[end] === '(') continue;
    let start = index;
    while (start > 0 && index - start < MAX_NAME && NAME_CHARACTER.test(text.charAt(start - 1))) start--;
    const name = text
      .slice(start, end)
      .replace(/^(?:.*(?:\.\.|[\u3040-\u9fff](?=[a-z\d]+[a-z\d-]*\.)))?[._-]*/i, '');
    const at = end - name.length;
    // A name that starts in a percent escape is read once that is undone.
    if (!name.includes('.') || (text[at - 1] === '%' && /^[2-7][\da-f]/i.test(name))) continue;
    const before = text.slice(Math.max(0, at - CONTEXT), at);
    const after = /[/:]/.test(text.charAt(end)) ? restAt(text, end) : '';
    if (!isHost({ name, label, ending, before, after }, setting, () => isProseAt(at))) continue;
    const mailbox = after ? '' : (MAILBOX.exec(before)?.[0] ?? '');
    if (!add(at, mailbox + name + after) && after) add(at, name);
  }

  for (const { index, 0: tail } of findIps(text)) {
    if (setting === 'data' || taken.has(index)) continue;
    const lead = text.slice(Math.max(0, index - 20), index);
    const first = /(?<![\w.:-])[\da-f]{1,4}$|(?<=[a-z]:)\d{1,3}$/i.exec(lead)?.[0];
    if (!first || VERSION.test(lead.slice(0, -first.length))) continue;
    if (tail.startsWith(':')) add(index, `[${first}${tail}]`);
    else if (/^[1-9]\d*$/.test(first)) add(index, first + tail);
  }
  return mentions;
}

interface DottedName {
  name: string;
  label: string;
  ending: Ending;
  before: string;
  /** Its port and path. */
  after: string;
}

function isHost(
  { name, label, ending, before, after }: DottedName,
  setting: Setting,
  isProse: () => boolean,
) {
  if (/^www\./i.test(name) || (/[:"'(=]\/\/$/.test(before) && ending !== 'file')) return true;
  const isInPath = /[/\\]$/.test(before);
  const hasPath = !isInPath && /^(?::\d{2,5})?\/[\w~?$<{-]/.test(after);
  if (setting === 'data') return ending === 'plain' && (hasPath || /[\w-]{4}\.\w{3,}$/.test(name));
  if (/\w@$/.test(before)) return true;
  if (ending === 'file') {
    // `SKILL.md/README.md` lists two files.
    const isList = /^(?:md|py)$/i.test(label) && /^\/[\w.-]+\.\w+$/.test(after);
    return (hasPath && !isList) || CALLS_IT_HOST.test(before);
  }
  if (NO_HOSTS.has(name.toLowerCase())) return false;
  const labels = name.toLowerCase().split('.');
  const isProperty = RECEIVERS.has(labels[0] ?? '') && (labels.length === 2 || ending === 'word');
  const isAnnounced = () => NAMES_HOST.test(before) || SENDS_TO.test(before);
  if (ending === 'plain')
    return !isProperty || hasPath || /^(?:com|org)$/i.test(label) || isAnnounced() || isProse();

  // `System.IO`, `32.GB`, `page_one.top` and `rows[0].cell.id`.
  const isCode = isProperty || (/[a-z]|^\d/.test(name) && /[A-Z]/.test(label)) || /[.$@)\]]$/.test(before);
  if (isCode) return ending === 'likely' && hasPath && isAnnounced();
  if (hasPath || /^:\d{2,5}$/.test(after) || isAnnounced()) return true;
  if (isInPath || name.includes('_')) return false;
  if (ending === 'likely' && (/["'`]$|\w=$|\w: $/.test(before) || name.includes('-'))) return true;
  return !/[a-z][A-Z]/.test(name) && isProse();
}

function matchAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? '';
}

const restAt = (text: string, at: number) =>
  matchAt(REST, text, at).replace(RUN_ON, '').replace(TRAILING, '');

/** Tells whether a position is outside Markdown's code. Positions must be asked for in order. */
function proseFinder(text: string): (at: number) => boolean {
  const code = /^[ \t>]{0,16}(```|~~~)[^]*?(?:^[ \t>]{0,16}\1|$(?![^]))|`[^`\n]{1,500}`/gm;
  let [start, end] = [0, 0];
  return (at) => {
    while (end <= at) {
      const found = code.exec(text);
      [start, end] = found ? [found.index, code.lastIndex] : [Infinity, Infinity];
    }
    return at < start;
  };
}
