import { quote } from '#libs/shared/kernel';
import type { Action } from '../commands/action.js';
import { readDevice, type DeviceFile } from '../device/device-file.js';
import { Failure, UsageError } from '../failure.js';
import { RunQueue } from '../hook/run-queue.js';
import { ownerOf } from '../hook/spool.js';
import type { Session } from '../session.js';
import { TurnFinder, type Found } from '../share/find-turns.js';
import { OwnRuns, type NamedRun } from '../share/own-runs.js';
import { reasonToSkip } from '../transcripts/import.js';
import { repositoryAt } from '../transcripts/repository.js';
import { runOf } from '../transcripts/run.js';
import type { Turn } from '../transcripts/turn.js';
import { SKIPPED } from '../views/runs.js';
import { leavingView, sharedView, unsharedView, type Sharing } from '../views/run-sharing.js';
import { count } from '../views/words.js';

const MAX_ID_CHARACTERS = 200;

/** A run that could be shared, or why it cannot. */
interface Offer {
  run: NamedRun;
  turn?: Turn;
  obstacle?: string;
}

const HELD_SECRET = 'its prompt or its answer holds a secret';

const notFound = (id: string) =>
  new Failure(
    'not_found',
    `No transcript here has a run or a session ${quote(id)}, and you have reported no such run. Check the id, or name the transcript's path.`,
  );

function offerOfTurn(turn: Turn, device: DeviceFile | undefined): Offer {
  const repository = turn.repository ?? (turn.cwd && repositoryAt(turn.cwd));
  const run = {
    ...runOf({ ...turn, repository }, undefined, 'transcript', 0),
    id: turn.id,
    agentId: device && turn.agent,
  };
  const reason = reasonToSkip(turn, Date.now());
  const skipped = reason === 'running' ? 'perhaps still running' : reason && SKIPPED[reason];
  return { run, turn, obstacle: run.heldSecret ? HELD_SECRET : skipped && `it is ${skipped}` };
}

/** Without a transcript, a run has only the text that the spool or the server holds. */
async function offerOfId(id: string, queue: RunQueue | undefined, own: OwnRuns): Promise<Offer> {
  const queued = queue?.peek(id);
  if (queued) return { run: { ...queued, id }, obstacle: queued.heldSecret ? HELD_SECRET : undefined };
  const found = await own.find(id);
  if (!found) throw notFound(id);
  const { document, outcome } = found.run;
  if (!document)
    return { run: { id }, obstacle: 'its text is no longer kept, and no transcript here has it' };
  const { promptSummary: prompt, answerSummary: answer, steps, task, heldSecret } = document;
  return {
    run: { id, outcome, prompt, answer, steps, task },
    obstacle: heldSecret ? HELD_SECRET : undefined,
  };
}

async function undo(
  { terminal }: Session,
  { turns, ids }: Found,
  own: OwnRuns,
  dryRun: boolean,
): Promise<void> {
  if (!dryRun) await own.flush();
  const items: { id: string }[] = [];
  for (const id of [...turns.map((turn) => turn.id), ...ids]) {
    const found = await own.find(id);
    if (!found && ids.includes(id)) throw notFound(id);
    if (found && !dryRun) await found.runs.unshare({ id });
    if (found?.run.document?.provenance === 'shared') items.push({ id });
  }
  terminal.result({ dryRun, items }, unsharedView);
}

export const runsShare: Action<'runs share'> = async (session, input) => {
  const { terminal, dataDir } = session;
  const dryRun = !!input.dryRun;
  const device = readDevice(dataDir);
  const own = new OwnRuns(session, device);
  const finder = new TurnFinder(session, device);
  if (input.run?.trim() === '')
    throw new UsageError('The name of the run is empty. Leave it out for the latest turn.');
  const found = await (input.run ? finder.named(await own.runIdOf(input.run)) : finder.latest(process.cwd()));
  if (found.ids.some((id) => id.length > MAX_ID_CHARACTERS))
    throw new UsageError(`The id of a run has at most ${MAX_ID_CHARACTERS} characters.`);
  if (input.undo) return undo(session, found, own, dryRun);

  const queue = device && new RunQueue(dataDir, ownerOf(device));
  const all = found.turns.map((turn) => offerOfTurn(turn, device));
  for (const id of found.ids) all.push(await offerOfId(id, queue, own));
  const offers = all.filter(({ obstacle }) => !obstacle);
  const skipped = all.flatMap(({ run: { id }, obstacle: reason }) => (reason ? { id, reason } : []));
  const sharing: Sharing = {
    dryRun,
    items: offers.map(({ run }) => ({ ...run, visibility: 'shared' })),
    skipped,
  };
  if (dryRun) {
    terminal.result(sharing, leavingView);
    return;
  }
  if (offers.length === 0)
    throw new Failure(
      'invalid_request',
      `Nothing was shared. ${skipped
        .map(({ id, reason }) => `Run ${id}: ${reason}.`)
        .slice(-3)
        .join(' ')}`,
    );

  if (terminal.isJson && !input.yes) terminal.instruct(sharing, leavingView);
  else terminal.show(sharing, leavingView);
  if (!input.yes && !terminal.isInteractive)
    throw new UsageError('Nothing was sent, as there is no terminal to ask in. To share this, add --yes.');
  await terminal.confirm(`Share ${count(offers.length, 'run')} with everyone in your org?`, input.yes);

  await own.flush();
  const items: Sharing['items'] = [];
  for (const { run, turn } of offers) {
    const { docId, outcome, visibility } = await own.share(run, turn);
    items.push({ ...run, docId, outcome, visibility });
  }
  terminal.result({ ...sharing, items, name: items.length === 1 ? items[0]?.id : input.run }, sharedView);
};
