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
  return hasSyntax(text) || SIGNS.test(text.replaceAll('\\\n', '').replace(QUOTING, ''));
}

const hasSyntax = (text: string) => text.length > 1 && (SYNTAX.test(text) || VARIABLE_FIRST.test(text));

/** `mayAct` for the logical lines of one text. A single pass over it rules out most of them. */
export function mayActIn(text: string): (line: Line) => boolean {
  const plain = text.replace(QUOTING, '');
  const signed = new Set(SIGNS.placesIn(plain).map(lineCounter(plain)));
  return ({ text: line, index, isJoined }) =>
    isJoined || signed.has(index) ? mayAct(line) : hasSyntax(line);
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
  /** It is more than one line of the text. */
  isJoined: boolean;
}

/** Lines, with those that end in a backslash or a dangling pipe joined to the next. */
export function logicalLines(text: string): Line[] {
  const joined: Line[] = [];
  const lines = text.split('\n');
  for (let index = 0; index < lines.length; index++) {
    const first = index;
    while (index + 1 < lines.length && continues(lines[index] ?? '', lines[index + 1] ?? '')) index += 1;
    joined.push({
      text: first === index ? (lines[index] ?? '') : lines.slice(first, index + 1).join('\n'),
      index: first,
      isJoined: first < index,
    });
  }
  return joined;
}

function continues(line: string, next: string): boolean {
  if (line === '') return false;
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
  let ends: number[] | undefined;
  return (position) => {
    ends ??= positionsOf('\n', text);
    return countBelow(ends, position);
  };
}

function positionsOf(character: string, text: string): number[] {
  const positions: number[] = [];
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) positions.push(at);
  return positions;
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
