import { z } from 'zod';
import type { Evidence } from '#libs/formats/evidence';
import { isObject, parseJson, rateCommandIn } from '#libs/shared/kernel';
import type { CodexEntry } from './codex.js';
import { otherFormatOf } from './other-programs.js';
import { readUserText } from './user-text.js';

const text = z.string().optional().catch(undefined);
const flag = z.boolean().optional().catch(undefined);

const asBlocks = (content: unknown) =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content;

const Block = z.object({
  type: z.string(),
  text,
  id: text,
  name: text,
  input: z.record(z.string(), z.unknown()).optional().catch(undefined),
  tool_use_id: text,
  is_error: flag,
  /** Of a tool's result. */
  content: z
    .preprocess(asBlocks, z.array(z.object({ text })))
    .optional()
    .catch(undefined),
});
export type Block = z.infer<typeof Block>;

/** What Claude Code keeps of a command beside the text that the model saw. */
const ToolDetails = z.object({
  stdout: text,
  stderr: text,
  interrupted: flag,
  backgroundTaskId: text,
  exitCode: z.number().optional().catch(undefined),
});
export type ToolDetails = z.infer<typeof ToolDetails>;

const timestamp = z.iso.datetime({ offset: true }).transform(Date.parse);

const Entry = z.object({
  type: z.enum(['user', 'assistant']),
  uuid: text,
  promptId: text,
  sessionId: text,
  cwd: text,
  timestamp,
  isMeta: flag,
  isSidechain: flag,
  isCompactSummary: flag,
  isApiErrorMessage: flag,
  toolUseResult: ToolDetails.optional().catch(undefined),
  message: z.object({
    id: text,
    model: text,
    stop_reason: text,
    usage: z.unknown().optional(),
    content: z.preprocess(asBlocks, z.array(Block)),
  }),
});
export type Entry = z.infer<typeof Entry>;

const Codex = z.object({ type: z.string(), timestamp, payload: z.record(z.string(), z.unknown()) });

export type Line =
  | { kind: 'message'; entry: Entry }
  | { kind: 'codex'; entry: CodexEntry }
  | { kind: 'foreign'; format: string }
  /** It was typed, but is no message. */
  | { kind: 'aside'; rating?: Evidence['rating'] }
  /** A command in the background has ended. */
  | { kind: 'notification'; text: string }
  /** `bookkeeping` shows that Claude Code wrote the file, and `unknown` does not. */
  | { kind: 'bookkeeping' | 'unknown' | 'unreadable' };

/** A line that is no message has one of these. */
const BOOKKEEPING_FIELDS = [
  'sessionId',
  'leafUuid',
  'messageId',
  'agentId',
  'parentUuid',
  'summary',
  'snapshot',
];

/** Lines of these types repeat a message that is recorded elsewhere. */
const COPIES: unknown[] = ['progress', 'api-request-blob'];

/** A prompt that was queued while the agent worked, or a command that Claude Code answered itself. */
function isAside({ attachment, subtype, content }: Record<string, unknown>): boolean {
  if (isObject(attachment))
    return attachment.type === 'queued_command' && attachment.commandMode !== 'task-notification';
  return subtype === 'local_command' && typeof content === 'string' && content.includes('<command-name>');
}

/** Claude Code keeps no message of a prompt that a hook has answered, but quotes it in a note. */
function ratingIn({ type, content, timestamp: time }: Record<string, unknown>): Evidence['rating'] {
  if (type !== 'system' || typeof content !== 'string') return undefined;
  const blocked = /^UserPrompt\w+ operation blocked by hook:[^]*\nOriginal prompt: ([^]*)/.exec(content)?.[1];
  const said = readUserText(blocked ?? content);
  const isTyped = said.kind === 'prompt' && (blocked ?? said.command);
  const outcome = isTyped ? rateCommandIn(said.prompt)?.rated : undefined;
  const at = outcome && timestamp.safeParse(time).data;
  return outcome && at !== undefined ? { outcome, at } : undefined;
}

/** Undefined for a blank line. */
export function readLine(line: string): Line | undefined {
  // This also takes off a byte-order mark, which joined files have in their midst.
  const json = line.trim();
  if (!json) return undefined;
  const value = parseJson(json);
  if (!isObject(value)) return { kind: 'unreadable' };
  if (value.isSidechain === true) return { kind: 'bookkeeping' };
  const isMessage = value.type === 'user' || value.type === 'assistant';
  const entry = isMessage && Entry.safeParse(value).data;
  if (entry) return { kind: 'message', entry };
  const ofCodex = 'payload' in value && Codex.safeParse(value).data;
  if (ofCodex) return { kind: 'codex', entry: ofCodex };
  const format = otherFormatOf(value);
  if (format) return { kind: 'foreign', format };
  const rating = ratingIn(value);
  if (rating ?? isAside(value)) return { kind: 'aside', rating };
  const { commandMode, prompt } = isObject(value.attachment) ? value.attachment : {};
  if (commandMode === 'task-notification' && typeof prompt === 'string')
    return { kind: 'notification', text: prompt };
  const speaks =
    'role' in value || (isObject(value.message) && 'role' in value.message && !COPIES.includes(value.type));
  if (isMessage || speaks || typeof value.type !== 'string') return { kind: 'unreadable' };
  return { kind: BOOKKEEPING_FIELDS.some((field) => field in value) ? 'bookkeeping' : 'unknown' };
}

export const textOf = ({ message }: Entry): string =>
  message.content.flatMap((block) => (block.type === 'text' ? (block.text ?? []) : [])).join('\n');
