import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { redact } from '#libs/formats/audit';
import type { Evidence } from '#libs/formats/evidence';
import type { Basis } from '#libs/shared/contracts';
import { DAY_MS, isObject, parseJson, sha256 } from '#libs/shared/kernel';
import { writePrivateJson } from '#libs/shared/local';
import type { Turn } from '../transcripts/turn.js';
import type { TranscriptMark } from './event.js';
import { hasPassed } from './schedule.js';
import { namesIn, spoolDir } from './spool.js';

const KEPT_MS = 7 * DAY_MS;
const MAX_SESSIONS = 200;

/** A session's last run, for what is said of it later. Its steps are read from the transcript again. */
export interface LastTurn
  extends Pick<Turn, 'id' | 'agent' | 'sessionId' | 'endedAt'>, Omit<Evidence, 'steps'> {
  transcript?: TranscriptMark;
  /** What its outcome rested on when it was last worked out. */
  basis?: Basis;
  /** The person's next prompt has been read. */
  isFollowed?: boolean;
}

type SessionName = Pick<Turn, 'agent' | 'sessionId'>;

export function lastTurnOf(turn: Turn, transcript: TranscriptMark | undefined): LastTurn {
  const { id, agent, sessionId, endedAt, cwd, isInterrupted, isFaulted, reported } = turn;
  const [prompt, answer = ''] = [turn.prompt, turn.answer].map(
    (text) => text && redact(text.slice(-16_384)).text,
  );
  return {
    id,
    agent,
    sessionId,
    endedAt,
    cwd,
    isInterrupted,
    isFaulted,
    reported,
    prompt,
    answer,
    transcript,
  };
}

/** Anyone may read it. Only the sender that holds the lock may write. */
export class LastTurns {
  private readonly folder: string;

  constructor(
    dataDir: string,
    private readonly owner: string,
  ) {
    this.folder = join(spoolDir(dataDir), 'last');
  }

  of(session: SessionName): LastTurn | undefined {
    return this.read(this.pathOf(session));
  }

  all(): LastTurn[] {
    return this.paths().flatMap((path) => this.read(path) ?? []);
  }

  save(turn: LastTurn): void {
    writePrivateJson(this.pathOf(turn), { owner: this.owner, turn });
  }

  trim(): void {
    const files = this.paths().map((path) => ({ path, time: statSync(path).mtimeMs }));
    for (const [index, { path, time }] of files.sort((one, other) => other.time - one.time).entries())
      if (index >= MAX_SESSIONS || hasPassed(KEPT_MS, time, Date.now())) rmSync(path, { force: true });
  }

  private paths(): string[] {
    return namesIn(this.folder).map((name) => join(this.folder, name));
  }

  private pathOf({ agent, sessionId = '' }: SessionName): string {
    return join(this.folder, `${sha256(`${agent} ${sessionId}`)}.json`);
  }

  private read(path: string): LastTurn | undefined {
    try {
      const stored = parseJson(readFileSync(path, 'utf8'));
      const isOwn = isObject(stored) && stored.owner === this.owner && isObject(stored.turn);
      return isOwn ? (stored.turn as LastTurn) : undefined;
    } catch {
      return undefined;
    }
  }
}
