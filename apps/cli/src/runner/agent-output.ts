import { basename, sep } from 'node:path';
import { MAX_USAGE_NAMES, USAGE_NAME } from '#libs/shared/contracts';
import { skillOfTool } from '#libs/shared/kernel';
import { skillFolderOf, skillFoldersReadBy, skillNameOf } from '../transcripts/skill-reads.js';
import { tokensIn } from '../transcripts/tokens.js';
import { eventsIn, isJsonLine, type AgentEvent, type Block, type Item } from './agent-events.js';

/** More than the server keeps, since a monitor compares all that it is sent. */
export const MAX_OUTPUT_CHARACTERS = 100_000;
const MAX_LINE_CHARACTERS = 4 << 20;
const MAX_OPEN_CALLS = 1000;
const SKILL_FOLDER = /\/(?:\.(?:claude|agents|codex)|plugins\/cache\/.+)\/skills\/[^/]+$/;
const SWITCHED_OFF = /No such tool available: (\w{1,100})\. \1 (?:is disabled|exists but)/;
const CODEX_TOOLS: Record<string, string> = {
  command_execution: 'exec_command',
  file_change: 'apply_patch',
  web_search: 'web_search',
};

interface Load {
  name: string;
  /** It did not come from the work folder. */
  isForeign: boolean;
}

function addTo(names: Set<string>, name: string | undefined): void {
  if (name && USAGE_NAME.test(name) && names.size < MAX_USAGE_NAMES) names.add(name);
}

function totalOf(...given: Parameters<typeof tokensIn>): number | undefined {
  const counts = tokensIn(...given);
  return counts && Object.values<number>({ ...counts }).reduce((sum, count) => sum + count, 0);
}

/** Reads what a command prints, in bounded memory. Plain text is the result as it stands. */
export class AgentOutput {
  model?: string;
  readonly tools = new Set<string>();
  /** By the names that the agent used. */
  readonly skills = new Set<string>();
  /** Those of them that came from a plugin, an MCP server or another folder. */
  readonly foreignSkills = new Set<string>();
  /** The tools that it asked for and was not allowed. */
  readonly denied = new Set<string>();
  /** The tools that its command line took away: those that it then asked for, and the one that loads skills. */
  readonly switchedOff = new Set<string>();
  /** The agent itself said that it failed. */
  isError = false;
  /** It said so of its provider or of itself, and not of the work. */
  isBreakdown = false;
  /** The output is a stream of events that would tell of a load. */
  showsLoads = false;
  /** Tool calls that have ended. */
  steps = 0;
  /** So far, cached input included. */
  tokens?: number;
  costUsd?: number;
  /** How much was printed that is not JSON. */
  plainCharacters = 0;
  private start = '';
  private result?: string;
  private line = '';
  private lastMessage = '';
  private countedMessage?: string;
  private readonly loading = new Map<string | undefined, Load>();

  constructor(
    private readonly cwd = process.cwd(),
    private readonly maxCharacters = MAX_OUTPUT_CHARACTERS,
  ) {}

  get text(): string {
    return this.result ?? this.start;
  }

  get hasResult(): boolean {
    return this.result !== undefined;
  }

  write(chunk: string): void {
    this.start += chunk.slice(0, this.maxCharacters - this.start.length);
    for (const [index, piece] of chunk.split('\n').entries()) {
      if (index > 0) this.endLine();
      if (this.line.length < MAX_LINE_CHARACTERS) this.line += piece;
      if (!isJsonLine(this.line)) this.plainCharacters += piece.length + 1;
    }
  }

  endLine(): void {
    for (const event of eventsIn(this.line)) this.readEvent(event);
    this.line = '';
  }

