// Which turns on this machine a person means.
import { existsSync } from 'node:fs';
import { outweighs, verdictOn } from '#libs/formats/evidence';
import type { DeviceFile } from '../device/device-file.js';
import { Failure } from '../failure.js';
import { LastTurns } from '../hook/last-turns.js';
import { ownerOf } from '../hook/spool.js';
import type { Session } from '../session.js';
import { readLine } from '../transcripts/entry.js';
import { defaultTranscripts, findTranscripts, linesOf, newestFirst } from '../transcripts/files.js';
import { reasonToSkip } from '../transcripts/import.js';
import { importedTranscripts } from '../transcripts/imported.js';
import { TranscriptReader } from '../transcripts/reader.js';
import { rootOf } from '../transcripts/repository.js';
import { subagentsOf } from '../transcripts/subagents.js';
import { isAddressed, type Turn } from '../transcripts/turn.js';

/** How many of the newest transcripts are searched for the latest turn. */
const MAX_TRANSCRIPTS = 50;
const MAX_THANKS_CHARACTERS = 60;
/** Such an id is worked out, and stands in no file. */
const DIGEST = /^[\da-f]{64}$/;

/** `ids` are of runs that no transcript here tells of. */
export interface Found {
  turns: Turn[];
  ids: string[];
}

async function turnsIn(path: string): Promise<Turn[]> {
  const reader = new TranscriptReader();
  const turns: Turn[] = [];
  for await (const text of linesOf(path)) turns.push(...reader.read(readLine(text)));
  return [...turns, ...reader.end()].filter(isAddressed).map(await subagentsOf(path));
}

/** A resumed session repeats the turns of the one that it continues, and may tell how the last of them went. */
function oncePerId(turns: Turn[]): Turn[] {
  const byId = new Map<string, Turn>();
  for (const turn of turns) {
    const earlier = byId.get(turn.id);
    if (!earlier || outweighs(verdictOn(turn), verdictOn(earlier))) byId.set(turn.id, turn);
  }
  return [...byId.values()];
}

async function mentions(path: string, id: string): Promise<boolean> {
  for await (const line of linesOf(path)) if (line.includes(id)) return true;
  return false;
}

/** It only closes the turn before it, which is the one that the person means. */
const isThanks = ({ tools, prompt = '', earlier }: Turn) =>
  tools.size === 0 &&
  prompt.length <= MAX_THANKS_CHARACTERS &&
  !!earlier?.slice(-1).some((turn) => verdictOn(turn).basis === 'reply');

export class TurnFinder {
  constructor(
    private readonly session: Session,
    private readonly device: DeviceFile | undefined,
  ) {}

  /** Never one of another repository: with `--yes`, nobody would notice. */
  async latest(cwd: string): Promise<Found> {
    const root = rootOf(cwd);
    const isHere = (turn: Pick<Turn, 'cwd'>) => !!turn.cwd && rootOf(turn.cwd) === root;
    let latest: Turn | undefined;
    for (const path of (await this.transcripts()).slice(0, MAX_TRANSCRIPTS)) {
      const turns = await turnsIn(path).catch(() => []);
      latest = turns.findLast(
        (turn) => isHere(turn) && !isThanks(turn) && reasonToSkip(turn, Date.now()) !== 'running',
      );
      if (latest) break;
    }
    // Cursor writes no transcript that can be read.
    const [hooked] = this.lastTurns()
      .filter((turn) => turn.agent === 'cursor' && isHere(turn) && turn.endedAt > (latest?.endedAt ?? 0))
      .sort((one, other) => other.endedAt - one.endedAt);
    if (hooked) return { turns: [], ids: [hooked.id] };
    if (latest) return { turns: [latest], ids: [] };
    throw new Failure(
      'not_found',
      `No turn of an agent has ended in ${root} lately. Run this where the agent worked, or name a run, a session or a transcript.`,
    );
  }

  async named(name: string): Promise<Found> {
    if (/\.jsonl$/i.test(name) || (/[\\/]/.test(name) && existsSync(name))) return this.inFiles(name);
    for (const path of await this.transcripts()) {
      const mayHold = DIGEST.test(name) || (await mentions(path, name).catch(() => false));
      const turns = mayHold ? await turnsIn(path).catch(() => []) : [];
      const found = turns.filter(({ id, sessionId }) => id === name || sessionId === name);
      if (found.length > 0) return { turns: oncePerId(found), ids: [] };
    }
    return { turns: [], ids: [name] };
  }

  private async inFiles(place: string): Promise<Found> {
    const turns: Turn[] = [];
    for (const path of await findTranscripts([place])) turns.push(...(await turnsIn(path)));
    if (turns.length > 0) return { turns: oncePerId(turns), ids: [] };
    throw new Failure(
      'not_found',
      `${place} holds no turn of Claude Code or Codex. Name one of their transcripts.`,
    );
  }

  private lastTurns() {
    return this.device ? new LastTurns(this.session.dataDir, ownerOf(this.device)).all() : [];
  }

  private async transcripts(): Promise<string[]> {
    const { env, dataDir } = this.session;
    const hooked = this.lastTurns().flatMap(({ transcript }) => transcript?.path ?? []);
    return newestFirst([...(await defaultTranscripts(env)), ...hooked, ...importedTranscripts(dataDir)]);
  }
}
