import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { TokenUsage } from '#libs/shared/contracts';
import { getOrInsert, isObject, parseJson } from '#libs/shared/kernel';
import { linesOf } from './files.js';
import { sumOf, tokensIn } from './tokens.js';
import type { Turn } from './turn.js';

/** Each reply's tokens, under the id of the prompt that it served. */
type Replies = Map<unknown, Map<unknown, TokenUsage>>;

async function addReplies(path: string, replies: Replies): Promise<void> {
  let promptId: unknown;
  for await (const text of linesOf(path)) {
    const line = parseJson(text);
    if (!isObject(line) || !isObject(line.message)) continue;
    promptId = line.promptId ?? promptId;
    const tokens = tokensIn('claude-code', line.message.usage);
    if (tokens) getOrInsert(replies, promptId, () => new Map()).set(line.message.id ?? line, tokens);
  }
}

/**
 * Claude Code keeps its subagents' transcripts in a folder beside the session's. This reads those that changed
 * since the given time, and gives a function that adds their tokens to a turn.
 */
export async function subagentsOf(transcript: string, since = 0): Promise<(turn: Turn) => Turn> {
  const folder = join(transcript.replace(/\.jsonl$/, ''), 'subagents');
  const names = await readdir(folder, { recursive: true }).catch(() => []);
  const replies: Replies = new Map();
  for (const path of names.filter((name) => name.endsWith('.jsonl')).map((name) => join(folder, name))) {
    const file = await stat(path).catch(() => undefined);
    if (file?.isFile() && file.mtimeMs >= since) await addReplies(path, replies).catch(() => undefined);
  }
  return (turn) => ({ ...turn, tokens: sumOf([turn.tokens, ...(replies.get(turn.id)?.values() ?? [])]) });
}
