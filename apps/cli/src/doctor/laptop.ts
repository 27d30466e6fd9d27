// The chain from an agent on this machine to the server, one link at a time. Each check assumes those before it.
import { existsSync, statSync } from 'node:fs';
import { ApiError } from '#libs/shared/client';
import { ACCESS_ENDED } from '#libs/shared/contracts';
import { DAY_MS } from '#libs/shared/kernel';
import { checkOf, type Check } from '#libs/shared/local';
import { fetchFor } from '../connection/client.js';
import type { Server } from '../connection/server.js';
import { clientPath, ownClientDigest } from '../device/client-file.js';
import { devicePath, requireDevice, type DeviceFile } from '../device/device-file.js';
import { deviceSession } from '../device/device-session.js';
import { readStatus } from '../device/status.js';
import { messageOf } from '../failure.js';
import { spoolState } from '../hook/spool.js';
import type { Session } from '../session.js';
import { plainHttpWarning } from '../setup/network.js';
import { readRecord, type SetupRecord } from '../setup/record.js';
import { foldersOf, obstacleIn } from '../setup/skill-folders.js';
import { FolderSync } from '../sync/folder-sync.js';
import { SyncedFolder } from '../sync/synced-folder.js';
import { count, shortTime } from '../views/words.js';
import { checkAgents, checkLaunchers, SETUP_AGAIN } from './agents.js';
import { checkCertificates, checkProxies } from './network.js';
import { clientOf } from './running-server.js';

const TIMEOUT_MS = 10_000;
const MAX_SKEW_SECONDS = 120;
const LONG_SILENCE_MS = 7 * DAY_MS;

function checkDeviceFile(dataDir: string, { person, org, url }: DeviceFile): Check {
  const check = checkOf('device');
  const path = devicePath(dataDir);
  if (process.platform !== 'win32' && statSync(path).mode & 0o077)
    return check.fail(`Other users can read the credential in ${path}.`, 'Give it the mode 600.');
  return check.ok(`Set up for ${person.name} in the org ${org} at ${url}.`);
}

async function checkClient(dataDir: string, server: Server | undefined): Promise<Check> {
  const check = checkOf('client');
  const path = clientPath(dataDir);
  if (!existsSync(path)) return check.fail(`${path} is missing.`, SETUP_AGAIN);
  const release =
    server &&
    (await clientOf(server)
      .clientRelease()
      .catch(() => undefined));
  if (!release) return check.skipped(`${path} could not be compared with the server's.`);
  if (release.sha256 === ownClientDigest(dataDir))
    return check.ok(`${path} is the server's, ${release.version}.`);
  return check.warn(`${path} is not the one that the server offers, ${release.version}.`, SETUP_AGAIN);
}

