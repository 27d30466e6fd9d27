import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError, type SkillhiveClient } from '#libs/shared/client';
import {
  describeEmbeddingModel,
  type OperatorStatus,
  type OrgProjectionStatus,
  type ProjectionBacklog,
} from '#libs/shared/contracts';
import { checkOf, type Check } from '#libs/shared/local';
import { clientFor } from '../connection/client.js';
import { operatorKey, orgKey, type Credential } from '../connection/credentials.js';
import type { Server } from '../connection/server.js';
import { hasCode, ignoring, messageOf } from '../failure.js';
import { isSet } from '../host.js';
import type { Session } from '../session.js';
import { count } from '../views/words.js';

const TIMEOUT_MS = 10_000;
/** Longer than a sweep's pause, so a read model that stands still this long has no worker. */
const LAG_WATCH_MS = 3000;
const MAX_LAG = 1000;

export const clientOf = (server: Server, token?: string): SkillhiveClient =>
  clientFor(server, { token, retries: 0, timeoutMs: TIMEOUT_MS });

async function checkReadiness(server: Server): Promise<Check> {
  const check = checkOf('server');
  try {
    const { degraded } = await clientOf(server).ready();
    if (!degraded) return check.ok(`It is ready at ${server.url}.`);
    const detail = `${server.url} serves without ${degraded.join(', ')}, so background work waits.`;
    return check.warn(detail, "Start Redis, or mend the server's SKILLHIVE_REDIS_URL.");
  } catch (error) {
    return check.fail(`${server.url} is not ready: ${messageOf(error)}`, "See the server's log.");
  }
}

async function checkKey(server: Server, credential: Credential | undefined): Promise<Check> {
  const check = checkOf('key');
  if (!credential) return check.skipped('There is none. "skillhive login" or SKILLHIVE_TOKEN gives one.');
  try {
    const { org, key } = await clientOf(server, credential.token).whoami();
    return check.ok(`${key.role ?? 'A key'} in the org ${org.slug}.`);
  } catch (error) {
    if (hasCode(error, 'forbidden')) return check.skipped("It is the operator's token.");
    const detail = `${messageOf(error)} It came from ${credential.origin}.`;
    return check.fail(detail, 'Run "skillhive login", or set SKILLHIVE_TOKEN to a valid key.');
  }
}

function judgeQueues({ queues, stalledQueues }: OperatorStatus): Check {
  const check = checkOf('queues');
  if (queues.some(({ waiting }) => waiting === null))
    return check.warn('They cannot be read, so background work waits.', "See the server's log.");
  if (stalledQueues.length === 0) return check.ok('No job has waited for a minute.');
  const waits = stalledQueues.map(({ name, seconds }) => `${name} for ${seconds} s`);
  return check.fail(
    `Jobs have waited in ${waits.join(', ')}.`,
    'Run "skillhive serve --role worker", or add workers.',
  );
}

function judgeModel({ embeddingModel }: OperatorStatus): Check {
  const [check, detail] = [checkOf('embedding model'), describeEmbeddingModel(embeddingModel)];
  if (embeddingModel.fix) return check.warn(detail, embeddingModel.fix);
  return embeddingModel.state === 'ready' ? check.ok(detail) : check.skipped(detail);
}

const placeOf = ({ org, name, position }: OrgProjectionStatus) => `${org.id} ${name} ${position}`;

async function checkReadModels({ operator }: SkillhiveClient, backlog: ProjectionBacklog): Promise<Check> {
  const check = checkOf('read models');
  const { parked, lagging, maxLag, items } = backlog;
  const [worst] = items;
  if (worst?.parked) {
    return check.fail(
      `${parked} parked, such as ${worst.name} of ${worst.org.slug}: ${worst.parked.error}`,
      'Upgrade the workers, or mend the cause that "skillhive status" shows. They are retried by themselves.',
    );
  }
  if (lagging === 0) return check.ok('All are current.');

  await sleep(LAG_WATCH_MS);
  const later = new Set((await operator.status()).projections.items.map(placeOf));
  if (items.every((item) => item.lag === 0 || later.has(placeOf(item))))
    return check.warn(
      `${lagging} lagging, and none moves.`,
      'Run "skillhive serve --role worker", and check Redis.',
    );
  const detail = `They are catching up, from ${count(maxLag, 'event')} behind at most.`;
  return maxLag > MAX_LAG ? check.warn(detail, 'If it lasts, add workers.') : check.ok(detail);
}

/** The embedded database can be read only through its server. */
async function checkEmbeddedKey({ operator }: SkillhiveClient): Promise<Check> {
  const check = checkOf('secret key');
  const { keyId, stale, unreadable } = await operator.reseal({ dryRun: true, limit: 1000 });
  const [first] = unreadable;
  if (first) {
    const advice = 'Add the key that it rests on to SKILLHIVE_PREVIOUS_SECRET_KEYS, and restart.';
    return check.fail(`No key of the server fits ${first.what} of ${first.org.slug}.`, advice);
  }
  if (stale > 0)
    return check.warn('Stored data rests on a previous key.', 'Run "skillhive secret-key reseal".');
  return check.ok(`The key ${keyId} fits the stored data.`);
}

async function operatorChecks(session: Session, server: Server): Promise<Check[]> {
  const credential = await operatorKey(session, server).catch(ignoring('no_credentials'));
  const skipped = checkOf('read models').skipped("They need the operator's token, SKILLHIVE_ADMIN_TOKEN.");
  if (!credential) return [skipped];
  const client = clientOf(server, credential.token);
  try {
    const status = await client.operator.status();
    return [
      judgeQueues(status),
      await checkReadModels(client, status.projections),
      judgeModel(status),
      ...(server.isLocal ? [await checkEmbeddedKey(client)] : []),
    ];
  } catch (error) {
    const isRefused = error instanceof ApiError && [401, 403].includes(error.status);
    if (!isRefused) return [checkOf('read models').fail(messageOf(error), "See the server's log.")];
    if (!isSet(session.env, 'SKILLHIVE_ADMIN_TOKEN')) return [skipped];
    return [
      checkOf('operator token').fail(
        'The server refuses it.',
        "Set SKILLHIVE_ADMIN_TOKEN to the server's own.",
      ),
    ];
  }
}

export async function examineServer(session: Session, server: Server): Promise<Check[]> {
  const readiness = await checkReadiness(server);
  if (readiness.status === 'fail') return [readiness];
  const key = await checkKey(server, await orgKey(session, server).catch(ignoring('no_credentials')));
  return [readiness, key, ...(await operatorChecks(session, server))];
}
