import type { Check } from '#libs/shared/local';
import type { Session } from '../session.js';
import { wrap } from '../terminal/measure.js';
import type { Style } from '../terminal/style.js';
import { count } from '../views/words.js';

const TONES = { ok: 'green', warn: 'yellow', fail: 'red', skipped: 'dim' } as const;
const STATUS_WIDTH = 'skipped'.length;

function doctorView({ checks }: { checks: Check[] }, style: Style): string[] {
  const nameWidth = Math.max(...checks.map(({ name }) => name.length));
  const margin = ' '.repeat(STATUS_WIDTH + nameWidth + 4);
  const fitted = (text = '') => (text ? wrap(text, Math.max(style.width - margin.length, 20)) : []);
  const total = (status: Check['status']) => checks.filter((each) => each.status === status).length;
  return [
    ...checks.flatMap(({ name, status, detail, mend }) => {
      const label = `${style[TONES[status]](status.padEnd(STATUS_WIDTH))}  ${name.padEnd(nameWidth)}  `;
      const lines = [...fitted(detail), ...fitted(mend).map((line) => style.cyan(line))];
      return lines.map((line, index) => (index === 0 ? label : margin) + line);
    }),
    '',
    `${count(total('fail'), 'failure')}, ${count(total('warn'), 'warning')}.`,
  ];
}

export async function reportChecks(session: Session, examine: () => Promise<Check[]>): Promise<void> {
  const checks = await session.terminal.progress('Checking', null, examine);
  const ok = checks.every(({ status }) => status !== 'fail');
  session.terminal.result({ ok, checks }, doctorView);
  if (!ok) session.exitCode = 1;
}
