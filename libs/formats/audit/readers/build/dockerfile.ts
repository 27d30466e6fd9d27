import { parse } from 'jsonc-parser';
import type { Passage } from '../../model/command.js';
import { statementsIn } from './make.js';
import { quoted, weaklyQuoted } from './templates.js';

const INSTRUCTION = /^\s*(?:ONBUILD\s+|HEALTHCHECK\s+(?:--\S+\s+)*)?([A-Z]+)\s+((?:--\S+[\s\\]+)*)(.*)/is;
const HEREDOC = /<<-?['"]?(\w+)['"]?/;

/** The commands that a Dockerfile runs, and the variables that it sets for them. */
export function* dockerfilePassages(text: string, line: number): Generator<Passage> {
  // Docker drops a comment even inside a continued line.
  const statements = statementsIn(
    text.replace(/(?<=\\\n)(?:[ \t]*#.*\n)+/g, (lines) => lines.replace(/.+/g, '\\')),
  );
  for (let at = 0; at < statements.length; at++) {
    const { text: statement = '', index = 0 } = statements[at] ?? {};
    const [, instruction = '', , rest = ''] = INSTRUCTION.exec(statement) ?? [];
    const lines = [rest];
    const mark = instruction === '' ? undefined : HEREDOC.exec(rest)?.[1];
    while (mark && at + 1 < statements.length && lines.at(-1)?.trim() !== mark)
      lines.push(statements[++at]?.text ?? '');
    // With no program in front of it, a here-document is the script.
    const body = mark && rest.startsWith('<<') ? ['', ...lines.slice(1, -1)] : lines;
    const command = commandOf(instruction.toUpperCase(), body.join('\n'));
    if (command)
      yield { language: 'shell', text: command, line: line + index, isRequest: instruction === 'ADD' };
  }
}

function commandOf(instruction: string, rest: string): string | undefined {
  if (/^(?:RUN|CMD|ENTRYPOINT)$/.test(instruction)) {
    const words: unknown = /^\[\s*"[^[]*$/.test(rest) ? parse(rest) : undefined;
    return Array.isArray(words) ? words.map((word) => quoted(String(word))).join(' ') : rest;
  }
  if (instruction === 'ENV' || instruction === 'ARG') {
    const [, name, value] = /^(\w+)[ \t]+(.+)/s.exec(rest) ?? [];
    if (value) return `export ${name}=${weaklyQuoted(value)}`;
    return rest.includes('=') ? `export ${rest}` : undefined;
  }
  const [, address, path] = /^(https?:\S+)\s+(\S+)/.exec(rest) ?? [];
  return instruction === 'ADD' && address ? `curl ${weaklyQuoted(address)} -o ${path}` : undefined;
}
