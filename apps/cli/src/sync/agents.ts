/** Where each agent looks for skills: below a project, and below the user's home. */
export const AGENT_FOLDERS = {
  'claude-code': { project: '.claude/skills', user: '.claude/skills' },
  codex: { project: '.agents/skills', user: '.agents/skills' },
  cursor: { project: '.cursor/skills', user: '.cursor/skills' },
  copilot: { project: '.agents/skills', user: '.copilot/skills' },
  gemini: { project: '.agents/skills', user: '.gemini/skills' },
} as const;

export type FolderAgent = keyof typeof AGENT_FOLDERS;
