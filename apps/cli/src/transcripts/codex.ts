import { isObject, isReportTool, parseJson, sha256, skillOfTool } from '#libs/shared/kernel';
import { CodexSteps, folderOf, shellResultIn } from './codex-steps.js';
import { noteReport } from './report.js';
import { normaliseRemote } from './repository.js';
import { skillFolderOf, skillFoldersReadBy, skillNameOf, versionIn } from './skill-reads.js';
import { sumOf, tokensIn } from './tokens.js';
import { addLoad, isUsableId, newTurn, type Turn } from './turn.js';

type Fields = Record<string, unknown>;

/** A line of one of Codex's session files. */
export interface CodexEntry {
  type: string;
  timestamp: number;
  payload: Fields;
}

const MENTIONED_SKILL = /^<skill>\n<name>(.+)<\/name>\n<path>(.+)<\/path>\n([^]*?)(?:\n<\/skill>)?$/;
const CALLS: unknown[] = ['function_call', 'custom_tool_call', 'local_shell_call'];
/** What Codex itself says in the user's name. */
const INJECTED = /^(?:<|# AGENTS\.md|$)/;
const FRONTMATTER = /^---\r?\n[^]*?\n---\r?\n/m;

const fieldsOf = (value: unknown): Fields => (isObject(value) ? value : {});
const textIn = (value: unknown) => (typeof value === 'string' ? value : undefined);

const textOf = (content: unknown): string =>
  Array.isArray(content)
    ? content.flatMap((part) => textIn(fieldsOf(part).text) ?? []).join('\n')
    : (textIn(content) ?? '');

function bodyIn(file: string): string {
  const found = FRONTMATTER.exec(file);
  return found ? file.slice(found.index + found[0].length) : file;
}

/** Gathers a session's entries into turns, and holds only the last. It may begin in the midst of a file. */
export class CodexTurnReader {
  private turn?: Turn;
  /** Codex gave the turn its id. Its early releases gave none. */
  private isNamed = false;
  private session: Pick<Turn, 'sessionId' | 'cwd' | 'repository' | 'model'> = {};
  private isSubagent = false;
  private steps = new CodexSteps();
  /** The file tells of messages as events too, which say better who spoke. */
  private hasEvents = false;
  /** A prompt for which no event has come. */
  private unannounced?: { prompt: string; at: number };
  private totalTokens?: unknown;
  /** The calls whose output is still to come. */
  private readonly calls = new Map<unknown, Fields>();

  /** Gives the turn before, if this entry starts a new one. */
  read({ type, timestamp: at, payload }: CodexEntry): Turn | undefined {
    if (type === 'session_meta') this.readSession(payload);
    const before = this.turn;
    const { turn_id: id } = payload;
    const begins = type === 'turn_context' || payload.type === 'task_started';
    if (begins && isUsableId(id) && id !== before?.id) this.start(at, id);
    else if (payload.type === 'user_message' && !(this.isNamed && before?.isOpen)) this.start(at);
    if (type === 'turn_context') this.readContext(payload);
    if (type === 'response_item' && !this.hasEvents) this.readBareItem(payload, at);

    const { turn } = this;
    if (turn && type === 'event_msg') this.readEvent(turn, payload, at);
    if (turn && type === 'response_item') this.readItem(turn, payload, at);
    return before && before !== turn ? { ...before, isOpen: false } : undefined;
  }

  /** The session's last turn. */
  end(): Turn | undefined {
    return this.turn;
  }

  /** In a file without events, a turn begins once a prompt is answered. */
  private readBareItem({ role, content }: Fields, at: number): void {
    const prompt = role === 'user' ? textOf(content).trim() : '';
    if (!INJECTED.test(prompt) && !this.isNamed && !this.isSubagent) this.unannounced = { prompt, at };
    if (!this.unannounced || (role !== undefined && role !== 'assistant')) return;
    this.start(this.unannounced.at);
    Object.assign(this.turn ?? {}, { prompt: this.unannounced.prompt });
    this.unannounced = undefined;
  }

  private readSession({ id, cwd, git, source }: Fields): void {
    // A fork goes on with the first line of the session that it came from.
    if (this.session.sessionId) return;
    const repository = normaliseRemote(textIn(fieldsOf(git).repository_url) ?? '');
    this.session = { sessionId: textIn(id), cwd: textIn(cwd), repository };
    this.isSubagent = 'subagent' in fieldsOf(source);
  }

  private readContext({ cwd, model }: Fields): void {
    const context = { cwd: textIn(cwd) ?? this.session.cwd, model: textIn(model) ?? this.session.model };
    Object.assign(this.session, context);
    if (this.turn?.isOpen) Object.assign(this.turn, context);
  }

  private start(at: number, id?: string): void {
    this.isNamed = id !== undefined;
    this.calls.clear();
    const start = { id: id ?? sha256(`${this.session.sessionId ?? ''} ${at}`), agent: 'codex' } as const;
    this.steps = new CodexSteps();
    this.turn = { ...newTurn(start, at), ...this.session, steps: this.steps.steps };
  }

  private readEvent(turn: Turn, event: Fields, at: number): void {
    const item = fieldsOf(event.item);
    switch (event.type === 'item_completed' ? item.type : event.type) {
      case 'user_message':
      case 'UserMessage':
        this.hasEvents = true;
        if (turn.prompt !== undefined) turn.asides++;
        else if (!this.isSubagent) turn.prompt = textOf(event.message ?? item.content).trim();
        break;
      case 'agent_message':
      case 'AgentMessage':
        turn.answer = textOf(event.message ?? item.content).trim();
        Object.assign(turn, { hasReply: true, isFaulted: false });
        break;
      case 'token_count':
        this.readTokens(turn, fieldsOf(event.info));
        return;
      case 'exec_command_begin':
      case 'exec_command_end':
        this.steps.readExecution(event);
        return;
      case 'FileChange':
      case 'patch_apply_end':
        this.steps.readFileChange({ ...event, ...item });
        return;
      case 'error':
        turn.isFaulted = true;
        return;
      case 'CommandExecution':
        this.steps.readExecution(item);
        if (item.exit_code === 0) this.noteReads(turn, item.command, item.cwd, item.aggregated_output, at);
        return;
      case 'McpToolCall':
        if (item.status === 'completed') this.noteMcpCall(turn, item, item.result, at);
        return;
      case 'mcp_tool_call_end':
        this.noteMcpCall(turn, fieldsOf(event.invocation), fieldsOf(event.result).Ok, at);
        return;
      case 'task_complete':
        turn.answer = textIn(event.last_agent_message)?.trim() ?? turn.answer;
        if (event.error) turn.isFaulted = true;
        Object.assign(turn, { hasReply: true, isOpen: false });
        break;
      case 'turn_aborted':
        Object.assign(turn, { isInterrupted: true, isOpen: false });
        break;
      default:
        return;
    }
    turn.endedAt = Math.max(turn.endedAt, at);
  }

  /** Codex repeats the last reply's figures whenever its rate limits change. */
  private readTokens(turn: Turn, { total_token_usage: total, last_token_usage: last }: Fields): void {
    const { total_tokens: totalTokens } = fieldsOf(total);
    if (totalTokens === undefined || totalTokens === this.totalTokens) return;
    this.totalTokens = totalTokens;
    turn.tokens = sumOf([turn.tokens, tokensIn('codex', last)]);
  }

  private readItem(turn: Turn, item: Fields, at: number): void {
    const { type, namespace } = item;
    const id = item.call_id ?? item.id;
    const name = type === 'local_shell_call' ? 'shell' : item.name;
    if (!this.hasEvents && item.role === 'assistant')
      Object.assign(turn, {
        answer: textOf(item.content).trim(),
        hasReply: true,
        endedAt: Math.max(turn.endedAt, at),
      });
    if (type === 'message' && item.role === 'user') this.noteMention(turn, textOf(item.content), at);
    if (CALLS.includes(type) && typeof name === 'string') {
      const tool = typeof namespace === 'string' ? `${namespace.replace(/__$/, '')}__${name}` : name;
      const input = fieldsOf(
        typeof item.arguments === 'string' ? parseJson(item.arguments) : (item.arguments ?? item.action),
      );
      // Hooks call each of Codex's shell tools Bash.
      turn.tools.add((input.cmd ?? input.command) === undefined || tool.startsWith('mcp__') ? tool : 'Bash');
      this.calls.set(id, input);
      this.steps.readCall(id, tool, input, textIn(item.input ?? item.arguments));
      Object.assign(turn, { hasReply: true, endedAt: Math.max(turn.endedAt, at) });
    }
    if (!CALLS.some((call) => type === `${String(call)}_output`)) return;
    const { cmd, command, workdir } = this.calls.get(id) ?? {};
    this.calls.delete(id);
    const text = isObject(item.output)
      ? (textIn(item.output.content) ?? JSON.stringify(item.output))
      : textOf(item.output);
    this.steps.readOutput(id, text);
    const { exitCode, output } = shellResultIn(text);
    if (!exitCode) this.noteReads(turn, cmd ?? command, workdir, output, at);
  }

  private noteMention(turn: Turn, text: string, at: number): void {
    const [, name, path = '', file = ''] = MENTIONED_SKILL.exec(text) ?? [];
    const folder = skillFolderOf(path, turn.cwd ?? '');
    if (name && folder) addLoad(turn, { name, overMcp: false, at, folder, body: bodyIn(file) });
  }

  private noteReads(turn: Turn, command: unknown, cwd: unknown, output: unknown, at: number): void {
    for (const folder of skillFoldersReadBy(command, folderOf(cwd) ?? turn.cwd ?? ''))
      addLoad(turn, { name: skillNameOf(folder), overMcp: false, at, folder, body: bodyIn(textOf(output)) });
  }

  private noteMcpCall(turn: Turn, call: Fields, result: unknown, at: number): void {
    if (!isObject(result) || result.isError === true) return;
    const tool = `mcp__${textOf(call.server)}__${textOf(call.tool)}`;
    if (isReportTool(tool)) noteReport(turn, fieldsOf(call.arguments).outcome, textOf(result.content));
    const use = skillOfTool(tool, fieldsOf(call.arguments));
    if (use) addLoad(turn, { ...use, at, version: versionIn(result) });
  }
}
