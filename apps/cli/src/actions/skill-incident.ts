import { extname } from 'node:path';
import { outlineOf, renderReport, REPORT_FORMATS, type Outline } from '#libs/formats/incident-report';
import { writeWhole } from '../backup/files.js';
import type { Action } from '../commands/action.js';
import { UsageError } from '../failure.js';
import type { Style } from '../terminal/style.js';
import { inScope } from '../views/words.js';
import { versionOf } from './skill-change.js';

function formatOf(file: string) {
  const format = REPORT_FORMATS.find((each) => `.${each}` === extname(file).toLowerCase());
  if (!format) throw new UsageError("The file's name gives its format. End it with .html or .json.");
  return format;
}

const outlineView = ({ title, conclusion, caveats, facts, tables }: Outline, style: Style) => [
  style.bold(title),
  conclusion,
  ...caveats.map((caveat) => style.yellow(caveat)),
  '',
  ...style.fields(facts),
  ...tables.flatMap(({ title, empty, headers, rows }) => {
    const columns = headers.map((header, index) => ({ title: header, cell: (row: string[]) => row[index] }));
    return style.section(title, style.tableOr(empty, rows, columns));
  }),
];

export const skillIncident: Action<'skill incident'> = async (session, { key, out, ...target }) => {
  const { terminal } = session;
  const version = versionOf(target);
  const format = out && formatOf(out);
  const report = await (await session.skills()).incident(key, { version });
  if (!format) {
    terminal.json(report);
    terminal.show(outlineOf(report), outlineView);
    return;
  }
  await writeWhole(out, (file) => file.writeFile(renderReport(report, format)));
  const { conclusion, caveats } = outlineOf(report);
  for (const caveat of caveats) terminal.warn(caveat);
  terminal.result(
    { file: out, outstanding: report.outstanding, complete: report.complete },
    ({ file }, style) => [`Wrote the report to ${style.bold(file)}. ${conclusion}`],
  );
};

export const skillDismissAlert: Action<'skill dismiss-alert'> = async (session, target) => {
  const version = versionOf(target);
  const receipt = await (await session.skills()).dismissAlert(target.key, { version, reason: target.reason });
  session.terminal.result(receipt, ({ key, scope, dismissed }, style) => {
    const name = `${style.bold(key)} v${version}${inScope(scope)}`;
    return [dismissed ? `Dismissed the alert for ${name}.` : `${name} has no alert, so nothing changed.`];
  });
};
