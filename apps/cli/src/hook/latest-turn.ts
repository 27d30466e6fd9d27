// Which turn a person means by "the last".
import { rateCommandIn } from '#libs/shared/kernel';
import type { DeviceFile } from '../device/device-file.js';
import { readLine } from '../transcripts/entry.js';
import { defaultTranscripts, linesOf, newestFirst } from '../transcripts/files.js';
import { TranscriptReader } from '../transcripts/reader.js';
import { rootOf } from '../transcripts/repository.js';
import { isAddressed, type Turn } from '../transcripts/turn.js';
import { turnsOf } from './assemble.js';
import { waitingEvents } from './collect.js';
import { LastTurns } from './last-turns.js';
import { ownerOf } from './spool.js';

const MAX_TRANSCRIPTS = 20;

export type NamedTurn = Pick<Turn, 'id' | 'agent' | 'sessionId' | 'cwd' | 'prompt' | 'endedAt'>;

function latestOf(turns: NamedTurn[], cwd: string): NamedTurn | undefined {
  const root = rootOf(cwd);
  const sorted = turns.toSorted((one, other) => other.endedAt - one.endedAt);
  return sorted.find((turn) => turn.cwd && rootOf(turn.cwd) === root) ?? sorted[0];
}

const isRatable = (turn: Turn) => isAddressed(turn) && !rateCommandIn(turn.prompt ?? '')?.rated;

/** Of those that hooks have told of. */
export function latestHookedTurn(dataDir: string, device: DeviceFile, cwd: string): NamedTurn | undefined {
  const owner = ownerOf(device);
  // Events are read first, as a sender may turn them into a last turn meanwhile.
  const waiting = waitingEvents(dataDir, owner).flatMap((events) => turnsOf(events, Date.now()));
  const turns = waiting.map(({ turn }) => turn).filter(isRatable);
  return latestOf([...turns, ...new LastTurns(dataDir, owner).all()], cwd);
}

async function lastTurnIn(path: string): Promise<Turn | undefined> {
  const reader = new TranscriptReader();
  for await (const text of linesOf(path)) reader.read(readLine(text));
  return reader.end().findLast(isRatable);
}

/** Of those in the transcripts that were written last. */
export async function latestWrittenTurn(env: NodeJS.ProcessEnv, cwd: string): Promise<NamedTurn | undefined> {
  const newest = newestFirst(await defaultTranscripts(env)).slice(0, MAX_TRANSCRIPTS);
  const turns = await Promise.all(newest.map((path) => lastTurnIn(path).catch(() => undefined)));
  return latestOf(
    turns.filter((turn) => !!turn),
    cwd,
  );
}
