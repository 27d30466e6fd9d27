import type { DeviceAgent } from './devices.js';

export interface HookRegistration {
  event: string;
  /** A regular expression for the tool's name. */
  matcher?: string;
}

/** Codex allows no more for the events that end a session. */
export const HOOK_TIMEOUT_SECONDS = 3;

const LIBRARY_TOOLS = '(read_skill|report_run)';

/** The events for which each agent must run `skillhive hook <agent>`. */
export const AGENT_HOOKS: Record<DeviceAgent, readonly HookRegistration[]> = {
  'claude-code': [
    { event: 'SessionStart' },
    { event: 'UserPromptSubmit' },
    { event: 'UserPromptExpansion' },
    { event: 'PostToolUse', matcher: `^(Skill|mcp__.+__${LIBRARY_TOOLS})$` },
    { event: 'Stop' },
    { event: 'StopFailure' },
    { event: 'SessionEnd' },
  ],
  // Codex and Cursor have no tool for skills. They read SKILL.md as they do any file.
  codex: [
    { event: 'SessionStart' },
    { event: 'UserPromptSubmit' },
    { event: 'PostToolUse', matcher: `^(Bash|mcp__.+__${LIBRARY_TOOLS})$` },
    { event: 'Stop' },
    { event: 'Interrupt' },
    { event: 'SessionEnd' },
  ],
  cursor: [
    { event: 'sessionStart' },
    { event: 'beforeSubmitPrompt' },
    { event: 'postToolUse', matcher: `^(Read|Shell|MCP:.*${LIBRARY_TOOLS})$` },
    { event: 'afterAgentResponse' },
    { event: 'stop' },
    { event: 'sessionEnd' },
  ],
};
