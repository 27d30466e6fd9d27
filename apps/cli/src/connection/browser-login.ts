import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { SkillhiveClient } from '#libs/client';
import type { Session } from '../session.js';
import { openInBrowser } from './browser.js';

const machineName = () =>
  hostname()
    .replace(/[^\w.-]/g, '-')
    .slice(0, 100) || 'unknown';

/** Waits until a person has confirmed the login in a browser. The server ends the wait when the code expires. */
export async function tokenFromBrowser(session: Session, serverUrl: string): Promise<string> {
  const { signIn } = new SkillhiveClient({ url: serverUrl });
  const { deviceCode, userCode, url, intervalSeconds } = await signIn.startDeviceLogin(machineName());
  session.terminal.instruct({ url, userCode }, (shown, style) => [
    `Open ${shown.url} in a browser, on any machine, and enter this code:`,
    '',
    `  ${style.bold(shown.userCode)}`,
    '',
  ]);
  openInBrowser(session, url);
  return session.terminal.progress('Waiting for you to confirm', null, async () => {
    for (;;) {
      await sleep(1000 * intervalSeconds);
      const { token } = await signIn.collectDeviceToken(deviceCode);
      if (token) return token;
    }
  });
}
