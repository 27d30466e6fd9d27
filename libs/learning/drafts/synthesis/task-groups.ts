import type { Scope, SkipReason } from '#libs/shared/contracts';
import type { VectorOf } from '#libs/formats/search';
import { getOrInsert } from '#libs/shared/kernel';
import { GLOBAL_SCOPE } from '#libs/tenancy/orgs';
import type { RunDocument } from '#libs/learning/runs';
import { destinationOf } from '../domain/draft.js';
import { groupsOf, type Member } from '../domain/procedure/grouping.js';
import { signatureOf } from '../domain/procedure/likeness.js';
import { requestOf } from '../domain/procedure/requests.js';
import { taskOf } from '../domain/prose.js';
import type { DraftIndex } from '../draft-index.js';
import { isJoined, isOpen, isUntouched, type DraftRecord } from '../records.js';
import { editTaskOf, withoutEarlierTurns, workedOf } from './composition.js';
import type { EditTarget } from './edit-targets.js';

/** New runs of one task, and the drafts that the task has. */
export interface TaskGroup {
  scope: Scope;
  documents: RunDocument[];
  /** The draft that they join. */
  draft?: DraftRecord | undefined;
  /** Further drafts of the task, which nobody has worked on. They go into `draft`. */
  absorbed: DraftRecord[];
  target?: EditTarget;
}

export interface Sorted {
  groups: TaskGroup[];
  skipped: Map<RunDocument, SkipReason>;
}

type FindTarget = (key: string) => Promise<EditTarget | undefined>;

/** An agent seldom loads more for one task. */
const MAX_LOADS = 8;

/** Of the skills that the run loaded, the one that its steps have most to do with, and what they all lack. */
async function loadedBy(document: RunDocument, find: FindTarget) {
  const run = workedOf(document);
  const keys = new Set(run.steps.flatMap((step) => (step.kind === 'load' ? step.key : [])));
  const loaded = (await Promise.all([...keys].slice(0, MAX_LOADS).map(find))).filter((target) => !!target);
  const [best] = loaded
    .map((target) => ({ target, bearing: target.text.bearingOn(run) }))
    .filter(({ bearing }) => bearing > 0)
    .sort((left, right) => right.bearing - left.bearing);
  const lacking = best?.target.text
    .lacks(run)
    .filter((action) => !loaded.some(({ text }) => text.has(action)));
  return { target: best?.target, neededMore: !!lacking?.length };
}

function groupByTask(
  index: DraftIndex,
  scope: Scope,
  documents: RunDocument[],
  waiting: RunDocument[],
  { groups, skipped }: Sorted,
  vectorOf: VectorOf,
): void {
  const signed = (document: RunDocument) => {
    const run = workedOf(document);
    return { ...signatureOf(run), vector: vectorOf(requestOf(run)) };
  };
  const covering = index.records.filter(
    (record) =>
      isJoined(record) &&
      !record.edits &&
      (record.state.scope === scope ||
        (!isOpen(record) && [scope, GLOBAL_SCOPE].includes(destinationOf(record.state)))),
  );
  const members: (Member & { draft?: DraftRecord; document?: RunDocument })[] = [
    ...covering.map((draft) => ({
      draft,
      isNew: false,
      signatures: draft.sources.flatMap(({ signature }) => signature ?? []),
    })),
    ...waiting.map((document) => ({ document, isNew: false, signatures: [signed(document)] })),
    ...documents.map((document) => ({
      document,
      isNew: true,
      signatures: [signed(document)],
    })),
  ];
  const adopted = new Set<DraftRecord>();
  for (const group of groupsOf(members)) {
    const drafts = group.flatMap(({ draft }) => draft ?? []);
    const added = group.flatMap(({ document, isNew }) =>
      document && (isNew || drafts.length === 0) ? document : [],
    );
    // The same prompt may have been drafted from a run that kept no steps.
    for (const { prompt } of added) {
      const earlier = index.withTask(scope, taskOf(prompt));
      if (earlier && !isJoined(earlier) && !adopted.has(earlier)) drafts.push(earlier);
      if (earlier) adopted.add(earlier);
    }
    const open = drafts.filter(isOpen);
    const draft = open.find((each) => !isUntouched(each)) ?? open[0];
    if (!draft && drafts.length > 0) for (const document of added) skipped.set(document, 'already_exists');
    else
      groups.push({
        scope,
        documents: added,
        draft,
        absorbed: open.filter((each) => each !== draft && isUntouched(each)),
      });
  }
}

/** A run that nobody rated starts no draft alone. */
const isFounded = ({ draft, documents }: TaskGroup) =>
  !!draft ||
  documents.some(({ outcome }) => outcome === 'success') ||
  withoutEarlierTurns(documents).length > 1;

/**
 * Sorts one scope's runs into tasks and edits. A run that a draft has already, or that followed a skill, adds nothing.
 * `passed` are unrated runs that earlier passes have read.
 */
export async function sortIntoTasks(
  index: DraftIndex,
  scope: Scope,
  documents: RunDocument[],
  passed: RunDocument[],
  find: FindTarget,
  meaningsOf: (texts: string[]) => Promise<VectorOf>,
): Promise<Sorted> {
  const sorted: Sorted = { groups: [], skipped: new Map() };
  const known = new Set(
    index.records
      .filter((record) => record.state.scope === scope && isJoined(record))
      .flatMap(({ sources }) => sources.flatMap(({ docId, refuted }) => (refuted ? [] : docId))),
  );
  const edits = new Map<string, TaskGroup>();
  const unaided: RunDocument[] = [];
  for (const document of documents) {
    const { target, neededMore } = await loadedBy(document, find);
    if (known.has(document.docId) || (target && !neededMore)) sorted.skipped.set(document, 'already_exists');
    else if (target?.isRestricted) sorted.skipped.set(document, 'private');
    else if (!target) unaided.push(document);
    else {
      const earlier = index.withTask(scope, editTaskOf(target));
      const draft = earlier && isOpen(earlier) ? earlier : undefined;
      const fresh = () => ({ scope, documents: [], draft, absorbed: [], target });
      getOrInsert(edits, editTaskOf(target), fresh).documents.push(document);
    }
  }
  const waiting = passed.filter(
    ({ docId, steps }) => !known.has(docId) && !steps?.some(({ kind }) => kind === 'load'),
  );
  if (unaided.length > 0) {
    const requests = [...unaided, ...waiting].map((document) => requestOf(workedOf(document)));
    groupByTask(index, scope, unaided, waiting, sorted, await meaningsOf(requests));
  }
  const groups = [...sorted.groups, ...edits.values()];
  for (const { documents: lone } of groups.filter((group) => !isFounded(group)))
    for (const document of lone) sorted.skipped.set(document, 'outcome');
  return { ...sorted, groups: groups.filter(isFounded) };
}
