import { shellWord } from '#libs/shared/client';
import type { Action } from '../commands/action.js';
import { examineLaptop } from '../doctor/laptop.js';
import { reportChecks } from '../doctor/report.js';

export const doctor: Action<'doctor'> = async (session) => {
  await reportChecks(session, () => examineLaptop(session));
  const [, file] = process.argv;
  if (session.exitCode !== 0 && file) session.terminal.note(`For "skillhive", type: node ${shellWord(file)}`);
};
