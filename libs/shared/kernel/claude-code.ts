// How Claude Code names things, in its hooks and its transcripts alike. Codex names MCP tools in the same way.

export interface SkillUse {
  /** Perhaps with its plugin: `acme:deploy`. */
  name: string;
  /** It came over MCP, where the server counted the load itself. */
  overMcp: boolean;
}

const MCP_NAME = /^mcp__.{1,200}?__(.+)$/;
const MARKETPLACE = 'hive';

export const isReportTool = (tool: string): boolean => MCP_NAME.exec(tool)?.[1] === 'report_run';

export function skillOfTool(tool: string, input: Record<string, unknown> = {}): SkillUse | undefined {
  const overMcp = MCP_NAME.exec(tool)?.[1] === 'read_skill';
  const name = overMcp ? input.key : tool === 'Skill' && input.skill;
  return typeof name === 'string' ? { name, overMcp } : undefined;
}

export function skillOfCommand(command: string): SkillUse {
  const name = command.trim().replace(/^\//, '');
  const prompt = MCP_NAME.exec(name)?.[1] ?? /^[^:]+:(.+) \(MCP\)$/.exec(name)?.[1];
  return { name: prompt ?? name, overMcp: prompt !== undefined };
}

/**
 * The library's key for a name. `inPlugins` has the keys for names such as `discord:access`. The skill of a
 * plugin that the library lacks has none, even if it is called the same.
 */
export function skillKeyOf(
  name: string,
  orgSlug: string,
  inPlugins?: ReadonlyMap<string, string>,
): string | undefined {
  const [, plugin, key] = /^\/?(?:([^:]+):)?([^:]{1,200})$/.exec(name.trim()) ?? [];
  const own = [undefined, orgSlug, MARKETPLACE].includes(plugin) ? key : undefined;
  return (plugin && key && inPlugins?.get(`${plugin}:${key}`)) ?? own;
}

/** Agents name no provider, and can be pointed at other makers' models. */
export const providerOf = (model = ''): string | undefined =>
  /claude/i.test(model) ? 'anthropic' : /^(gpt-|codex-|o\d)/i.test(model) ? 'openai' : undefined;
