import { homedir } from 'node:os';
import { holdsSecret } from '#libs/formats/audit';
import { homeOf, verdictOn } from '#libs/formats/evidence';
import { MAX_RUN_DURATION_MS, type Run, type UsedSkill } from '#libs/shared/contracts';
import { providerOf } from '#libs/shared/kernel';
import { rootOf } from './repository.js';
import { sharedWorkOf } from './shared-work.js';
import type { Turn } from './turn.js';
import { sendableLabel, sendableText, withoutFolders } from './withhold.js';

/** Even runs of the greatest size then fit one request. */
export const RUNS_PER_REQUEST = 50;
export const MAX_SKILLS = 100;
const MAX_TOOLS = 100;
const TOOL_NAME = /^[!-~]{1,200}$/;

/**
 * All that leaves this machine of a turn, whether hooks or a transcript told of it.
 * It has steps only with `stepsSince`, the time from which the person has agreed to share those.
 */
export function runOf(
  turn: Turn,
  skills: UsedSkill[] | undefined,
  source: 'hook' | 'transcript',
  stepsSince?: number,
): Run {
  const { id, tokens, startedAt, endedAt } = turn;
  const folders = { root: turn.cwd && rootOf(turn.cwd), home: homeOf(turn.cwd ?? '') ?? homedir() };
  const [prompt, answer] = [turn.prompt ?? '', turn.answer].map((text) =>
    withoutFolders(withoutFolders(text, folders), { home: homedir() }),
  );
  const text = sendableText(prompt, answer);
  return {
    ...{ id, ...verdictOn(turn), tokens, ...text },
    ...(stepsSince !== undefined && !text.heldSecret && sharedWorkOf(turn, stepsSince)),
    skills: skills?.filter(({ key }) => !holdsSecret(key)).slice(0, MAX_SKILLS),
    sessionKey: sendableLabel(turn.sessionId),
    workspace: sendableLabel(turn.repository),
    provider: providerOf(turn.model),
    model: sendableLabel(turn.model),
    tools: [...turn.tools].filter((tool) => TOOL_NAME.test(tool) && !holdsSecret(tool)).slice(0, MAX_TOOLS),
    durationMs: Math.min(endedAt - startedAt, MAX_RUN_DURATION_MS),
    finishedAt: new Date(endedAt).toISOString(),
    meta: { source },
  };
}
