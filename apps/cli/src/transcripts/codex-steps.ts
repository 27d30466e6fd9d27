import { fileURLToPath } from 'node:url';
import { excerptOf, filesPatchedBy, type CommandStep, type Step } from '#libs/formats/evidence';
import { isObject, parseJson } from '#libs/shared/kernel';

type Fields = Record<string, unknown>;

const EXIT_CODE = /^(?:Process exited with code|Exit code:?) (-?\d+)\r?$/m;
const SESSION = /^Process running with session ID (\d+)/m;
const PATCH_FAILED =
  /^(?:apply_patch )?(?:verification failed|failed|error|invalid patch|patch rejected|aborted)/im;

/** What a call of a shell tool gave back, in any of the forms that Codex has had. */
export function shellResultIn(text: string): { exitCode?: number; session?: string; output: string } {
  const json = text.startsWith('{') && parseJson(text);
  if (isObject(json) && typeof json.output === 'string') {
    const code = isObject(json.metadata) ? json.metadata.exit_code : json.exit_code;
    return { exitCode: typeof code === 'number' ? code : undefined, output: json.output };
  }
  const start = /^Output:\n?/m.exec(text);
  const head = text.slice(0, start?.index ?? 200);
  const code = EXIT_CODE.exec(head)?.[1];
  const output = start ? text.slice(start.index + start[0].length) : text;
  return { exitCode: code ? Number(code) : undefined, session: SESSION.exec(head)?.[1], output };
}

export function folderOf(place: unknown): string | undefined {
  const text = typeof place === 'string' ? place : undefined;
  try {
    return text?.startsWith('file:') ? fileURLToPath(text) : text;
  } catch {
    return undefined;
  }
}

/** A program's arguments as one line. */
function lineOf(command: unknown): string | undefined {
  if (!Array.isArray(command)) return typeof command === 'string' ? command : undefined;
  const words = command.filter((word) => typeof word === 'string');
  if (words.length === 3 && /^-l?c$/.test(words[1] ?? '')) return words[2];
  return words.map((word) => `'${word.replaceAll("'", String.raw`'\''`)}'`).join(' ');
}

function editsIn(patch: string): Step[] {
  const linesWith = (sign: string) =>
    excerptOf(
      patch
        .split('\n')
        .filter((line) => line.startsWith(sign))
        .join('\n'),
    );
  const changed = { added: linesWith('+'), removed: linesWith('-') };
  return filesPatchedBy(patch).map((path) => ({ kind: 'edit', path, ...changed }));
}

/** Makes steps of one turn's calls. Codex tells of most twice: as the model's call, and as an event. */
export class CodexSteps {
  readonly steps: Step[] = [];
  /** By the id of a call that began or asked after each. */
  private readonly commands = new Map<unknown, CommandStep>();
  private readonly sessions = new Map<string, CommandStep>();
  private readonly patches = new Map<unknown, string>();

  readCall(id: unknown, tool: string, input: Fields, text = ''): void {
    const command = lineOf(input.cmd ?? input.command);
    const session = this.sessions.get(String(input.session_id));
    const patch = input.input ?? input.patch;
    if (tool === 'apply_patch') this.patches.set(id, typeof patch === 'string' ? patch : text);
    else if (tool.endsWith('spawn_agent')) this.steps.push({ kind: 'delegation' });
    else if (tool === 'write_stdin' && session) this.commands.set(id, session);
    else if (command && !tool.startsWith('mcp__')) this.commands.set(id, this.begin(command, input.workdir));
  }

  readOutput(id: unknown, text: string): void {
    const { exitCode, session, output } = shellResultIn(text);
    const patch = this.patches.get(id);
    if (patch && !exitCode && !PATCH_FAILED.test(output)) this.steps.push(...editsIn(patch));
    const step = this.commands.get(id);
    if (!step || step.exitCode !== undefined) return;
    if (session) this.sessions.set(session, step);
    Object.assign(step, { exitCode, output: excerptOf(step.output + output) });
  }

  readExecution({
    id,
    call_id: callId,
    command,
    exit_code: code,
    aggregated_output: whole,
    stdout,
    stderr,
    status,
    cwd,
  }: Fields): void {
    const line = lineOf(command) ?? '';
    const step =
      this.commands.get(id ?? callId) ??
      [...this.commands.values()].findLast((each) => each.command === line && each.exitCode === undefined) ??
      this.begin(line, cwd);
    this.commands.set(id ?? callId, step);
    const parts = (whole ? [whole] : [whole, stdout, stderr]).filter((part) => typeof part === 'string');
    if (typeof code !== 'number' || code < 0 || status === 'declined' || parts.length === 0) return;
    Object.assign(step, { exitCode: code, output: excerptOf(parts.filter(Boolean).join('\n')) });
  }

  readFileChange({ changes, status, success }: Fields): void {
    if (!isObject(changes) || (status !== 'completed' && success !== true)) return;
    for (const path of Object.keys(changes)) this.steps.push({ kind: 'edit', path });
  }

  private begin(command: string, cwd: unknown): CommandStep {
    const step: CommandStep = { kind: 'command', command, output: '', cwd: folderOf(cwd) };
    this.steps.push(step);
    return step;
  }
}
