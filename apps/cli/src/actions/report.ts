import { writeFile } from 'node:fs/promises';
import { reportCsv } from '#libs/formats/report-csv';
import type { Action } from '../commands/action.js';
import { UsageError } from '../failure.js';
import { inert } from '../terminal/inert.js';
import { reportView } from '../views/report.js';

export const report: Action<'report'> = async (session, { quarter, from, to, all, csv, output }) => {
  const { terminal, host, scope } = session;
  if ((csv || output) && terminal.isJson) throw new UsageError('Give --csv or --json, not both.');
  const made = await (await session.org()).getReport({ quarter, from, to });
  if (Object.values(scope).some(Boolean))
    terminal.note('The report covers the whole org, whichever team, project or profile is chosen.');
  if (!csv && !output) {
    terminal.result(made, (shown, style) => reportView(shown, style, all));
    return;
  }

  for (const note of made.notes) terminal.note(note);
  const text = reportCsv(made);
  if (output) {
    await writeFile(output, text).catch((error: unknown) => {
      const { code } = error as NodeJS.ErrnoException;
      throw new UsageError(
        `Cannot write ${output} (${code}). Name a file in a folder that exists, and close it in any other program.`,
      );
    });
    terminal.note(`Wrote ${output}.`);
  } else {
    // A terminal needs no byte order mark, and must not obey what a team's name holds.
    host.stdout.write(host.stdout.isTTY ? inert(text.slice(1)) : text);
  }
};
