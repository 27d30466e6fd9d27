import { z } from 'zod';
import { USAGE_NAME } from '#libs/shared/contracts';
import { parseJson } from '#libs/shared/kernel';

const name = z.string().regex(USAGE_NAME).optional().catch(undefined);
const usage = z.unknown().optional();

const Block = z.object({
  type: z.string(),
  id: name,
  name,
  input: z.record(z.string(), z.unknown()).optional().catch(undefined),
  tool_use_id: name,
  is_error: z.boolean().optional().catch(undefined),
  content: z.string().optional().catch(undefined),
});

/** The lines of Claude Code's `json` and `stream-json` output that say what happened. */
const CLAUDE_CODE = [
  z.object({
    type: z.literal('system'),
    subtype: z.enum(['init', 'permission_denied']),
    tools: z.array(z.string()).optional().catch(undefined),
    tool_name: name,
  }),
  z.object({
    type: z.enum(['assistant', 'user']),
    parent_tool_use_id: name,
    message: z.object({ id: name, model: name, usage, content: z.array(Block) }),
  }),
  z
    .object({
      type: z.literal('result'),
      is_error: z.boolean().optional(),
      result: z.string().nullish(),
      subtype: name,
      terminal_reason: name,
      api_error_status: z.number().optional().catch(undefined),
      permission_denials: z
        .array(z.object({ tool_name: name }))
        .optional()
        .catch(undefined),
      usage,
      total_cost_usd: z.number().nonnegative().optional().catch(undefined),
    })
    // A command's own JSON may have this type too, and is then its answer.
    .refine(
      ({ is_error, permission_denials, subtype = '' }) =>
        is_error !== undefined || !!permission_denials || /^(success$|error_)/.test(subtype),
    ),
] as const;

const Item = z.object({
  type: z.string(),
  text: z.string().optional(),
  command: z.string().optional(),
  exit_code: z.number().nullish(),
  status: name,
  server: name,
  tool: name,
  arguments: z.record(z.string(), z.unknown()).optional().catch(undefined),
});

/** The same of `codex exec --json`. */
const CODEX = [
  z.object({ type: z.literal('thread.started') }),
  z.object({ type: z.literal('item.completed'), item: Item }),
  z.object({ type: z.literal('turn.completed'), usage }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
] as const;

const AgentEvent = z.discriminatedUnion('type', [...CLAUDE_CODE, ...CODEX]);

export type AgentEvent = z.infer<typeof AgentEvent>;
export type Block = z.infer<typeof Block>;
export type Item = z.infer<typeof Item>;

export const isJsonLine = (line: string): boolean => /^\[?\{/.test(line);

/** With `--output-format json --verbose`, one line lists them all. */
export function eventsIn(line: string): AgentEvent[] {
  if (!isJsonLine(line)) return [];
  return [parseJson(line) ?? []].flat().flatMap((value) => AgentEvent.safeParse(value).data ?? []);
}
