/** How a match may start. */
export interface Opening {
  /** In the symbols of `SYMBOL_OF`. Empty if it may start with anything. */
  text: string;
  /** The pattern has `\b` before it. */
  isAtBoundary: boolean;
  /** What follows in the pattern follows this text directly. */
  isWhole: boolean;
}

export const LONGEST = 6;
const MAX_OPENINGS = 2000;
const MAX_CLASS = 12;
const TOKEN =
  /\((?:\?(?:<?[=!]|:|<\w+>))?|\[(?:\\[^]|[^\\\]])*\]|\\(?:[pPu]\{[^}]*\}|u[\da-fA-F]{4}|x[\da-fA-F]{2}|k<\w+>|c.|\d+|[^])|[^]/gu;
const QUANTIFIED = new RegExp(String.raw`(${TOKEN.source})(?:([*+?]|\{\d+(?:,\d*)?\})\??)?`, 'gu');
const EMPTY: Opening = { text: '', isAtBoundary: false, isWhole: true };
const ANYTHING: Opening = { ...EMPTY, isWhole: false };
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', d: '0', s: ' \n\t\r\v\f\u00a0' };

export const SYMBOLS = 128;

/** By character. Letters lose their case, all digits are one, and so are blanks and nearly all beyond ASCII. */
export const SYMBOL_OF = new Uint8Array(0x10000).fill(SYMBOLS - 1);
for (let code = 0; code < SYMBOLS; code++)
  SYMBOL_OF[code] = code >= 0x41 && code <= 0x5a ? code + 0x20 : code;
for (const blank of '\t\v\f\r') SYMBOL_OF[blank.charCodeAt(0)] = 0x20;
SYMBOL_OF.fill(0x30, 0x30, 0x3a);
// The symbols that capitals have left go to what has no case and is no blank: arrows and lines, and East Asian scripts.
SYMBOL_OF.fill(0x41, 0x2190, 0x2c00);
for (let code = 0x3040; code < 0xa000; code += 0x40)
  SYMBOL_OF.fill(0x42 + ((code >> 6) % 24), code, code + 0x40);
SYMBOL_OF.fill(0x5a, 0xac00, 0xd800);
// The two signs that fold into ASCII.
SYMBOL_OF[0x212a] = 0x6b;
SYMBOL_OF[0x17f] = 0x73;

/** Every match of the pattern starts with one of these. What is not understood counts as anything. */
export function openingsOf({ source }: RegExp): Opening[] {
  const tokens = [...source.matchAll(QUANTIFIED)];
  let at = 0;

  function choice(): Opening[] {
    const all: Opening[] = [];
    let openings = [EMPTY];
    for (let token = tokens[at]?.[1]; token !== undefined && token !== ')'; token = tokens[at]?.[1]) {
      at += 1;
      if (token === '|') {
        all.push(...openings);
        openings = [EMPTY];
      } else if (openings.some(({ isWhole }) => isWhole)) {
        const item = token.startsWith('(') ? group(token) : atom(token);
        openings = followedBy(openings, repeated(item, tokens[at - 1]?.[2]));
      } else if (token.startsWith('(')) skipGroup();
    }
    at += 1;
    return [...all, ...openings];
  }

  function group(bracket: string): Opening[] {
    if (!/[=!]$/.test(bracket)) return choice();
    skipGroup();
    return [EMPTY];
  }

  function skipGroup(): void {
    for (let depth = 1; depth > 0; at++) {
      const token = tokens[at]?.[1] ?? ')';
      depth += token.startsWith('(') ? 1 : token === ')' ? -1 : 0;
    }
  }

  return choice();
}

function atom(token: string): Opening[] {
  if (token === '\\b') return [{ ...EMPTY, isAtBoundary: true }];
  if (token === '^' || token === '$' || token === '\\B') return [EMPTY];
  const isClass = token.startsWith('[');
  const members = isClass ? token.slice(1, -1) : token;
  // Ranges, negations and the escapes that stand for many characters.
  if (token === '.' || (token.length === 2 && !isClass && !token.startsWith('\\'))) return [ANYTHING];
  if (
    (isClass && /^\^|.-./s.test(members)) ||
    /\\(?![ntrds])[a-z\d]/i.test(members) ||
    /\\[NTRDS]/.test(members)
  )
    return [ANYTHING];
  const characters = members.replace(/\\([^])/g, (_, escaped: string) => ESCAPES[escaped] ?? escaped);
  const symbols = new Set(characters.split('').map((each) => SYMBOL_OF[each.charCodeAt(0)] ?? 0));
  if (symbols.size > MAX_CLASS || /[\ud800-\udfff]/.test(characters)) return [ANYTHING];
  return Array.from(symbols, (symbol) => ({ ...EMPTY, text: String.fromCharCode(symbol) }));
}

function repeated(item: Opening[], quantifier: string | undefined): Opening[] {
  if (quantifier === undefined) return item;
  if (quantifier === '?') return [EMPTY, ...item];
  const first = item.map((opening) => ({ ...opening, isWhole: false }));
  return /^(?:\*|\{0)/.test(quantifier) ? [EMPTY, ...first] : first;
}

function followedBy(openings: Opening[], next: Opening[]): Opening[] {
  const isTooMany = openings.length * next.length > MAX_OPENINGS;
  return openings.flatMap((first) => {
    if (!first.isWhole || isTooMany) return { ...first, isWhole: false };
    return next.map(({ text, isAtBoundary, isWhole }) => ({
      text: (first.text + text).slice(0, LONGEST),
      isAtBoundary: first.isAtBoundary || (first.text === '' && isAtBoundary),
      isWhole: isWhole && first.text.length + text.length < LONGEST,
    }));
  });
}
