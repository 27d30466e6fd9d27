import { redact } from '#libs/formats/audit';
import { quote, ratedBy, RATINGS, truncate, type Rated } from '#libs/shared/kernel';
import type { Action } from '../commands/action.js';
import { readDevice, type DeviceFile } from '../device/device-file.js';
import { Failure, UsageError } from '../failure.js';
import { latestHookedTurn, latestWrittenTurn, type NamedTurn } from '../hook/latest-turn.js';
import { Sender } from '../hook/sender.js';
import { ownerOf, spoolEvent } from '../hook/spool.js';
import { variable } from '../host.js';
import type { Session } from '../session.js';
import { ratingView, type RatingResult } from '../views/runs.js';

type Target = Pick<NamedTurn, 'id'> & Partial<NamedTurn>;

const notFound = (id: string) =>
  new Failure(
    'not_found',
    `You have reported no run ${quote(id)}. Check the id and the key, or send your past turns with "skillhive runs import".`,
  );

async function throughSpool(
  session: Session,
  device: DeviceFile,
  target: Target,
  rated: Rated,
): Promise<boolean> {
  const { id, agent = 'claude-code', sessionId = '' } = target;
  const whose = { owner: ownerOf(device), visibility: device.visibility };
  spoolEvent(session.dataDir, { kind: 'rate', rated, runId: id, at: Date.now(), agent, sessionId, ...whose });
  const sender = new Sender(session, true, { syncs: false });
  const { problem, fault } = await sender.run();
  if (sender.revised.get(id) === 'not_found') throw notFound(id);
  const cause = problem?.detail ?? fault;
  if (cause) session.terminal.warn(cause);
  return !cause && !sender.runningIds.has(id);
}

async function direct(session: Session, { id }: Target, outcome: Rated): Promise<boolean> {
  const { items } = await (await session.org()).runs.revise({ items: [{ id, outcome, basis: 'person' }] });
  if (items[0]?.status === 'not_found') throw notFound(id);
  return true;
}

export const rate: Action<'rate'> = async (session, { rating, run }) => {
  const { dataDir, env, terminal } = session;
  const outcome = ratedBy(rating);
  if (!outcome)
    throw new UsageError(
      `The rating is one of ${Object.keys(RATINGS).join(', ')}, and not ${quote(rating)}.`,
    );
  if (run !== undefined && run.length > 200)
    throw new UsageError('The id of a run has at most 200 characters.');
  const device = readDevice(dataDir);
  const hooked = device && !run ? latestHookedTurn(dataDir, device, process.cwd()) : undefined;
  const target: Target | undefined = run
    ? { id: run }
    : (hooked ?? (await latestWrittenTurn(env, process.cwd())));
  if (!target)
    throw new Failure(
      'not_found',
      'No turn of an agent was found on this machine. Name a run with --run <id>.',
    );

  // A run that hooks did not report belongs to the key, if the shell names one.
  const isDevices = device && (hooked ?? !variable(env, 'SKILLHIVE_TOKEN'));
  const isSent = await (isDevices
    ? throughSpool(session, device, target, outcome)
    : direct(session, target, outcome));
  const prompt = target.prompt === undefined ? null : truncate(redact(target.prompt).text, 200);
  const result: RatingResult = {
    id: target.id,
    prompt,
    outcome,
    basis: 'person',
    status: isSent ? 'sent' : 'waiting',
  };
  terminal.result(result, ratingView);
};
