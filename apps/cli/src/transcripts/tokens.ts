// Runs count cached input apart from the rest, as Anthropic does. OpenAI and Cursor include it.
import type { TokenUsage } from '#libs/shared/contracts';
import { isObject } from '#libs/shared/kernel';

/** One odd figure in a transcript must not get its run refused. */
const MAX_TOKENS = 2 ** 31 - 1;

const countOf = (value: unknown): number =>
  typeof value === 'number' && value > 0 ? Math.min(Math.floor(value), MAX_TOKENS) : 0;

const NAMES = {
  'claude-code': ['cache_read_input_tokens', 'cache_creation_input_tokens'],
  codex: ['cached_input_tokens', 'cache_write_input_tokens'],
  cursor: ['cache_read_tokens', 'cache_write_tokens'],
} as const;

export function tokensIn(agent: keyof typeof NAMES, usage: unknown): TokenUsage | undefined {
  if (!isObject(usage) || typeof usage.input_tokens !== 'number') return undefined;
  const [read, written] = NAMES[agent];
  const [cacheRead, cacheWrite] = [countOf(usage[read]), countOf(usage[written])];
  const included = agent === 'claude-code' ? 0 : cacheRead + cacheWrite;
  const input = countOf(countOf(usage.input_tokens) - included);
  return { input, output: countOf(usage.output_tokens), cacheRead, cacheWrite };
}

export function sumOf(parts: (TokenUsage | undefined)[]): TokenUsage | undefined {
  if (!parts.some(Boolean)) return undefined;
  const total = (kind: keyof TokenUsage) =>
    countOf(parts.reduce((sum, part) => sum + (part?.[kind] ?? 0), 0));
  return {
    input: total('input'),
    output: total('output'),
    cacheRead: total('cacheRead'),
    cacheWrite: total('cacheWrite'),
  };
}
