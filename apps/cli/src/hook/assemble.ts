import { TURN_ABANDONED_AFTER_MS, type Visibility } from '#libs/shared/contracts';
import { sha256 } from '#libs/shared/kernel';
import { addLoad, newTurn, type Turn } from '../transcripts/turn.js';
import { readUserText } from '../transcripts/user-text.js';
import type { HookEvent, TranscriptMark } from './event.js';
import { hasPassed } from './schedule.js';

export interface HookedTurn {
  turn: Turn;
  events: HookEvent[];
  /** When an event showed that it was over. */
  closedAt?: number;
  transcript?: TranscriptMark;
  visibility: Visibility;
}

function addEvent(hooked: HookedTurn, event: HookEvent): void {
  const { turn } = hooked;
  hooked.events.push(event);
  hooked.transcript ??= event.transcript;
  if (event.visibility !== 'shared') hooked.visibility = 'private';
  if (event.kind === 'end') hooked.closedAt ??= event.at;

  if (event.kind === 'prompt' && turn.prompt === undefined) {
    const said = readUserText(event.prompt ?? '');
    if (said.kind === 'prompt') turn.prompt = said.prompt;
    Object.assign(turn, { cwd: event.cwd, repository: event.repository });
  }
  for (const load of event.loads ?? []) addLoad(turn, load);
  if (event.tool) turn.tools.add(event.tool);
  turn.answer = event.answer?.trim() || turn.answer;
  turn.model = event.model ?? turn.model;
  turn.tokens = event.tokens ?? turn.tokens;
  turn.endedAt = event.at;
  turn.hasReply ||= event.kind === 'end' || !!event.tool;
  turn.reported = event.reported ?? turn.reported;
  if (event.isAborted) turn.isInterrupted = true;
  if (event.isFaulted) turn.isFaulted = true;
}

/** For an event that names no turn, as those of older agents do not. */
function belongsTo({ turn, closedAt }: HookedTurn, { kind, prompt }: HookEvent): boolean {
  return kind !== 'prompt' || (closedAt === undefined && prompt?.trim() === turn.prompt);
}

/**
 * One session's turns, oldest first. Repeated events change nothing, so managed and user hooks may both fire.
 * Claude Code sends nothing when it is interrupted, so the next prompt or the session's end also closes a turn.
 */
export function turnsOf(events: HookEvent[], now: number): HookedTurn[] {
  const turns = new Map<string, HookedTurn>();
  let latest: HookedTurn | undefined;
  for (const event of events.toSorted((one, other) => one.at - other.at)) {
    const { agent, sessionId, cwd, kind, at } = event;
    if (kind === 'open') continue;
    if (kind === 'rate') {
      // Whoever types a rating into the agent has got its prompt back.
      if (!event.runId) for (const each of turns.values()) each.closedAt ??= at;
      continue;
    }
    const implied = latest && belongsTo(latest, event) ? latest.turn.id : sha256(`${sessionId} ${at}`);
    const id = event.turnId ?? implied;
    let hooked = turns.get(id);
    if (kind === 'close' || (kind === 'prompt' && !hooked))
      for (const each of turns.values()) each.closedAt ??= at;
    if (kind === 'close') continue;
    if (!hooked) {
      hooked = { turn: newTurn({ id, agent, sessionId, cwd }, at), events: [], visibility: 'shared' };
      turns.set(id, (latest = hooked));
    }
    addEvent(hooked, event);
  }
  for (const hooked of turns.values()) {
    const { turn } = hooked;
    if (hasPassed(TURN_ABANDONED_AFTER_MS, turn.endedAt, now)) hooked.closedAt ??= turn.endedAt;
    turn.isOpen = hooked.closedAt === undefined;
  }
  return [...turns.values()];
}
