import { CodexTurnReader } from './codex.js';
import type { Line } from './entry.js';
import type { Turn } from './turn.js';
import { TurnReader } from './turns.js';

/** Gathers a file's lines into turns, whichever agent wrote them. */
export class TranscriptReader {
  private readonly claudeCode = new TurnReader();
  private readonly codex = new CodexTurnReader();

  /** Gives the turn before, if this line starts a new one. */
  read(line: Line | undefined): Turn | undefined {
    if (line?.kind === 'message') return this.claudeCode.read(line.entry);
    return line?.kind === 'codex' ? this.codex.read(line.entry) : undefined;
  }

  /** The last turn of each agent, since files may have been joined. */
  end(): Turn[] {
    return [this.claudeCode.end(), this.codex.end()].filter((turn) => !!turn);
  }
}
