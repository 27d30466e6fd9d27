import type { Action } from '../commands/action.js';
import { examineLaptop } from '../doctor/laptop.js';
import { reportChecks } from '../doctor/report.js';

export const doctor: Action<'doctor'> = (session) => reportChecks(session, () => examineLaptop(session));
