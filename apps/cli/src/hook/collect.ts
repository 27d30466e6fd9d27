import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { verdictOn, type Verdict } from '#libs/formats/evidence';
import { getOrInsert, groupBy, isObject, parseJson } from '#libs/shared/kernel';
import { smallTextAt } from '../disk-entry.js';
import { messageOf } from '../failure.js';
import { runOf } from '../transcripts/run.js';
import { isAddressed, type Turn } from '../transcripts/turn.js';
import { turnsOf, type HookedTurn } from './assemble.js';
import type { HookEvent } from './event.js';
import { lastTurnOf, LastTurns, type LastTurn } from './last-turns.js';
import { RunQueue } from './run-queue.js';
import { hasPassed } from './schedule.js';
import { countDropped, eventsDir, namesIn, revisionsDir, runsDir } from './spool.js';
import { usedSkillsOf } from './used-skills.js';
import { findTurn, isWrittenOut, readTurn, withTranscript } from './with-transcript.js';

/** How long a turn that has ended waits for its transcript, and for hooks that run side by side. */
const SETTLE_MS = 2000;
const LEFTOVER_MS = 60_000;
const MAX_EVENT_BYTES = 1 << 20;

export interface Collected {
  /** The events that were read, by their files' names. */
  seen: Set<string>;
  /** Those of them that begin a session. */
  opened: string[];
  /** Turns that have ended, and will be ready in a moment. */
  settling: number;
  running: Turn[];
  /** Why a turn could not be made a run, such as a full disk. */
  fault?: string;
}

const isEvent = (value: unknown): value is HookEvent =>
  isObject(value) && typeof value.at === 'number' && typeof value.sessionId === 'string';

const sessionOf = ({ agent, sessionId }: HookEvent) => `${agent} ${sessionId}`;

/** Each session's events, for a reader without the lock. */
export function waitingEvents(dataDir: string, owner: string): HookEvent[][] {
  const events = namesIn(eventsDir(dataDir))
    .map((name) => parseJson(smallTextAt(join(eventsDir(dataDir), name), MAX_EVENT_BYTES) ?? ''))
    .filter((event): event is HookEvent => isEvent(event) && event.owner === owner);
  return [...groupBy(events, sessionOf).values()];
}

/** Half-written files, of a process that was killed. */
function removeLeftovers(folder: string): void {
  for (const path of namesIn(folder, '.tmp').map((name) => join(folder, name))) {
    const writtenAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (hasPassed(LEFTOVER_MS, writtenAt, Date.now())) rmSync(path, { force: true });
  }
}

/** A command that the agent's program answers itself is no run, as in `runs import`. */
function isRun({ prompt, hasReply, isInterrupted, skills }: Turn, wasChecked: boolean): boolean {
  const isAnswered = hasReply || !!isInterrupted || (!wasChecked && !prompt?.startsWith('/'));
  return (prompt !== undefined && isAnswered) || skills.some(({ copy }) => copy);
}

const stepsOf = async ({ id, transcript }: LastTurn) => transcript && (await readTurn(id, transcript))?.steps;

/** Makes a run of each turn that has ended, and then deletes its events. It needs no server. */
export class Collector {
  private readonly queue: RunQueue;
  private readonly revisions: RunQueue;
  private readonly lastTurns: LastTurns;
  private readonly paths = new Map<HookEvent, string>();

  constructor(
    private readonly dataDir: string,
    private readonly owner: string,
    private readonly stepsSince?: number,
  ) {
    this.queue = new RunQueue(dataDir, owner);
    this.revisions = new RunQueue(dataDir, owner, 'revisions');
    this.lastTurns = new LastTurns(dataDir, owner);
  }

  async collect(): Promise<Collected> {
    [eventsDir(this.dataDir), runsDir(this.dataDir), revisionsDir(this.dataDir)].forEach(removeLeftovers);
    const seen = new Set(namesIn(eventsDir(this.dataDir)));
    const opened = [...seen].filter((name) => name.endsWith('.open.json'));
    const collected: Collected = { seen, opened, settling: 0, running: [] };
    for (const events of this.sessionsIn(seen)) {
      try {
        if (await this.collectSession(events, collected))
          this.remove(events.filter(({ kind }) => kind === 'open' || kind === 'close'));
        else collected.settling++;
      } catch (error) {
        // These events stay, and hold up no other session's.
        collected.fault ??= messageOf(error);
      }
    }
    for (const each of [this.queue, this.revisions, this.lastTurns]) each.trim();
    return collected;
  }

