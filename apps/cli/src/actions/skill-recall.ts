import { eachPage, type SkillsClient } from '#libs/shared/client';
import { devicesHold, type ExposurePage, type ExposureQuery } from '#libs/shared/contracts';
import { quote } from '#libs/shared/kernel';
import type { Action, InputOf } from '../commands/action.js';
import { DEFAULT_WAIT_SECONDS } from '../commands/recall.js';
import { messageOf } from '../failure.js';
import type { Session } from '../session.js';
import type { Style } from '../terminal/style.js';
import { holderLines, useLines } from '../views/exposure.js';
import { nearCopyLines, withdrawalLines } from '../views/withdrawals.js';
import { commandLine } from '../views/words.js';
import { countDown } from './countdown.js';
import { versionOf } from './skill-change.js';

const WHEN_COPIES_GO: [string, string][] = [
  ['MCP, REST', 'gone now; a conversation that loaded it still holds its text'],
  ['skillhive setup', 'when an agent next runs on the device, from the plugin caches too'],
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
    all.items.push(...page.items);
    all.downloads.push(...page.downloads);
    Object.assign(all, { holders: page.holders, outstanding: page.outstanding });
    // A gap that closes between two pages has still left the earlier one short.
    if (all.complete && !page.complete) Object.assign(all, { complete: false, gaps: page.gaps });
  }
  return all;
}

/** Undefined if the command is not to wait. */
const secondsToWait = ({ wait, timeout }: InputOf<'skill exposure'>) =>
  timeout ?? (wait ? DEFAULT_WAIT_SECONDS : undefined);

/** Reads the exposure, after the wait if there is one. A wait that ends above zero fails the command. */
async function awaitExposure(
  session: Session,
  { key, seconds, ...query }: ExposureQuery & { key: string; seconds: number | undefined },
): Promise<ExposurePage> {
  const skills = await session.skills();
  if (seconds) await countDown(session.terminal, skills, { key, seconds, ...query });
  const exposure = await readExposure(skills, key, query);
  if (seconds !== undefined && exposure.outstanding > 0) {
    session.exitCode = 1;
    session.terminal.error(
      `${devicesHold(exposure.outstanding)} it after ${seconds} s. A device removes a recalled version when an ` +
        'agent next runs on it. For a lost one, use "skillhive device write-off".',
    );
  }
  return exposure;
}

export const skillRecall: Action<'skill recall'> = async (session, target) => {
  const { key, reason, yes, dryRun } = target;
  const { terminal } = session;
  const version = versionOf(target);
  const skills = await session.skills();
  if (dryRun || (terminal.isInteractive && !yes)) {
    const [foreseen, held] = await Promise.all([
      skills.previewRecall(key, version),
      skills.exposure(key, { version, limit: 1 }).catch(() => undefined),
    ]);
    const preview = { ...foreseen, outstanding: held?.outstanding };
    const view = ({ withdrawn, nearCopies, outstanding }: typeof preview, style: Style) => [
      ...withdrawalLines(withdrawn, false, style),
      ...(outstanding ? [`${devicesHold(outstanding)} it.`] : []),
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
  const seconds = secondsToWait(target);
  const exposure = await awaitExposure(session, { key, version, scope: receipt.scope, seconds }).catch(
    (error: unknown) => {
      terminal.note(`Who had it cannot be listed: ${messageOf(error)}`);
      if (seconds !== undefined) session.exitCode = 1;
    },
  );
  const follow = commandLine(`skill exposure ${key} ${version} --wait`, receipt.scope);
  terminal.result({ ...receipt, nearCopies: after?.nearCopies, exposure }, (shown, style) => [
    ...(shown.exposure ? useLines(shown.exposure, style) : []),
    ...style.section('When copies go', style.fields(WHEN_COPIES_GO)),
    ...(shown.exposure ? holderLines(shown.exposure, style) : []),
    ...(shown.exposure?.outstanding ? [`To count down to zero: ${style.cyan(follow)}`] : []),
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

export const skillExposure: Action<'skill exposure'> = async (session, target) => {
  const seconds = secondsToWait(target);
  const version = seconds === undefined ? target.version : versionOf(target);
  session.terminal.result(
    await awaitExposure(session, { key: target.key, version, seconds }),
    (shown, style) => [...useLines(shown, style), ...holderLines(shown, style)].slice(1),
  );
};
