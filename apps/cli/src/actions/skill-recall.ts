import { eachPage, type SkillsClient } from '#libs/shared/client';
import {
  describeGap,
  UNKNOWN_VERSION,
  type ExposurePage,
  type ExposureQuery,
  type RecallPreview,
} from '#libs/shared/contracts';
import { quote } from '#libs/shared/kernel';
import type { Action } from '../commands/action.js';
import type { Style } from '../terminal/style.js';
import { nearCopyLines, withdrawalLines } from '../views/withdrawals.js';
import { commandLine, inScope, shortTime } from '../views/words.js';
import { versionOf } from './skill-change.js';

const WHEN_COPIES_GO: [string, string][] = [
  ['MCP, REST', 'gone now; a conversation that loaded it still holds its text'],
  ['skillhive sync', 'at the next sync; a copy that was edited is moved to where no agent looks'],
  ['git', "at the client's next update; Claude Code keeps the old files on disk, unlisted"],
  ['skills CLI', 'replaced at its next update, but never removed: use "skills remove"'],
  ['skill export', 'never: delete those folders yourself'],
];

async function readExposure(skills: SkillsClient, key: string, query: ExposureQuery): Promise<ExposurePage> {
  const all: ExposurePage = {
    items: [],
    downloads: [],
    nextCursor: null,
    complete: true,
    gaps: [],
    holders: [],
    outstanding: 0,
  };
  for await (const page of eachPage((next) => skills.exposure(key, { ...next, ...query }))) {
    Object.assign(all, { holders: page.holders, outstanding: page.outstanding });
    all.items.push(...page.items);
    all.downloads.push(...page.downloads);
    // A gap that closes between two pages has still left the earlier one short.
    if (all.complete && !page.complete) Object.assign(all, { complete: false, gaps: page.gaps });
  }
  return all;
}

/** Names need not be unique, so the start of the id goes with one. */
const agentOf = ({ agentId, name }: { agentId: string; name?: string }) =>
  name ? `${name} (${agentId.replace(/-.*/, '')})` : agentId;

function exposureLines({ items, downloads, gaps }: ExposurePage, style: Style): string[] {
  const tableOf = (rows: (Omit<ExposurePage['items'][number], 'loads'> & { times: number })[]) =>
    style.tableOr(gaps.length > 0 ? 'Nobody that is on record.' : 'Nobody.', rows, [
      { title: 'agent', cell: agentOf },
      {
        title: 'skill',
        cell: ({ key, version, scope }) =>
          `${key} ${version === UNKNOWN_VERSION ? '(version unknown)' : `v${version}`}${inScope(scope)}`,
        cut: 'end',
      },
      { title: 'times', cell: ({ times }) => String(times) },
      { title: 'through', cell: ({ channels }) => channels.join(','), cut: 'end' },
      { title: 'last', cell: ({ lastAt }) => shortTime(lastAt) },
    ]);
  return [
    ...style.section('Loaded by', tableOf(items.map((row) => ({ ...row, times: row.loads })))),
    ...style.section('Downloaded by', tableOf(downloads.map((row) => ({ ...row, times: row.downloads })))),
    ...style.section(
      'These lists may be incomplete',
      gaps.map((gap) => describeGap(gap, shortTime)),
    ),
  ];
}

export const skillRecall: Action<'skill recall'> = async (session, target) => {
  const { key, reason, yes, dryRun } = target;
  const { terminal } = session;
  const version = versionOf(target);
  const skills = await session.skills();
  if (dryRun || (terminal.isInteractive && !yes)) {
    const preview = await skills.previewRecall(key, version);
    const view = ({ withdrawn, nearCopies }: RecallPreview, style: Style) => [
      ...withdrawalLines(withdrawn, false, style),
      ...nearCopyLines(nearCopies, style),
    ];
    if (dryRun) {
      terminal.result(preview, view);
      return;
    }
    terminal.instruct(preview, view);
  }
  await terminal.confirm(`Withdraw ${quote(key)} v${version} from the whole org?`, yes);
  const receipt = await skills.recall(key, { version, reason });
  terminal.show(receipt, ({ withdrawn }, style) => withdrawalLines(withdrawn, true, style));
  const after = await skills.previewRecall(key, version).catch((error: unknown) => {
    terminal.note(`Near copies cannot be listed: ${(error as Error).message}`);
  });
  if (after) terminal.show(after.nearCopies, nearCopyLines);

  // The recall stands even if this key may not see who was exposed.
  const exposure = await readExposure(skills, key, { version, scope: receipt.scope }).catch(
    (error: unknown) => {
      session.terminal.note(`Who had it cannot be listed: ${(error as Error).message}`);
    },
  );
  session.terminal.result({ ...receipt, nearCopies: after?.nearCopies, exposure }, (shown, style) => [
    ...(shown.exposure ? exposureLines(shown.exposure, style) : []),
    ...style.section('When copies go', style.fields(WHEN_COPIES_GO)),
  ]);
};

export const skillUnrecall: Action<'skill unrecall'> = async (session, target) => {
  const version = versionOf(target);
  const receipt = await (await session.skills()).unrecall(target.key, { version, reason: target.reason });
  session.terminal.result(receipt, ({ key, scope, lifted }, style) => [
    ...(lifted ? [] : ['No recall was in force, so nothing changed.']),
    `The files of v${version} may be installed again: ${style.cyan(commandLine(`skill rollback ${key} ${version}`, scope))}`,
  ]);
};

export const skillExposure: Action<'skill exposure'> = async (session, { key, version }) => {
  const page = await readExposure(await session.skills(), key, { version });
  session.terminal.result(page, (shown, style) => exposureLines(shown, style).slice(1));
};
