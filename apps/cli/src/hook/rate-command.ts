// The command with which a person rates a turn from inside their agent. Hooks load this file.
import { join } from 'node:path';
import type { DeviceAgent } from '#libs/shared/contracts';
import { rateCommandIn, type Rated } from '#libs/shared/kernel';
import { smallTextAt } from '../disk-entry.js';

/** Tells the files that `setup` wrote from a person's own. */
export const RATE_MARK = 'Installed by "skillhive setup"';

/** Below the agent's own folder. Codex has no commands but its own, and calls a skill by `$name`. */
const PLACES: Record<DeviceAgent, string> = {
  'claude-code': 'commands/rate.md',
  codex: 'skills/rate/SKILL.md',
  cursor: 'commands/rate.md',
};

export const rateCommandPath = (agent: DeviceAgent, home: string): string => join(home, PLACES[agent]);

export const rateCommandName = (agent: DeviceAgent): string => (agent === 'codex' ? '$rate' : '/rate');

export const isOwnRateFile = (path: string): boolean => !!smallTextAt(path, 4096)?.includes(RATE_MARK);

/** What to tell the person, if the prompt is for Skillhive and must not reach the model. */
export function answerToRating(agent: DeviceAgent, home: string, prompt: string): string | undefined {
  const command = rateCommandIn(prompt);
  if (command?.rated) return noted(command.rated);
  // With other words, it may be meant for a command of their own.
  if (!command || !isOwnRateFile(rateCommandPath(agent, home))) return undefined;
  return `Skillhive: to rate the last turn, type ${rateCommandName(agent)} good, bad or partial.`;
}

const noted = (rated: Rated) => `Skillhive: noted "${rated}" for this session's last turn.`;