async function checkConnection(server: Server): Promise<Check[]> {
  const [check, clock] = [checkOf('connection'), checkOf('clock')];
  let date: number;
  try {
    await clientOf(server).health();
    const response = await fetchFor(server)(`${server.url}/healthz`, {
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await response.body?.cancel();
    date = Date.parse(response.headers.get('date') ?? '');
  } catch (error) {
    const fix =
      'Check your network or VPN. If you need another proxy or certificate authority, set it, and run "skillhive setup".';
    return [check.fail(messageOf(error), fix)];
  }
  const warning = plainHttpWarning(server.url);
  const skew = Math.round((Date.now() - date) / 1000);
  const off = `It is ${Math.abs(skew)} s ${skew > 0 ? 'ahead of' : 'behind'} the server's, so runs get wrong times.`;
  return [
    warning
      ? check.warn(warning, 'Ask your administrator for an https address.')
      : check.ok(`${server.url} responds.`),
    Number.isNaN(skew)
      ? clock.skipped('The server does not say its time.')
      : Math.abs(skew) > MAX_SKEW_SECONDS
        ? clock.warn(off, 'Let this machine set its time automatically.')
        : clock.ok("It agrees with the server's."),
  ];
}

async function checkCredential(server: Server, device: DeviceFile): Promise<Check> {
  const check = checkOf('credential');
  try {
    const { org, key } = await clientOf(server, device.token).whoami();
    return check.ok(`It acts as ${key.name} in the org ${org.slug}.`);
  } catch (error) {
    const hasEnded = error instanceof ApiError && error.problem.reason === ACCESS_ENDED;
    // The server's message already says to run setup again.
    return check.fail(
      messageOf(error),
      hasEnded ? 'If you cannot sign in, ask your administrator.' : SETUP_AGAIN,
    );
  }
}

async function checkSkills(session: Session, dir: string): Promise<Check> {
  const check = checkOf('skills');
  try {
    const signal = AbortSignal.timeout(3 * TIMEOUT_MS);
    const { items } = await new FolderSync(session, new SyncedFolder(dir), { check: true, signal }).start();
    const obstacle = obstacleIn(dir, items);
    const behind = items.filter(({ status }) => status !== 'unchanged').length;
    if (obstacle) return check.warn(obstacle, `Move them elsewhere. ${SETUP_AGAIN}`);
    if (behind === 0) return check.ok(`${count(items.length, 'skill')} in ${dir}, as served.`);
    return check.warn(
      `${dir} is behind by ${count(behind, 'skill')}.`,
      `The next session syncs it. To do so now: ${SETUP_AGAIN}`,
    );
  } catch (error) {
    return check.fail(messageOf(error), SETUP_AGAIN);
  }
}

function checkSpool(dataDir: string): Check {
  const check = checkOf('spool');
  const { waiting, dropped } = spoolState(dataDir);
  const detail = `${count(waiting, 'run')} waiting, and ${dropped} dropped.`;
  if (waiting + dropped === 0) return check.ok('No run waits to be delivered.');
  return check.warn(detail, 'Run "skillhive hook flush", which delivers them or says why it cannot.');
}

function checkContact(dataDir: string): Check {
  const check = checkOf('last contact');
  const { contactAt } = readStatus(dataDir);
  if (!contactAt) return check.warn('This device has not reported to the server.', SETUP_AGAIN);
  const detail = `It last reported at ${shortTime(contactAt)}.`;
  if (Date.now() - Date.parse(contactAt) < LONG_SILENCE_MS) return check.ok(detail);
  return check.warn(detail, 'Start a session of an agent. If that changes nothing, mend its hooks.');
}

const hasFailed = (checks: Check[]) => checks.some(({ status }) => status === 'fail');

export async function examineLaptop(caller: Session): Promise<Check[]> {
  const { dataDir } = caller;
  let device: DeviceFile | undefined, record: SetupRecord;
  try {
    device = requireDevice(dataDir);
    record = readRecord(dataDir);
  } catch (error) {
    const isDamaged = !device && existsSync(devicePath(dataDir));
    const afresh = isDamaged
      ? 'Deleting that file is safe: "skillhive setup <url>" then enrols this machine again. '
      : '';
    return [
      checkOf('device').fail(
        messageOf(error),
        `${afresh}Your administrator or the console has the URL for "skillhive setup".`,
      ),
    ];
  }
  const session = deviceSession(caller, device);
  const network = [...(await checkProxies(session.env)), ...checkCertificates(session.env)];
  const server = await session.server().catch(() => undefined);
  const connection = server ? await checkConnection(server) : [];
  const reachable = hasFailed(connection) ? undefined : server;
  const credential = reachable
    ? await checkCredential(reachable, device)
    : checkOf('credential').skipped('It needs the server.');
  const isServed = credential.status === 'ok';
  const programs = [...checkLaunchers(record), await checkClient(dataDir, reachable)];
  return [
    checkDeviceFile(dataDir, device),
    ...programs,
    ...network,
    ...connection,
    credential,
    ...(await checkAgents(caller, device, record, { canRun: !hasFailed(programs), isServed })),
    ...(isServed
      ? await Promise.all(foldersOf(device.agents).map((dir) => checkSkills(session, dir)))
      : [checkOf('skills').skipped('They need the server and the credential.')]),
    checkSpool(dataDir),
    checkContact(dataDir),
  ];
}
