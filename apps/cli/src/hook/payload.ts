// Reads what each agent hands to a hook. No field can be relied on.
import { statSync } from 'node:fs';
import type { DeviceAgent } from '#libs/shared/contracts';
import {
  isObject,
  isReportTool,
  parseJson,
  rateCommandIn,
  skillOfCommand,
  skillOfTool,
  type SkillUse,
} from '#libs/shared/kernel';
import { identifyCopy } from '../device/copy-identity.js';
import type { AgentFolders } from '../device/device-file.js';
import { outcomeIn } from '../transcripts/report.js';
import { repositoryAt } from '../transcripts/repository.js';
import { skillFolderOf, skillFoldersReadBy, skillNameOf, versionIn } from '../transcripts/skill-reads.js';
import { tokensIn } from '../transcripts/tokens.js';
import { isUsableId, type SkillLoad } from '../transcripts/turn.js';
import { claudeCopyOf, codexCopiesIn, cursorCopiesIn } from './copies.js';
import type { EventKind, Happening, HookEvent, TranscriptMark } from './event.js';

export type Payload = Record<string, unknown>;

/** Far more than is sent, so that a secret which lies across that cut is still found. */
const MAX_TEXT_CHARACTERS = 16_384;
const MAX_LABEL_CHARACTERS = 4096;
const MAX_LOADS = 20;

const KINDS = new Map<unknown, EventKind>(
  Object.entries({
    SessionStart: 'open',
    sessionStart: 'open',
    UserPromptSubmit: 'prompt',
    beforeSubmitPrompt: 'prompt',
    UserPromptExpansion: 'step',
    PostToolUse: 'step',
    postToolUse: 'step',
    afterAgentResponse: 'step',
    Stop: 'end',
    stop: 'end',
    StopFailure: 'end',
    Interrupt: 'end',
    SessionEnd: 'close',
    sessionEnd: 'close',
  } as const),
);

export const kindOf = (payload: Payload): EventKind | undefined => KINDS.get(payload.hook_event_name);

/** Cursor also runs the hooks in Claude Code's settings. Its own hooks report the same events. */
export const isMeantFor = (agent: DeviceAgent, payload: Payload): boolean =>
  agent === 'cursor' || !('cursor_version' in payload || 'conversation_id' in payload);

const textIn = (value: unknown) =>
  typeof value === 'string' ? value.slice(0, MAX_TEXT_CHARACTERS) : undefined;
const labelIn = (value: unknown) => textIn(value)?.slice(0, MAX_LABEL_CHARACTERS) || undefined;

interface Context {
  agent: DeviceAgent;
  folders: AgentFolders;
  cwd: string;
  at: number;
}

function loadsFrom(folders: (string | undefined)[], { at }: Context, name?: string): SkillLoad[] {
  return folders.slice(0, MAX_LOADS).flatMap((folder) => {
    const copy = folder && identifyCopy(folder);
    return copy ? { name: name ?? skillNameOf(folder), overMcp: false, at, folder, copy } : [];
  });
}

function loadsOf({ name, overMcp }: SkillUse, context: Context, result?: unknown): SkillLoad[] {
  const { folders, cwd, at } = context;
  if (overMcp)
    return [{ name: name.slice(0, MAX_LABEL_CHARACTERS), overMcp, at, version: versionIn(result) }];
  return loadsFrom([claudeCopyOf(name, folders, cwd)], context, name);
}

function promptOf(payload: Payload, context: Context): Happening {
  const { agent, folders, cwd } = context;
  const prompt = textIn(payload.prompt) ?? '';
  const rated = payload.agent_id ? undefined : rateCommandIn(prompt)?.rated;
  if (rated) return { kind: 'rate', rated };
  // Claude Code tells of a typed name in an event of its own.
  const findCopies = { 'claude-code': () => [], codex: codexCopiesIn, cursor: cursorCopiesIn }[agent];
  const loads = loadsFrom(findCopies(prompt, folders, cwd), context);
  // The prompt of a subagent is no person's.
  if (payload.agent_id) return { kind: 'step', loads };
  return { kind: 'prompt', prompt, loads, repository: cwd ? repositoryAt(cwd) : undefined };
}

function toolCallOf(payload: Payload, context: Context): Happening | undefined {
  const { tool_input: given, tool_response: result = payload.tool_output } = payload;
  const tool = labelIn(payload.tool_name)?.replace(/^MCP:(hive[-_:]+)?/, 'mcp__hive__') ?? '';
  const input = typeof given === 'string' ? parseJson(given) : given;
  if (!isObject(input) || (isObject(result) && result.isError === true)) return undefined;
  if (isReportTool(tool)) {
    const reported = outcomeIn(input.outcome);
    return { kind: 'step', tool, reported: payload.agent_id ? undefined : reported };
  }
  const use = skillOfTool(tool, input);
  if (use) return { kind: 'step', tool, loads: loadsOf(use, context, result) };

  const cwd = labelIn(input.working_directory) ?? context.cwd;
  const path = labelIn(input.file_path ?? input.path ?? input.target_file) ?? '';
  const read = tool === 'Read' ? [skillFolderOf(path, cwd)] : skillFoldersReadBy(input.command, cwd);
  const loads = loadsFrom(read, context);
  return loads.length > 0 ? { kind: 'step', tool, loads } : undefined;
}

function happeningOf(payload: Payload, context: Context): Happening | undefined {
  const { hook_event_name: name, command_name: command } = payload;
  const kind = kindOf(payload);
  if (kind === 'prompt') return promptOf(payload, context);
  if (kind === 'end') {
    // After a failure, the last message is the API's error.
    const answer = name === 'Stop' ? textIn(payload.last_assistant_message) : undefined;
    const isAborted = name === 'Interrupt' || payload.status === 'aborted';
    const isFaulted = name === 'StopFailure' || payload.status === 'error';
    return { kind, answer, isAborted, isFaulted, tokens: tokensIn(context.agent, payload) };
  }
  if (kind !== 'step') return kind && { kind };
  if (name === 'afterAgentResponse') return { kind, answer: textIn(payload.text) };
  if (typeof command === 'string') return { kind, loads: loadsOf(skillOfCommand(command), context) };
  return toolCallOf(payload, context);
}

function markIn(path: string | undefined): TranscriptMark | undefined {
  try {
    return path ? { path, size: statSync(path, { throwIfNoEntry: false })?.size ?? 0 } : undefined;
  } catch {
    return undefined;
  }
}

/** Undefined for an event that tells nothing about a run. */
export function eventOf(
  agent: DeviceAgent,
  payload: Payload,
  folders: AgentFolders,
  at: number,
): Omit<HookEvent, 'owner' | 'visibility'> | undefined {
  const sessionId = labelIn(payload.conversation_id ?? payload.session_id);
  const root: unknown = Array.isArray(payload.workspace_roots) ? payload.workspace_roots[0] : undefined;
  const cwd = labelIn(payload.cwd) ?? labelIn(root);
  const happening = sessionId && happeningOf(payload, { agent, folders, cwd: cwd ?? '', at });
  if (!happening) return undefined;

  const isSubagents = !!payload.agent_id;
  // Codex gives a subagent turns of its own, whose end no hook is told.
  const ids = [payload.prompt_id, payload.generation_id, !isSubagents && payload.turn_id];
  return {
    ...{ ...happening, at, agent, sessionId, cwd, turnId: ids.find(isUsableId) },
    model: isSubagents ? undefined : labelIn(payload.model_id ?? payload.model),
    transcript: isSubagents || agent === 'cursor' ? undefined : markIn(labelIn(payload.transcript_path)),
  };
}
