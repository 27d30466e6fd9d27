import { basename, join } from 'node:path';
import { domainsOf, findingId, forOneAudit, inspectBundle, RULES } from '#libs/formats/audit';
import type { Summary } from '#libs/formats/search';
import { describeNearCopy, type Audit, type Capabilities, type ErrorCode } from '#libs/shared/contracts';
import { oneLine } from '#libs/shared/kernel';
import {
  createBundle,
  holdsPlugins,
  MARKETPLACE_FILE,
  PLUGIN_MANIFEST,
  pluginFolderOf,
  SKILL_FILE,
} from '#libs/formats/skill-format';
import type { Action } from '../commands/action.js';
import { compileForShortRun } from '../short-run.js';
import { changedPartOf } from '../sources/changed.js';
import { openLocalSource, type LocalSource } from '../sources/local-source.js';
import { findNearCopies, summaryIn, type PlacedCopy } from '../sources/near-copies.js';
import { indent } from '../terminal/measure.js';
import type { Style } from '../terminal/style.js';
import { accountView } from '../views/account.js';
import { auditLines, unaskedLines } from '../views/findings.js';
import { toSarif } from '../views/sarif.js';
import { count, toned } from '../views/words.js';

/** Near copies leave the verdict alone, which follows from the skill's own bytes. */
type Item = Audit & { path: string; domains?: string[]; nearCopies?: PlacedCopy[] };

interface AuditReport {
  items: Item[];
  /** Each with what it runs unasked, for which an install would hold it. */
  plugins: (Audit & { path: string; name: string; domains?: string[]; capabilities: Capabilities | null })[];
  skipped: { path: string; reason: string }[];
}

/** What cannot even be bundled would be refused, so it counts as blocked. */
function refused(code: ErrorCode, message: string, path = SKILL_FILE): Audit {
  const rule = `lint/${code}`;
  const finding = {
    id: findingId(rule, path, message),
    rule,
    severity: 'block',
    path,
    line: 1,
    message,
  } as const;
  return { verdict: 'block', findings: [finding] };
}

const isEmpty = (source: LocalSource) =>
  source.skills.length + source.skipped.length === 0 && !holdsPlugins(source);

async function auditSource(
  source: LocalSource,
  summaries: Map<Item, Summary>,
  advance: () => void,
): Promise<Item[]> {
  const audits: Item[] = source.skipped.map(({ path, code, reason }) => ({
    path: join(source.location, path),
    ...refused(code, reason),
  }));
  for (const skill of source.skills) {
    const bundle = forOneAudit(createBundle(await skill.load()));
    const { audit, reach } = inspectBundle(bundle);
    const item = { path: join(source.location, skill.path), ...audit, domains: domainsOf(reach) };
    audits.push(item);
    const summary = !skill.copyOf && summaryIn(skill.key, bundle);
    if (summary) summaries.set(item, summary);
    advance();
  }
  if (isEmpty(source)) {
    audits.push({
      path: join(source.location, '.'),
      ...refused('missing_skill_file', 'There is no SKILL.md here or in any folder below.'),
    });
  }
  return audits;
}

async function auditPlugins(
  { location, plugins, skippedPlugins }: LocalSource,
  advance: () => void,
): Promise<AuditReport['plugins']> {
  const placeOf = (path: string) => ({
    path: join(location, pluginFolderOf(path) ?? path),
    name: basename(path),
  });
  const audits: AuditReport['plugins'] = skippedPlugins.map(({ path, code, reason }) => ({
    ...placeOf(path),
    ...refused(code, reason, reason.includes(MARKETPLACE_FILE) ? MARKETPLACE_FILE : PLUGIN_MANIFEST),
    capabilities: null,
  }));
  for (const plugin of plugins) {
    const { audit, capabilities, reach } = inspectBundle(createBundle(await plugin.load()));
    audits.push({ ...placeOf(plugin.path), ...audit, capabilities, domains: domainsOf(reach) });
    advance();
  }
  return audits;
}

function totalLines(audits: Audit[], noun: string, style: Style): string[] {
  const totals = (['pass', 'warn', 'block'] as const).flatMap((wanted) => {
    const amount = audits.filter(({ verdict }) => verdict === wanted).length;
    return amount > 0 ? `${amount} ${toned(wanted, style)}` : [];
  });
  return audits.length > 0 ? [`${style.bold(count(audits.length, noun))}: ${totals.join(', ')}.`] : [];
}

const copyLines = ({ nearCopies = [] }: Item, style: Style) =>
  nearCopies.flatMap((copy) => {
    const key = oneLine(copy.served ? `the library's ${copy.key}` : copy.key);
    return style.prose(`${style.yellow('[near copy]')} ${describeNearCopy({ ...copy, key })}`);
  });

function reportView({ items, plugins }: AuditReport, style: Style): string[] {
  const copying = items.filter(({ nearCopies }) => nearCopies).length;
  const entry = (title: string, item: Audit, more: string[] = []) => {
    const lines = [...auditLines(item, style), ...more];
    return lines.length > 0
      ? [`${style.bold(oneLine(title))}: ${toned(item.verdict, style)}`, ...indent(lines), '']
      : [];
  };
  return [
    ...items.flatMap((item) => entry(item.path, item, copyLines(item, style))),
    ...plugins.flatMap((item) =>
      entry(`${item.path} (plugin ${item.name})`, item, unaskedLines(item.capabilities, style)),
    ),
    ...totalLines(items, 'skill', style),
    ...totalLines(plugins, 'plugin', style),
    ...(copying > 0
      ? [
          `${style.yellow(count(copying, 'skill'))} with a near copy of another's description. "skillhive skill eval" shows whose requests are at stake.`,
        ]
      : []),
  ];
}

export const audit: Action<'audit'> = async (
  session,
  { paths, changedSince, sarif, offline, failOn = 'block' },
) => {
  compileForShortRun();
  const { terminal } = session;
  const report: AuditReport = { items: [], plugins: [], skipped: [] };
  const summaries = new Map<Item, Summary>();
  for (const path of paths) {
    const whole = await terminal.progress('Looking for skills', null, () => openLocalSource(path));
    const source = changedSince ? await changedPartOf(whole, changedSince, session.env) : whole;
    if (isEmpty(source) && !isEmpty(whole)) {
      terminal.note(`No skill or plugin in ${path} has changed.`);
      continue;
    }
    const items = await terminal.progress('Auditing', source.skills.length, (advance) =>
      auditSource(source, summaries, advance),
    );
    if (!sarif && !changedSince) terminal.show(source.account, accountView);
    report.items.push(...items);
    report.plugins.push(
      ...(await terminal.progress('Auditing plugins', source.plugins.length, (advance) =>
        auditPlugins(source, advance),
      )),
    );
    report.skipped.push(
      ...[...source.unread, ...source.leftOut].map(({ path, reason }) => ({
        path: join(source.location, path),
        reason,
      })),
    );
  }
  const copies = await findNearCopies(session, sarif ? [] : [...summaries.values()], { offline });
  for (const [item, summary] of summaries) {
    const nearCopies = copies.get(summary);
    if (nearCopies?.length) item.nearCopies = nearCopies;
  }
  const all = [...report.items, ...report.plugins];
  if (all.some(({ verdict }) => verdict === 'block' || verdict === failOn)) session.exitCode = 1;
  if (sarif)
    terminal.document(
      toSarif(all, new Map(RULES.map(({ id, description }) => [id, description])), process.cwd()),
    );
  else terminal.result(report, reportView);
};
