import type { Evidence } from '#libs/formats/evidence';
import type { DeviceAgent, TokenUsage } from '#libs/shared/contracts';
import type { SkillUse } from '#libs/shared/kernel';
import type { CopyIdentity } from '../device/copy-identity.js';

export interface SkillLoad extends SkillUse {
  at: number;
  /** Where the agent's copy lies, if that is known. */
  folder?: string;
  /** What lay there at the load. Only a hook can know. */
  copy?: CopyIdentity;
  /** What the agent put before the model, from its copy of SKILL.md. */
  body?: string;
  /** The version that `read_skill` named. */
  version?: number;
}

/** One prompt and all that the agent did about it, from hooks or from a transcript. Times are epoch milliseconds. */
export interface Turn extends Evidence {
  /** The agent's own id for it, which hooks and transcripts share. */
  id: string;
  agent: DeviceAgent;
  sessionId?: string;
  /** Such as github.com/acme/web. */
  repository?: string;
  /** Undefined if no person asked. */
  prompt?: string;
  model?: string;
  tokens?: TokenUsage;
  startedAt: number;
  endedAt: number;
  tools: Set<string>;
  /** The first load of each copy. */
  skills: SkillLoad[];
  hasReply: boolean;
  /** Nothing shows that it has ended. */
  isOpen: boolean;
  /** The agent's call of report_run reached the server as a run of its own. */
  isReported: boolean;
  /** How many more lines a person typed while it ran. */
  asides: number;
  /** The folder in which its session began. */
  firstCwd?: string;
  /** The last few turns before it in its session, oldest first. Only a transcript tells of them. */
  earlier?: Turn[];
}

export const isUsableId = (id: unknown): id is string => typeof id === 'string' && /^[!-~]{1,200}$/.test(id);

/** A person said it to the model, and not to the agent's program, which answers `/model` itself. */
export const isAddressed = ({ prompt, hasReply, isInterrupted }: Turn): boolean =>
  prompt !== undefined && (hasReply || !!isInterrupted || !/^\/(?!undo$|rewind$)/.test(prompt));

export function newTurn(
  start: Pick<Turn, 'id' | 'agent' | 'sessionId' | 'cwd' | 'prompt'>,
  at: number,
): Turn {
  return {
    ...start,
    startedAt: at,
    endedAt: at,
    answer: '',
    tools: new Set(),
    skills: [],
    hasReply: false,
    isOpen: true,
    isReported: false,
    asides: 0,
  };
}

const sameCopy = (one: SkillLoad, other: SkillLoad) =>
  one.name === other.name &&
  one.overMcp === other.overMcp &&
  one.folder === other.folder &&
  one.copy?.digest === other.copy?.digest;

export function addLoad(turn: Turn, load: SkillLoad): void {
  if (turn.skills.some((other) => sameCopy(load, other))) return;
  turn.skills.push(load);
  turn.steps?.push({ kind: 'load', name: load.name });
}
