import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { getOrInsert, isObject, parseJson } from '#libs/shared/kernel';
import { messageOf } from '../failure.js';
import { runOf } from '../transcripts/run.js';
import type { Turn } from '../transcripts/turn.js';
import { turnsOf } from './assemble.js';
import type { HookEvent } from './event.js';
import { RunQueue } from './run-queue.js';
import { hasPassed } from './schedule.js';
import { countDropped, eventsDir, namesIn, runsDir } from './spool.js';
import { usedSkillsOf } from './used-skills.js';
import { findTurn, isWrittenOut, withTranscript } from './with-transcript.js';

/** How long a turn that has ended waits for its transcript, and for hooks that run side by side. */
const SETTLE_MS = 2000;
const LEFTOVER_MS = 60_000;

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

/** Half-written files, of a process that was killed. */
function removeLeftovers(folder: string): void {
  for (const path of namesIn(folder, '.tmp').map((name) => join(folder, name))) {
    const writtenAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (hasPassed(LEFTOVER_MS, writtenAt, Date.now())) rmSync(path, { force: true });
  }
}

/** A command that the agent's program answers itself is no run, as in `runs import`. */
function isRun({ prompt, hasReply, outcome, skills }: Turn, wasChecked: boolean): boolean {
  const isAnswered = hasReply || outcome === 'aborted' || (!wasChecked && !prompt?.startsWith('/'));
  return (prompt !== undefined && isAnswered) || skills.some(({ copy }) => copy);
}

/** Makes a run of each turn that has ended, and then deletes its events. It needs no server. */
export class Collector {
  private readonly queue: RunQueue;
  private readonly paths = new Map<HookEvent, string>();

  constructor(
    private readonly dataDir: string,
    private readonly owner: string,
  ) {
    this.queue = new RunQueue(dataDir, owner);
  }

  async collect(): Promise<Collected> {
    [eventsDir(this.dataDir), runsDir(this.dataDir)].forEach(removeLeftovers);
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
    this.queue.trim();
    return collected;
  }

  private sessionsIn(names: Set<string>): Iterable<HookEvent[]> {
    const sessions = new Map<string, HookEvent[]>();
    for (const path of [...names].map((name) => join(eventsDir(this.dataDir), name))) {
      const event = parseJson(readFileSync(path, 'utf8'));
      if (isEvent(event) && event.owner === this.owner) {
        this.paths.set(event, path);
        getOrInsert(sessions, `${event.agent} ${event.sessionId}`, () => []).push(event);
      } else {
        rmSync(path);
        countDropped(this.dataDir);
      }
    }
    return sessions.values();
  }

  /** False if a turn has yet to settle. Later turns wait with it, since their prompts may be what closed it. */
  private async collectSession(events: HookEvent[], { running }: Collected): Promise<boolean> {
    for (const hooked of turnsOf(events, Date.now())) {
      const { turn, closedAt, transcript, visibility } = hooked;
      if (closedAt === undefined) {
        running.push(turn);
        continue;
      }
      const hasSettled = hasPassed(SETTLE_MS, closedAt, Date.now());
      const written = transcript && (await findTurn(turn.id, transcript));
      if (!hasSettled && !isWrittenOut(turn, written)) return false;
      const whole = withTranscript(turn, written);
      if (isRun(whole, !!written)) {
        const run = runOf(whole, usedSkillsOf(whole.skills), 'hook');
        this.queue.add(turn.id, { ...run, agentId: turn.agent, visibility });
      }
      this.remove(hooked.events);
    }
    return true;
  }

  /** In order, so that a kill leaves a turn's end behind and never its prompt alone. */
  private remove(events: HookEvent[]): void {
    for (const event of events) rmSync(this.paths.get(event) ?? '', { force: true });
  }
}
