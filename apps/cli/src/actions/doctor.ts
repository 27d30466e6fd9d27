import { existsSync } from 'node:fs';
import { normalizeUrl } from '#libs/shared/client';
import { checkOf, credentialsPath, findLocalServer, type Check } from '#libs/shared/local';
import type { Action } from '../commands/action.js';
import { isReachable, chosenServer, listeningAddress } from '../connection/server.js';
import { deviceDir } from '../device/device-file.js';
import { examineLaptop } from '../doctor/laptop.js';
import { checkDataFolder, checkNode } from '../doctor/machine.js';
import { checkCertificates, checkProxies } from '../doctor/network.js';
import { reportChecks } from '../doctor/report.js';
import { clientOf, examineServer } from '../doctor/running-server.js';
import { messageOf } from '../failure.js';
import { isSet } from '../host.js';
import type { Session } from '../session.js';

const check = checkOf('server');
const isOfModel = ({ name }: Check) => name === 'embedding model';

/** Finds the server as other commands do, but starts none. */
async function serverChecks(session: Session): Promise<Check[]> {
  const { env, dataDir } = session;
  const chosen = await chosenServer(session);
  if (chosen) {
    const fault = await clientOf(chosen)
      .health()
      .then(() => undefined, messageOf);
    const advice = 'Start it, or mend the address in SKILLHIVE_URL or with "skillhive login".';
    return fault ? [check.fail(fault, advice)] : examineServer(session, chosen);
  }
  const local = await findLocalServer(dataDir);
  if (local?.url) return examineServer(session, { url: normalizeUrl(local.url), isLocal: true });
  if (local)
    return [check.warn('The local server is starting, or is stuck.', 'Wait, or run "skillhive stop".')];

  const url = listeningAddress(env);
  if (await isReachable(url)) return examineServer(session, { url, isLocal: false });
  return isSet(env, 'SKILLHIVE_DATABASE_URL')
    ? [check.warn(`None answers at ${url}.`, 'Run "skillhive serve", or set SKILLHIVE_URL to where it runs.')]
    : [check.skipped('The local server is not running. Any command that needs it starts it.')];
}

async function installationChecks(session: Session): Promise<Check[]> {
  const { env } = session;
  const isEmbedded = !isSet(env, 'SKILLHIVE_DATABASE_URL');
  const checks = [
    checkNode(),
    ...(isEmbedded ? [checkDataFolder(session)] : []),
    ...(await (await import('#api')).checkSetup(env)),
    ...(await checkProxies(env)),
    ...checkCertificates(env),
    ...(await serverChecks(session).catch((error: unknown) => [
      check.fail(messageOf(error), 'Mend that, and run this again.'),
    ])),
  ];
  // A running server knows more of its model than the files tell.
  const model = checks.findLast(isOfModel);
  return checks.filter((each) => !isOfModel(each) || each === model);
}

export const doctor: Action<'doctor'> = (session) =>
  reportChecks(session, async () => {
    const { env, dataDir } = session;
    if (!existsSync(deviceDir(dataDir))) return installationChecks(session);
    const runsServer = isSet(env, 'SKILLHIVE_DATABASE_URL') || existsSync(credentialsPath(dataDir));
    return [...(runsServer ? await installationChecks(session) : []), ...(await examineLaptop(session))];
  });
