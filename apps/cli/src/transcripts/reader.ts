import { rateCommandIn } from '#libs/shared/kernel';
import { CodexTurnReader } from './codex.js';
import type { Line } from './entry.js';
import { isAddressed, type Turn } from './turn.js';
import { TurnReader } from './turns.js';

/** How many turns a task may have before its last. */
const MAX_EARLIER_TURNS = 7;

/**
 * Gathers a file's lines into turns, whichever agent wrote them. A turn is held back until the person's next prompt,
 * since that, or a rating before it, may tell how it went.
 */
export class TranscriptReader {
  private readonly claudeCode = new TurnReader();
  private readonly codex = new CodexTurnReader();
  private held?: Turn;

  /** Gives the turns of which this line shows that no more will be said. */
  read(line: Line | undefined): Turn[] {
    if (line?.kind === 'message') return this.follow(this.claudeCode.read(line.entry));
    if (line?.kind === 'codex') return this.follow(this.codex.read(line.entry));
    if (line?.kind === 'notification') this.claudeCode.readNotification(line.text);
    if (line?.kind === 'aside' && line.rating) {
      const isRated = this.claudeCode.rate(line.rating);
      if (!isRated && this.held) this.held.rating = line.rating;
    }
    return [];
  }

  /** The rest, with the last turn of each agent, since files may have been joined. */
  end(): Turn[] {
    const ended = [this.claudeCode.end(), this.codex.end()].flatMap((turn) => this.follow(turn));
    return this.held ? [...ended, this.held] : ended;
  }

  private follow(turn: Turn | undefined): Turn[] {
    if (!turn) return [];
    const { held } = this;
    const before = held?.agent === turn.agent && held.sessionId === turn.sessionId ? held : undefined;
    const { prompt, startedAt: at } = turn;
    const rated = rateCommandIn(prompt ?? '')?.rated;
    if (rated) {
      if (before) before.rating = { outcome: rated, at };
      return [{ ...turn, prompt: undefined }];
    }
    if (prompt === undefined) {
      // The agent goes on by itself when a command in the background has ended.
      if (before && turn.answer)
        Object.assign(before, { steps: [...(before.steps ?? []), ...(turn.steps ?? [])] });
      return [turn];
    }
    if (!isAddressed(turn)) return [turn];
    if (before) {
      before.next = { prompt, afterMs: at - before.endedAt };
      turn.earlier = [...(before.earlier ?? []), { ...before, earlier: undefined }].slice(-MAX_EARLIER_TURNS);
      turn.firstCwd = before.firstCwd ?? before.cwd;
    }
    this.held = turn;
    return held ? [held] : [];
  }
}
