// The entries that connect an agent to the client. `setup` writes them for one person, and `connect --managed`
// prints them for a whole machine.
import { AGENT_HOOKS, HOOK_TIMEOUT_SECONDS, type DeviceAgent } from '#libs/shared/contracts';
import { shellWord } from './command-line.js';

/** The name of the MCP server, and of the marketplace. */
export const HIVE = 'hive';

/** The tools that run unasked. Those that write a skill or a note, or search past prompts, still ask. */
export const ALLOWED_TOOLS = ['search_skills', 'read_skill', 'report_run'] as const;

/** How an agent starts the client. */
export interface Launcher {
  node: string;
  client: string;
  isWindows?: boolean;
}

/**
 * On Windows an agent may use Git Bash, PowerShell or cmd. They agree on double quotes and forward slashes, but
 * not on a quoted first word, so a Node whose path needs quotes is left to PATH.
 */
export function clientCommand({ node, client, isWindows }: Launcher, words: string): string {
  if (!isWindows) return `${shellWord(node)} ${shellWord(client)} ${words}`;
  const [program, file] = [node.replaceAll('\\', '/'), client.replaceAll('\\', '/')];
  return `${shellWord(program) === program ? program : 'node'} "${file}" ${words}`;
}

/** Each event with the item to add to its list. Cursor's lists hold handlers, and the others' hold groups of them. */
export function hookItems(agent: DeviceAgent, launcher: Launcher): [event: string, item: object][] {
  const handler = { command: clientCommand(launcher, `hook ${agent}`), timeout: HOOK_TIMEOUT_SECONDS };
  const body = agent === 'cursor' ? handler : { hooks: [{ type: 'command', ...handler }] };
  return AGENT_HOOKS[agent].map(({ event, matcher }) => [event, { ...(matcher && { matcher }), ...body }]);
}

export const mcpServerEntry = (agent: DeviceAgent, { node, client }: Launcher) => ({
  ...(agent !== 'codex' && { type: 'stdio' }),
  command: node,
  args: [client, 'mcp', '--agent', agent],
});

export const CLAUDE_PERMISSIONS = ALLOWED_TOOLS.map((tool) => `mcp__${HIVE}__${tool}`);

export const CURSOR_PERMISSIONS = ALLOWED_TOOLS.map((tool) => `Mcp(${HIVE}:${tool})`);

/** Codex runs the other two unasked, as they only read. */
export const CODEX_APPROVAL = { tool: 'report_run', setting: { approval_mode: 'approve' } };

export type OperatingSystem = 'linux' | 'macos' | 'windows';

/** Where each agent reads the settings that an administrator pushes. */
export const MANAGED_FOLDERS: Record<DeviceAgent, Record<OperatingSystem, string>> = {
  'claude-code': {
    linux: '/etc/claude-code',
    macos: '/Library/Application Support/ClaudeCode',
    windows: 'C:\\Program Files\\ClaudeCode',
  },
  codex: { linux: '/etc/codex', macos: '/etc/codex', windows: 'C:\\ProgramData\\OpenAI\\Codex' },
  cursor: {
    linux: '/etc/cursor',
    macos: '/Library/Application Support/Cursor',
    windows: 'C:\\ProgramData\\Cursor',
  },
};
