const MAX_LINES = 12;
const REMARK = /^\s*(?:#(?![{[])|\/\/|--\s|\/?\*|;|%\s|<!--|rem\s|::)/i;
const STRING = /"((?:[^"\\\n]|\\.){0,512})"|'([^'\n]{0,512})'/g;
const RUNS_ON = /(?:[,\\+]|\|>|%>%)\s*$/;
const CARRIES_ON = /^\s*(?:\.\w|\|>|->|\+ )/;
const ASSIGNS =
  /^([^=]{1,120}?)(?:(?<![!<>=])=(?![=>~])|<-| << )|\b(?:for(?:each)?|set)\b(.{1,60}?)\b(?:in|to)\b|\bas (\w+):/;
const KEYWORDS = new Set(
  'my our let var val def mut const final local set if ok err self this string new for await env'.split(' '),
);

/** A line of code in any language, with the lines that carry it on. */
export interface Statement {
  text: string;
  /** Counted from 0. */
  line: number;
  /** The names that it gives a value. */
  sets: string[];
  /** The names that it reads. */
  uses: string[];
}

export function stringsIn(text: string): string[] {
  return Array.from(text.matchAll(STRING), (match) => match[1] ?? match[2] ?? '');
}

/** The words of a string are no names, unless they are filled in. */
function withoutStrings(text: string): string {
  return text.replace(STRING, (string) => ` ${string.match(/(?<=[${%]|\\\()\w+/g)?.join(' ') ?? ''} `);
}

function namesIn(code: string): string[] {
  const names = code.match(/(?<![\w.]|->)[A-Za-z_]\w*|(?<=\b(?:self|this|local|var)\.)\w+/g) ?? [];
  return names.filter((name) => !KEYWORDS.has(name.toLowerCase()));
}

function isOpen(text: string): boolean {
  const code = withoutStrings(text);
  return (
    code.split(/[([]/).length > code.split(/[)\]]/).length ||
    RUNS_ON.test(code) ||
    /=\s*@?\{[^}]*$/.test(code)
  );
}

/** Splits code by the habits that nearly all languages share. */
export function statementsIn(source: string): Statement[] {
  const lines = source
    .split('\n')
    .map((line) => (REMARK.test(line) ? '' : line.replace(/\s(?:#|\/\/) .*/, '')));
  const statements: Statement[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = at;
    let text = lines[at] ?? '';
    if (text.trim() === '') continue;
    while (at - line < MAX_LINES && (isOpen(text) || CARRIES_ON.test(lines[at + 1] ?? '')))
      text += `\n${lines[++at] ?? ''}`;
    const code = withoutStrings(text);
    const [, left, ...others] = ASSIGNS.exec(code) ?? [];
    // In `post(url, body=x)` the sign names an argument, and in `Type name = x` only the last word is set.
    const isArgument = left !== undefined && /\([^)]*$/.test(left);
    const targets = isArgument ? [] : namesIn(left?.replace(/:\s*\w.*/, '') ?? others.join(' '));
    const sets = left?.includes(',') ? targets : targets.slice(-1);
    statements.push({ text, line, sets, uses: namesIn(code.replace(/[(,{]\s*\w+\s*[:=](?![:=])/g, ' ')) });
  }
  return statements;
}