  private sessionsIn(names: Set<string>): Iterable<HookEvent[]> {
    const sessions = new Map<string, HookEvent[]>();
    for (const path of [...names].map((name) => join(eventsDir(this.dataDir), name))) {
      const event = parseJson(readFileSync(path, 'utf8'));
      if (isEvent(event) && event.owner === this.owner) {
        this.paths.set(event, path);
        getOrInsert(sessions, sessionOf(event), () => []).push(event);
      } else {
        rmSync(path);
        countDropped(this.dataDir);
      }
    }
    return sessions.values();
  }

  /** False if a turn has yet to settle. Later turns wait with it, since their prompts may be what closed it. */
  private async collectSession(events: HookEvent[], { running }: Collected): Promise<boolean> {
    const ratings = events.filter(({ kind }) => kind === 'rate').sort((one, other) => one.at - other.at);
    const rateUpTo = (time: number) => {
      for (const event of ratings.splice(0, ratings.filter(({ at }) => at < time).length))
        this.rate(event, running);
    };
    for (const hooked of turnsOf(events, Date.now())) {
      rateUpTo(hooked.turn.startedAt);
      if (hooked.closedAt === undefined) {
        await this.readAsReply(hooked.turn);
        running.push(hooked.turn);
      } else if (!(await this.collectTurn(hooked, hooked.closedAt))) return false;
    }
    rateUpTo(Infinity);
    return true;
  }

  private async collectTurn(hooked: HookedTurn, closedAt: number): Promise<boolean> {
    const { turn, transcript, visibility } = hooked;
    const written = transcript && (await findTurn(turn.id, transcript));
    if (!hasPassed(SETTLE_MS, closedAt, Date.now()) && !isWrittenOut(turn, written)) return false;
    const whole = withTranscript(turn, written);
    await this.readAsReply(whole);
    if (isRun(whole, !!written)) {
      const stepsSince = visibility === 'shared' ? this.stepsSince : undefined;
      const run = runOf(whole, usedSkillsOf(whole.skills), 'hook', stepsSince);
      this.queue.add(turn.id, { ...run, agentId: turn.agent, visibility });
      if (whole.prompt !== undefined)
        this.lastTurns.save({ ...lastTurnOf(whole, transcript), basis: run.basis });
    }
    this.remove(hooked.events);
    return true;
  }

  /** Revises the session's last run by what came after it: a prompt, or the end of a command in the background. */
  private async readAsReply(turn: Turn): Promise<void> {
    const last = this.lastTurns.of(turn);
    const { prompt, startedAt } = turn;
    if (!last || last.isFollowed || last.id === turn.id) return;
    if (prompt === undefined ? turn.isOpen : !isAddressed(turn)) return;
    const next = prompt === undefined ? undefined : { prompt, afterMs: startedAt - last.endedAt };
    const verdict = verdictOn({ ...last, steps: await stepsOf(last), next });
    if (verdict.basis !== last.basis) this.revise(last.id, verdict);
    this.lastTurns.save({ ...last, basis: verdict.basis, isFollowed: !!next });
  }

  /** The rating of a turn that still runs waits for its end. */
  private rate(event: HookEvent, running: Turn[]): void {
    if (running.some(({ id }) => id === event.runId)) return;
    const id = event.runId ?? this.lastTurns.of(event)?.id;
    const rating = event.rated && { outcome: event.rated, at: event.at };
    if (id && rating) this.revise(id, verdictOn({ answer: '', rating }));
    this.remove([event]);
  }

  private revise(id: string, verdict: Verdict): void {
    if (!verdict.basis || this.queue.amend(id, verdict) || this.revisions.amend(id, verdict)) return;
    this.revisions.add(id, { id, ...verdict });
  }

  /** In order, so that a kill leaves a turn's end behind and never its prompt alone. */
  private remove(events: HookEvent[]): void {
    for (const event of events) rmSync(this.paths.get(event) ?? '', { force: true });
  }
}
