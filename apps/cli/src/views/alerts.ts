import type { RecallAlert } from '#libs/shared/contracts';
import { indent } from '../terminal/measure.js';
import type { Style } from '../terminal/style.js';
import { commandLine, inScope, shortTime } from './words.js';

/** A use after a recall, with the commands that follow it up. */
export function alertLines(alert: RecallAlert, style: Style): string[] {
  const { key, scope, version, recalledAt, latest, message } = alert;
  const command = (verb: string) => style.cyan(commandLine(`skill ${verb} ${key} ${version}`, scope));
  const where = latest.device ? ` on ${latest.device.name}` : '';
  return [
    `${style.bold(key)} v${version}${inScope(scope)} ${style.red('used after its recall')} ${style.dim(`(recalled ${shortTime(recalledAt)})`)}`,
    ...indent([
      ...style.prose(message),
      ...style.fields([
        ['Latest', `${latest.person.name}${where}, at ${shortTime(latest.usedAt)}`],
        ['Look into it', command('incident')],
        ['End the alert', command('dismiss-alert')],
      ]),
    ]),
  ];
}
