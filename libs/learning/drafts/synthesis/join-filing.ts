import { isDeepStrictEqual } from 'node:util';
import type { RunDocument } from '#libs/learning/runs';
import { namedKeyOf } from '../domain/draft-key.js';
import { plainPrompt } from '../domain/prose.js';
import type { DraftUnitOfWork } from '../draft-unit-of-work.js';
import type { DraftRecord } from '../records.js';
import { sourceScopeOf } from './composition.js';
import type { Filed } from './filing.js';
import type { Join, JoinPlan } from './join-planner.js';

/** The runs that a plan rests on. It holds only while each is kept and a success. */
export const documentsIn = ({ joins }: JoinPlan): RunDocument[] =>
  joins.flatMap(({ documents, text }) => [...documents, ...(text?.from ?? [])]);

/** Whether no draft has been made since the plan, and none of its own has changed. */
export async function holds(unitOfWork: DraftUnitOfWork, { count, joins }: JoinPlan): Promise<boolean> {
  if (joins.length > 0 && unitOfWork.index.count !== count) return false;
  for (const known of joins.flatMap(({ draft, absorbed }) => [draft ?? [], absorbed].flat()))
    if (!isDeepStrictEqual((await unitOfWork.current(known))?.state, known.state)) return false;
  return true;
}

/** Gives the draft's key. */
async function store(
  unitOfWork: DraftUnitOfWork,
  { scope, draft, absorbed, sources, text, target }: Join,
): Promise<string> {
  for (const other of absorbed) await unitOfWork.delete(other, 'merged');
  const key = draft?.key ?? namedKeyOf(text?.name ?? '', (wanted) => unitOfWork.hasKey(scope, wanted));
  if (text) {
    const { task, files, from } = text;
    const made = { key, task, sources, files, sourceScope: sourceScopeOf(from), edits: target?.skill };
    const confidential = target?.confidential ?? false;
    await (draft
      ? unitOfWork.revise(draft, { ...made, confidential })
      : unitOfWork.create({ ...made, scope, confidential }));
  } else if (draft && JSON.stringify(sources) !== JSON.stringify(draft.sources))
    await unitOfWork.setSources(draft, sources);
  return key;
}

const idsIn = (sources: DraftRecord['sources'] = []) => new Set(sources.map(({ docId }) => docId));

/** The quick half of a pass for runs with steps, inside its command. */
export async function fileJoins(unitOfWork: DraftUnitOfWork, plan: JoinPlan): Promise<Filed> {
  const report: Filed = { created: [], skipped: [], reinforced: [] };
  for (const [{ runId }, reason] of plan.skipped) report.skipped.push({ runId, reason });
  for (const join of plan.joins) {
    const { scope, draft, documents, sources } = join;
    const key = await store(unitOfWork, join);
    const newest = new Map(documents.map((document) => [plainPrompt(document.prompt), document]));
    const isDuplicate = (document: RunDocument) => newest.get(plainPrompt(document.prompt)) !== document;
    const founder = draft ? undefined : documents.find((document) => !isDuplicate(document));
    const [before, after] = [idsIn(draft?.sources), idsIn(sources)];
    if (founder) report.created.push({ key, scope, runId: founder.runId });
    for (const document of documents.filter((each) => each !== founder)) {
      const { runId, docId } = document;
      report.skipped.push({ runId, reason: isDuplicate(document) ? 'duplicate' : 'already_exists' });
      if (after.has(docId) && !before.has(docId)) report.reinforced.push({ key, scope, runId });
    }
  }
  return report;
}
