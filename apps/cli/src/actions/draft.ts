import { basename, resolve } from 'node:path';
import { allPages, etagOf, type DraftsClient } from '#libs/shared/client';
import { quote } from '#libs/shared/kernel';
import { toSkillKey } from '#libs/formats/skill-format';
import type { Action, InputOf } from '../commands/action.js';
import { Failure } from '../failure.js';
import { variable } from '../host.js';
import type { Session } from '../session.js';
import { indent } from '../terminal/measure.js';
import { draftView, publishedView, reportView } from '../views/drafts.js';
import { auditLines } from '../views/findings.js';
import { narrowScope, shortTime, toned } from '../views/words.js';
import { editText, readSkillFile } from './draft-editor.js';

/** A pass may wait for a model once for each draft. */
const GENERATE_TIMEOUT_MS = 30 * 60_000;

function projectOf(folder: string): string {
  const name = basename(resolve(folder));
  return /^[A-Za-z0-9][\w.-]{0,63}$/.test(name) ? name : toSkillKey(name);
}

async function draftsIn(
  session: Session,
  { local, cwd }: InputOf<'skill draft list'>,
): Promise<DraftsClient> {
  if (local || cwd) session.scope.project ??= projectOf(cwd ?? '.');
  return (await session.org()).drafts;
}

export const skillDraftGenerate: Action<'skill draft generate'> = async (session, input) => {
  const { env, terminal } = session;
  const drafts = await draftsIn(session, input);
  const agentId = input.agent ?? variable(env, 'SKILLHIVE_AGENT_ID') ?? variable(env, 'LEMON_AGENT_ID');
  const report = await terminal.progress('Drafting', null, () =>
    drafts.generate({ agentId, maxDocs: input.maxDocs }, { timeoutMs: GENERATE_TIMEOUT_MS }),
  );
  terminal.result(report, reportView);
};

export const skillDraftList: Action<'skill draft list'> = async (session, place) => {
  const drafts = await draftsIn(session, place);
  const ifEmpty = 'There are no drafts. Make some: skillhive skill draft generate';
  session.terminal.table(await allPages((page) => drafts.list(page)), ifEmpty, [
    { title: 'key', cell: ({ key }) => key },
    { title: 'scope', cell: ({ scope }) => narrowScope(scope), cut: 'end' },
    { title: 'created', cell: ({ createdAt }) => shortTime(createdAt) },
    { title: 'status', cell: ({ status, incomplete }) => (incomplete ? 'incomplete' : status) },
    { title: 'audit', cell: ({ auditStatus }) => auditStatus },
    { title: 'runs', cell: ({ evidence }) => String(evidence.length) },
    { title: 'people', cell: ({ people }) => String(people) },
    { title: 'edits', cell: ({ edits }) => edits?.key ?? null, cut: 'end' },
  ]);
};

export const skillDraftReview: Action<'skill draft review'> = async (session, target) => {
  session.terminal.result(await (await draftsIn(session, target)).get(target.key), draftView);
};

export const skillDraftEdit: Action<'skill draft edit'> = async (session, target) => {
  const { key, file } = target;
  const drafts = await draftsIn(session, target);
  const before = await drafts.get(key);
  const save = (content: string) => drafts.edit(key, { content }, { ifMatch: etagOf(before) });
  const after = await (file ? save(await readSkillFile(file)) : editText(session, before.content, save));
  session.terminal.result(after, ({ bundleHash, audit }, style) => [
    `${bundleHash === before.bundleHash ? 'No change to' : 'Saved'} ${style.bold(key)}. Audit: ${toned(audit.verdict, style)}.`,
    ...indent(auditLines(audit, style)),
  ]);
};

export const skillDraftPublish: Action<'skill draft publish'> = async (session, target) => {
  const { key, force, to, acceptIncomplete } = target;
  const drafts = await draftsIn(session, target);
  session.terminal.result(await drafts.publish(key, { force, to, acceptIncomplete }), publishedView);
};

/** A deleted draft leaves no history to restore it from, so a script must say yes too. */
async function confirmDeletion({ terminal }: Session, key: string): Promise<void> {
  const question = `Delete the draft ${quote(key)} for good?`;
  if (terminal.isInteractive) return terminal.confirm(question);
  terminal.note(`${question} [y/N]`);
  if (/^y(es)?$/i.test(await terminal.pipedInput())) return;
  throw new Failure('cancelled', 'The draft was kept. Pass --force to delete it without being asked.');
}

export const skillDraftDelete: Action<'skill draft delete'> = async (session, target) => {
  const { key, force, yes } = target;
  const drafts = await draftsIn(session, target);
  if (!force && !yes) await confirmDeletion(session, (await drafts.get(key)).key);
  session.terminal.result(await drafts.remove(key), (_receipt, style) => [
    `Deleted the draft ${style.bold(key)}.`,
  ]);
};
