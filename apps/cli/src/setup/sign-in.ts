import { ApiError } from '#libs/shared/client';
import type { Identity } from '#libs/shared/contracts';
import { tokenFromBrowser } from '../connection/browser-login.js';
import { clientFor } from '../connection/client.js';
import type { Server } from '../connection/server.js';
import type { DeviceFile } from '../device/device-file.js';
import { variable } from '../host.js';
import type { Session } from '../session.js';

/** A credential, and whom the server takes it for. */
export interface SignIn extends Identity {
  token: string;
}

export const isRefused = (error: unknown): boolean => error instanceof ApiError && error.status === 401;

const signInWith = async (server: Server, token: string): Promise<SignIn> => ({
  ...(await clientFor(server, { token }).whoami()),
  token,
});

export async function signInFromVariable(session: Session, server: Server): Promise<SignIn | undefined> {
  const token = variable(session.env, 'SKILLHIVE_TOKEN');
  if (!token) return undefined;
  session.keyOrigin = 'SKILLHIVE_TOKEN';
  const signIn = await signInWith(server, token);
  session.keyOrigin = undefined;
  return signIn;
}

/** Undefined if the device is another server's, or its credential has ended. */
export async function signInAsDevice(
  server: Server,
  device: DeviceFile | undefined,
): Promise<SignIn | undefined> {
  if (device?.url !== server.url) return undefined;
  try {
    return await signInWith(server, device.token);
  } catch (error) {
    if (isRefused(error)) return undefined;
    throw error;
  }
}

/** The login has all of its person's rights, so it ends with the work, however that goes. */
export async function withBrowserLogin<Result>(
  session: Session,
  server: Server,
  work: (signIn: SignIn) => Promise<Result>,
): Promise<Result> {
  const token = await tokenFromBrowser(session, server);
  try {
    return await work(await signInWith(server, token));
  } finally {
    await clientFor(server, { token })
      .signIn.end()
      .catch(() =>
        session.terminal.warn(
          'The login could not be ended. It is stored nowhere; revoke it in the console.',
        ),
      );
  }
}

/** A rotated key is still the same person. */
export const isSamePerson = ({ org, key }: Identity, device: DeviceFile): boolean =>
  org.slug === device.org && [key.id, ...(key.predecessors ?? [])].includes(device.person.id);