  private readEvent(event: AgentEvent): void {
    switch (event.type) {
      case 'system':
        addTo(this.denied, event.tool_name);
        if (event.tools) this.showsLoads = true;
        if (event.tools?.includes('Skill') === false) this.switchedOff.add('Skill');
        break;
      case 'assistant':
      case 'user':
        this.readMessage(event);
        break;
      case 'result':
        this.endWith(event.result ?? '', !!(event.is_error || event.subtype?.startsWith('error_')));
        this.isBreakdown =
          !!event.api_error_status ||
          event.terminal_reason === 'api_error' ||
          event.subtype === 'error_during_execution';
        for (const { tool_name: tool } of event.permission_denials ?? []) this.deny(tool ?? 'a tool');
        this.tokens = totalOf('claude-code', event.usage) ?? this.tokens;
        this.costUsd = event.total_cost_usd;
        break;
      case 'thread.started':
        this.showsLoads = true;
        break;
      case 'item.completed':
        this.readItem(event.item);
        break;
      case 'turn.completed':
        this.tokens = totalOf('codex', event.usage);
        this.endWith(this.lastMessage, false);
        break;
      case 'turn.failed':
        this.isBreakdown = true;
        this.endWith(event.error.message, true);
        break;
    }
  }

  private endWith(result: string, isError: boolean): void {
    this.result = result.slice(0, this.maxCharacters);
    this.isError = isError;
  }

  private deny(tool: string): void {
    if (this.denied.size < MAX_USAGE_NAMES) this.denied.add(tool);
  }

  private readMessage(event: Extract<AgentEvent, { message: object }>): void {
    const { id, model, usage, content } = event.message;
    if (model && model !== '<synthetic>' && !event.parent_tool_use_id) this.model = model;
    // Each block of a message repeats its usage.
    const spent = id && id === this.countedMessage ? undefined : totalOf('claude-code', usage);
    if (spent !== undefined) [this.tokens, this.countedMessage] = [(this.tokens ?? 0) + spent, id];
    for (const block of content) this.readBlock(block);
  }

  /** A skill counts as loaded once its call has succeeded. */
  private readBlock({ type, id, name = '', input = {}, ...result }: Block): void {
    if (type === 'tool_use') {
      this.showsLoads = true;
      addTo(this.tools, name);
      const path = name === 'Read' && typeof input.file_path === 'string' ? input.file_path : '';
      const load = this.loadByTool(name, input) ?? this.loadFrom(skillFolderOf(path, this.cwd));
      if (load && this.loading.size < MAX_OPEN_CALLS) this.loading.set(id, load);
    } else if (type === 'tool_result') {
      this.steps++;
      if (result.is_error) addTo(this.switchedOff, SWITCHED_OFF.exec(result.content ?? '')?.[1]);
      else this.count(this.loading.get(result.tool_use_id));
      this.loading.delete(result.tool_use_id);
    }
  }

  private readItem({ type, text = '', command, status, ...item }: Item): void {
    if (type === 'agent_message') this.lastMessage = text;
    const tool = type === 'mcp_tool_call' ? `mcp__${item.server}__${item.tool}` : CODEX_TOOLS[type];
    if (!tool) return;
    this.steps++;
    addTo(this.tools, tool);
    // A command whose approval was refused has failed without starting.
    if (status === 'declined' || (status === 'failed' && item.exit_code === null)) this.deny(tool);
    if (status !== 'completed') return;
    this.count(this.loadByTool(tool, item.arguments));
    for (const folder of skillFoldersReadBy(command, this.cwd)) this.count(this.loadFrom(folder));
  }

  private loadByTool(tool: string, input: Block['input']): Load | undefined {
    const use = skillOfTool(tool, input);
    return use && { name: use.name, isForeign: use.overMcp || use.name.includes(':') };
  }

  private loadFrom(folder: string | undefined): Load | undefined {
    if (!folder || !SKILL_FOLDER.test(folder)) return undefined;
    const isForeign = !folder.startsWith(this.cwd + sep);
    return { name: isForeign ? skillNameOf(folder) : basename(folder), isForeign };
  }

  private count(load: Load | undefined): void {
    addTo(this.skills, load?.name);
    if (load?.isForeign) addTo(this.foreignSkills, load.name);
  }
}
