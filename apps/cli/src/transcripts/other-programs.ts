import { isObject } from '#libs/shared/kernel';

type Line = Record<string, unknown>;

const has = (line: Line, ...fields: string[]) => fields.every((field) => field in line);

/** Files that people take for transcripts, each with a line that only it has. */
const FORMATS: [name: string, matches: (line: Line) => boolean][] = [
  ['a session of an early Codex, whose lines have no times', (line) => has(line, 'record_type')],
  ["Codex's history of prompts", (line) => has(line, 'session_id', 'ts', 'text')],
  ['the output of "codex exec"', ({ type }) => type === 'thread.started'],
  ['a session of Gemini CLI', (line) => has(line, 'projectHash') || line.type === 'gemini'],
  ['a session of GitHub Copilot CLI', ({ type }) => type === 'session.start' || type === 'user.message'],
  ['a transcript of Cursor', (line) => has(line, 'role') && isObject(line.message) && !has(line, 'type')],
  ["Claude Code's history of prompts", (line) => has(line, 'display', 'pastedContents')],
  ['the output of "claude -p"', (line) => line.subtype === 'init' && has(line, 'session_id')],
];

export const otherFormatOf = (line: Line): string | undefined =>
  FORMATS.find(([, matches]) => matches(line))?.[0];
