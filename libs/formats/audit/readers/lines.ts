import { PatternSet } from './pattern-set.js';

const PROGRAMS = `rm rd ri rmdir del erase dd shred wipefs blkdiscard mk(?:fs|e2fs|swap|link) newfs fdisk [sc]fdisk s?gdisk
  parted disk(?:part|util) ln ch(?:mod|own) curl wget nc ncat netcat socat telnet [lst]?ftp scp rsync ssh
  eval (?:ba|z|da)?sh powershell pwsh iex iwr irm printenv (?:invoke|remove|new|format|clear|start|register)-[a-z]+
  base(?:64|32) xxd crontab schtasks launchctl (?:add|set)-(?:content|itemproperty) out-file`;
/** These are everyday words too, so they count only with an argument of the right look. */
const WORDS = String.raw`(?:python[\d.]*|node|ruby|perl|php|source)\s+(?:-|\S{1,200}?\.[a-z])|install\s+-[mo]|format\s+[a-z]:`;
const NAMES = new RegExp(String.raw`\b_{0,2}(?:(?:${PROGRAMS.split(/\s+/).join('|')})(?![a-z0-9])|${WORDS})`);
const PLACES = /-delete\b|\/(?:etc|root|dev)\b|\.(?:ssh\b|aws\b|gnupg\b|env\b|\/\w)/;
const LASTING =
  /\.(?:bash|zsh|z?profile|claude|codex|gemini|cursor|config\/)|authorized_keys|launch(?:agents|daemons)|currentversion|\/var\/spool|\$profile|--(?:dangerously|yolo|permission-mode)/;
/** A tool's subcommands and options that configure, grant or destroy. */
const POWER =
  /(?<=\w) (?:config(?:ure)?|--privileged|(?:remote|repo|mcp|source|marketplace|owner) (?:add|set)|tap|env -w|destroy|delete|push [^`\n]{0,24}(?:-f|--force))\b[ :][^\n]|--(?:registry|(?:extra-)?index-url|(?:cluster)?role|acl)\b|\b(?:usermod|setcap|setenforce|ufw|iptables|spctl|csrutil|systemctl|netsh|setx|psql|mysql|s3 r[mb]|add-trusted-cert|add-apt-repository|set-mppreference)\b|\.git\/hooks/;
const SHARING =
  /git (?:push|remote|send)|gh (?:gist|repo edit)|(?:s3|gs):\/\/|rclone|http\.server|ngrok|cloudflared|tmate|pastebinit|wormhole|\bmail -|\$\{?\w*(?:token|key|secret|password)|\| ?\w+ .{0,80}:\/\//;
const SYNTAX = /\.\.[\\/]|\$[('{@*]/;
const VARIABLE_FIRST = /^\s*(?:\$\w|(?:export )?\w+=)/;
const QUOTING = /['"\\`^]+/g;
const SIGNS = new PatternSet([NAMES, PLACES, LASTING, POWER, SHARING].map((sign) => new RegExp(sign, 'i')));

/** Whether text could hold an act that a rule judges. Quotes and escapes are dropped first, so they hide nothing. */
export function mayAct(text: string): boolean {
  if (text.length < 2) return false;
  return (
    SYNTAX.test(text) ||
    VARIABLE_FIRST.test(text) ||
    SIGNS.test(text.replaceAll('\\\n', '').replace(QUOTING, ''))
  );
}

/** A text without its body where frontmatter plainly ends, so that a search can spare the parser. */
export function upToBody(text: string): string {
  const end = text.startsWith('---\n') ? text.indexOf('\n---\n', 4) : -1;
  return end < 0 ? text : text.slice(0, end);
}

export interface Line {
  text: string;
  /** Counted from 0. */
  index: number;
  /** What `mayAct` says of it. */
  acts: boolean;
}

/**
 * The lines that may act, and those that `isWanted` asks for. One that ends in a backslash or a dangling pipe is
 * joined to the next. A single pass over the text rules out most of them.
 */
export function linesThatMayAct(text: string, isWanted?: (line: string) => boolean): Line[] {
  const plain = text.replace(QUOTING, '');
  const signed = SIGNS.placesIn(plain)
    .map(lineCounter(plain))
    .sort((a, b) => b - a);
  const hasSyntax = SYNTAX.test(text);
  const hasVariables = text.includes('=') || text.includes('$');
  const found: Line[] = [];
  const lines = text.split('\n');
  for (let index = 0; index < lines.length; index++) {
    const first = index;
    let line = lines[index] ?? '';
    if (line === '') continue;
    while (index + 1 < lines.length && continues(lines[index] ?? '', lines[index + 1] ?? '')) index += 1;
    let isSuspect = first < index;
    if (isSuspect) line = lines.slice(first, index + 1).join('\n');
    for (; (signed.at(-1) ?? Infinity) <= index; signed.pop()) isSuspect = true;
    isSuspect ||= (hasSyntax && SYNTAX.test(line)) || (hasVariables && VARIABLE_FIRST.test(line));
    const acts = isSuspect && mayAct(line);
    if (acts || isWanted?.(line)) found.push({ text: line, index: first, acts });
  }
  return found;
}

function continues(line: string, next: string): boolean {
  if (line[line.length - 1] === '\\') return true;
  const trimmed = line.trimEnd();
  if (trimmed[trimmed.length - 1] === '|') return !line.trimStart().startsWith('|');
  return hasOpenSpan(line) && hasOpenSpan(next);
}

function hasOpenSpan(line: string): boolean {
  let isOpen = false;
  for (let at = line.indexOf('`'); at >= 0; at = line.indexOf('`', at + 1)) isOpen = !isOpen;
  return isOpen;
}

/** Maps positions in a text to the number of line ends before them. */
export function lineCounter(text: string): (position: number) => number {
  const ends: number[] = [];
  let read = 0;
  return (position) => {
    while (read < position) {
      const end = text.indexOf('\n', read);
      if (end >= 0) ends.push(end);
      read = end < 0 ? Infinity : end + 1;
    }
    return countBelow(ends, position);
  };
}

export function countBelow(sorted: readonly number[], limit: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? Infinity) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
