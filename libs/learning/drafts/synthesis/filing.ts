import { isDeepStrictEqual } from 'node:util';
import type { Scope, SynthesisReport } from '#libs/shared/contracts';
import type { RunDocument } from '#libs/learning/runs';
import { getOrInsert, groupBy } from '#libs/shared/kernel';
import type { DraftUnitOfWork, NewDraft } from '../draft-unit-of-work.js';
import { draftKeyOf } from '../domain/draft-key.js';
import { taskOf } from '../domain/prose.js';
import { isOpen, MAX_EVIDENCE, sourceOf, type DraftSource } from '../records.js';
import type { Candidate } from './candidate-filter.js';

export type Filed = Omit<SynthesisReport, 'position'>;

function newEvidence(sources: DraftSource[], repeats: RunDocument[] = []): RunDocument[] {
  const known = new Set(sources.map(({ docId }) => docId));
  return repeats
    .filter(({ docId }) => !known.has(docId))
    .slice(0, Math.max(0, MAX_EVIDENCE - sources.length));
}

/** The quick half of a pass for the other runs, inside its command: keys are given out, and repeats become evidence. */
export async function file(
  unitOfWork: DraftUnitOfWork,
  candidates: Candidate[],
  report: Filed,
): Promise<Filed> {
  for (const [scope, ofScope] of groupBy(candidates, (item) => item.scope))
    await fileInScope(unitOfWork, scope, ofScope, report);
  return report;
}

async function fileInScope(
  unitOfWork: DraftUnitOfWork,
  scope: Scope,
  candidates: Candidate[],
  report: Filed,
): Promise<void> {
  const fresh = new Map<string, NewDraft>();
  const keys = new Set<string>();
  const repeats = new Map<string, RunDocument[]>();

  for (const item of candidates) {
    const { document } = item;
    const { runId, prompt } = document;
    const task = taskOf(prompt);
    if ('files' in item && !unitOfWork.covers(scope, task)) {
      const key = draftKeyOf(prompt, (wanted) => keys.has(wanted) || unitOfWork.hasKey(scope, wanted));
      keys.add(key);
      fresh.set(task, {
        scope,
        sourceScope: document.scope,
        key,
        task,
        sources: [sourceOf(document)],
        files: item.files,
        confidential: false,
      });
      report.created.push({ key, scope, runId });
      continue;
    }
    const reason = 'reason' in item ? item.reason : 'already_exists';
    report.skipped.push({ runId, reason });
    if (reason === 'duplicate' || reason === 'already_exists')
      getOrInsert(repeats, task, () => []).push(document);
  }

  const reinforce = ({ key, sources }: Pick<NewDraft, 'key' | 'sources'>, task: string) => {
    const added = newEvidence(sources, repeats.get(task));
    report.reinforced.push(...added.map(({ runId }) => ({ key, scope, runId })));
    // A refuted run may have proved a success after all.
    const renewed = sources.map((source) => {
      const again = source.refuted && repeats.get(task)?.find(({ docId }) => docId === source.docId);
      return again ? sourceOf(again) : source;
    });
    return [...renewed, ...added.map(sourceOf)];
  };
  for (const [task, draft] of fresh) await unitOfWork.create({ ...draft, sources: reinforce(draft, task) });
  for (const task of repeats.keys()) {
    const known = unitOfWork.index.withTask(scope, task);
    const draft =
      known && isOpen(known) && !unitOfWork.hasChanged(known) ? await unitOfWork.current(known) : undefined;
    if (!draft || !isOpen(draft)) continue;
    const sources = reinforce(draft, task);
    if (!isDeepStrictEqual(sources, draft.sources)) await unitOfWork.setSources(draft, sources);
  }
}
