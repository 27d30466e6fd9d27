import type { TokenUsage } from '#libs/shared/contracts';
import { isReportTool, sha256, skillOfCommand, skillOfTool, type SkillUse } from '#libs/shared/kernel';
import { ClaudeSteps } from './claude-steps.js';
import { textOf, type Block, type Entry } from './entry.js';
import { noteReport } from './report.js';
import { versionIn } from './skill-reads.js';
import { sumOf, tokensIn } from './tokens.js';
import { isAddressed, isUsableId, newTurn, type SkillLoad, type Turn } from './turn.js';
import { readUserText } from './user-text.js';

const SKILL_TEXT = /^Base directory for this skill: (.*)\n/;

function idOf({ promptId, uuid, sessionId, timestamp }: Entry): string {
  return [promptId, uuid].find(isUsableId) ?? sha256(`${sessionId ?? ''} ${timestamp}`);
}

/** Gathers the entries of one of Claude Code's transcripts into turns, and holds only the last. */
export class TurnReader {
  private turn?: Turn;
  private replyId?: string;
  private readonly steps = new ClaudeSteps();
  /** Claude Code answered the turn itself. The next prompt may have the same id. */
  private wasLocal = false;
  /** The load whose text comes next. */
  private loading?: SkillLoad;
  /** The calls whose results are still to come. */
  private readonly calls = new Map<string | undefined, Block & { cwd?: string }>();
  /** Each line of a reply repeats its usage, and the last has the final figures. */
  private readonly replyTokens = new Map<unknown, TokenUsage>();

  /** Gives the turn before, if this entry starts a new one. */
  read(entry: Entry): Turn | undefined {
    if (entry.isMeta) this.readSkillText(textOf(entry));
    if (entry.isMeta || entry.isCompactSummary) return undefined;
    const results = entry.message.content.filter(({ type }) => type === 'tool_result');
    const said = entry.type === 'user' ? readUserText(textOf(entry)) : undefined;
    if (said?.kind === 'other') this.readNotification(textOf(entry));
    const speaks = results.length === 0 && (said?.kind === 'prompt' || said?.kind === 'other');
    const { turn } = this;
    const startsTurn = idOf(entry) !== turn?.id || (this.wasLocal && !turn.hasReply);
    if (speaks && startsTurn) return this.start(entry, said.kind === 'prompt' ? said : {});

    const isTyped = said?.kind === 'prompt' && said.prompt !== '' && said.prompt !== turn?.prompt;
    if (!turn) return isTyped ? this.start(entry, said) : undefined;
    if (isTyped) turn.asides++;
    if (said?.kind === 'output' && results.length === 0) {
      this.wasLocal = true;
      return undefined;
    }
    for (const result of results) this.readResult(turn, result, entry);
    if (said?.kind === 'interruption') Object.assign(turn, { isInterrupted: true, isOpen: false });
    else if (!said && !this.readReply(turn, entry)) return undefined;
    turn.endedAt = Math.max(turn.endedAt, entry.timestamp);
    return undefined;
  }

  readNotification(text: string): void {
    this.steps.readNotification(text);
  }

  /** False if the turn that it holds is none that a person could mean. */
  rate(rating: Turn['rating']): boolean {
    const { turn } = this;
    if (!turn || !isAddressed(turn)) return false;
    turn.rating = rating;
    return true;
  }

  /** The transcript's last turn. */
  end(): Turn | undefined {
    return this.turn && { ...this.turn, tokens: sumOf([...this.replyTokens.values()]) };
  }

  private start(entry: Entry, { prompt, command }: { prompt?: string; command?: string }): Turn | undefined {
    const before = this.end();
    const { sessionId, cwd, timestamp } = entry;
    this.calls.clear();
    this.wasLocal = false;
    this.loading = undefined;
    this.replyTokens.clear();
    this.turn = newTurn({ id: idOf(entry), agent: 'claude-code', sessionId, cwd, prompt }, timestamp);
    this.turn.steps = [];
    if (command) this.noteLoad(this.turn, skillOfCommand(command), timestamp);
    return before && { ...before, isOpen: false };
  }

  /** False for a reply that Claude Code made up, as it does when a session is resumed. */
  private readReply(turn: Turn, entry: Entry): boolean {
    const { id, model, content, usage, stop_reason: stopReason } = entry.message;
    if (entry.isApiErrorMessage) {
      Object.assign(turn, { isFaulted: true, isInterrupted: false, hasReply: true, isOpen: false });
      return true;
    }
    if (model === '<synthetic>') return false;

    const tokens = tokensIn('claude-code', usage);
    if (tokens) this.replyTokens.set(id ?? entry, tokens);
    const calls = content.filter(({ type }) => type === 'tool_use');
    for (const call of calls) {
      this.calls.set(call.id, { ...call, cwd: entry.cwd });
      if (call.name) turn.tools.add(call.name);
    }
    // One reply spans several lines, and the answer is the last reply that has text.
    const text = textOf(entry).trim();
    if (text) {
      turn.answer = id && id === this.replyId && turn.answer ? `${turn.answer}\n${text}` : text;
      this.replyId = id;
    }
    const isOpen = !text || calls.length > 0 || stopReason === 'tool_use';
    Object.assign(turn, {
      model: model ?? turn.model,
      isFaulted: false,
      isInterrupted: false,
      hasReply: true,
      isOpen,
    });
    return true;
  }

  private readResult(
    turn: Turn,
    { tool_use_id: id, is_error: failed, content }: Block,
    { timestamp: at, toolUseResult }: Entry,
  ): void {
    const { name = '', input, cwd } = this.calls.get(id) ?? {};
    this.calls.delete(id);
    const result = content?.map(({ text }) => text ?? '').join('\n') ?? '';
    if (!failed && isReportTool(name)) noteReport(turn, input?.outcome, result);
    for (const step of this.steps.of(name, input ?? {}, result, !!failed, toolUseResult))
      turn.steps?.push(step.kind === 'command' && cwd !== turn.cwd ? Object.assign(step, { cwd }) : step);
    const skill = failed ? undefined : skillOfTool(name, input);
    if (skill) this.noteLoad(turn, skill, at, content?.[0]?.text);
  }

  private noteLoad(turn: Turn, { name, overMcp }: SkillUse, at: number, result = ''): void {
    const load = { name, at, overMcp, version: overMcp ? versionIn(result) : undefined };
    if (!turn.skills.some((other) => other.name === name && other.overMcp === overMcp))
      turn.skills.push(load);
    turn.steps?.push({ kind: 'load', name });
    this.loading = load;
  }

  private readSkillText(text: string): void {
    const folder = SKILL_TEXT.exec(text)?.[1];
    if (!this.loading || folder === undefined) return;
    Object.assign(this.loading, { folder, body: text.replace(SKILL_TEXT, '') });
    this.loading = undefined;
  }
}
