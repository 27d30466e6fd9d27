import { Injectable } from '@nestjs/common';
import type { SkipReason } from '#libs/shared/contracts';
import { getOrInsert, groupBy } from '#libs/shared/kernel';
import { originOf, type Caller } from '#libs/tenancy/orgs';
import { Log } from '#libs/infra/platform';
import { Meanings } from '#libs/library/skills';
import { RunLog, type RunDocument } from '#libs/learning/runs';
import { signatureOf } from '../domain/procedure/likeness.js';
import { DraftAuditor, type AuditedFiles } from '../draft-auditor.js';
import { DraftReadModel } from '../draft-read-model.js';
import { isJoined, isUntouched, MAX_EVIDENCE, sourceOf, withinLimits, type DraftSource } from '../records.js';
import { isPassing, type Candidate } from './candidate-filter.js';
import {
  compose,
  filesOf,
  isUsable,
  quotableIn,
  quoting,
  workedOf,
  type Composition,
} from './composition.js';
import { EditTargets, type EditTarget } from './edit-targets.js';
import { Rewriter, type Polish } from './rewriter.js';
import { sortIntoTasks, type TaskGroup } from './task-groups.js';

export interface Join extends TaskGroup {
  sources: DraftSource[];
  /** Absent where the draft's text stays, as a person has worked on it. */
  text?: Pick<Composition, 'name' | 'task'> & { files: AuditedFiles; from: RunDocument[] };
}

export interface JoinPlan {
  /** How many drafts the org had made when this was planned. */
  count: number;
  joins: Join[];
  skipped: Map<RunDocument, SkipReason>;
}

function sourcesOf({ draft, absorbed, documents }: TaskGroup): DraftSource[] {
  const sources = new Map(
    [draft ?? [], absorbed]
      .flat()
      .flatMap((record) =>
        record.sources.map((source) => [
          source.docId,
          record === draft ? source : { ...source, quoted: undefined },
        ]),
      ),
  );
  const isSigned = !draft || isJoined(draft);
  for (const document of documents) {
    const signature = isSigned && sources.size < MAX_EVIDENCE ? signatureOf(workedOf(document)) : undefined;
    // A refuted run may have proved a success after all.
    sources.set(document.docId, {
      ...sourceOf(document),
      signature,
      quoted: sources.get(document.docId)?.quoted,
    });
  }
  return withinLimits([...sources.values()]);
}

/** The slow half of a pass for runs with steps: it groups them, and writes and audits their drafts. It stores nothing. */
@Injectable()
export class JoinPlanner {
  constructor(
    private readonly readModel: DraftReadModel,
    private readonly runs: RunLog,
    private readonly targets: EditTargets,
    private readonly auditor: DraftAuditor,
    private readonly rewriter: Rewriter,
    private readonly log: Log,
    private readonly meanings: Meanings,
  ) {}

  /** After `budgetMs`, no further draft is polished. */
  async plan(caller: Caller, candidates: Candidate[], budgetMs = Infinity): Promise<JoinPlan> {
    const index = await this.readModel.latest(caller.orgId);
    const plan: JoinPlan = { count: index.count, joins: [], skipped: new Map() };
    const polish = await this.rewriter.forPolishing(caller, budgetMs);
    for (const [scope, ofScope] of groupBy(candidates, (candidate) => candidate.scope)) {
      const targets = new Map<string, Promise<EditTarget | undefined>>();
      const find = (key: string) =>
        getOrInsert(targets, key, () => this.targets.find(caller.head, key, scope));
      const documents = ofScope.flatMap(({ document, wasPassed }) => (wasPassed ? [] : document));
      const passed = ofScope.flatMap(({ document, wasPassed }) => (wasPassed ? document : []));
      const { groups, skipped } = await sortIntoTasks(index, scope, documents, passed, find, (texts) =>
        this.meanings.of(caller.head, texts),
      );
      for (const [document, reason] of skipped) plan.skipped.set(document, reason);
      for (const group of groups) await this.add(caller, plan, group, polish);
    }
    return plan;
  }

  private async add(caller: Caller, plan: JoinPlan, group: TaskGroup, polish: Polish): Promise<void> {
    const skip = (documents: RunDocument[], reason: SkipReason) => {
      for (const document of documents) plan.skipped.set(document, reason);
    };
    try {
      let join = await this.joinOf(caller, group, polish);
      if (!join && group.documents.length > 1) {
        // One run that the audit blocks must not cost the others their draft.
        const sound: RunDocument[] = [];
        for (const document of group.documents)
          if (await this.audited(caller, compose([document], group.target), group)) sound.push(document);
        skip(
          group.documents.filter((document) => !sound.includes(document)),
          'blocked_by_audit',
        );
        if (sound.length > 0) join = await this.joinOf(caller, { ...group, documents: sound }, polish);
      }
      if (join) plan.joins.push(join);
      else skip(group.documents, 'blocked_by_audit');
    } catch (error) {
      if (isPassing(error)) throw error;
      this.log.error('Some runs could not be drafted', error, {
        ...originOf(caller),
        docId: group.documents[0]?.docId,
      });
      skip(group.documents, 'error');
    }
  }

  /** Undefined if the audit blocks its text. */
  private async joinOf(caller: Caller, group: TaskGroup, polish: Polish): Promise<Join | undefined> {
    const { draft, absorbed, documents, target } = group;
    const sources = sourcesOf(group);
    const quotable = new Set(quotableIn(sources));
    const isNews = absorbed.length > 0 || documents.some(({ docId }) => quotable.has(docId));
    if (draft && !(isUntouched(draft) && isNews)) return { ...group, sources };

    const from = (await this.runs.stillKept(caller.head, [...quotable])).filter(isUsable);
    const composition = compose(from, target);
    // The runs' own steps come first, so that no rewrite can carry them past the audit.
    let files = await this.audited(caller, composition, group);
    if (!composition || !files) return undefined;
    const { name, task, plain } = composition;
    const polished = plain && (await polish(plain.procedure));
    if (plain && polished) {
      const general = await this.auditor.audit(caller, filesOf(polished.procedure, plain.category));
      if (general.audit.verdict !== 'block') files = { ...general, rewrittenBy: polished.model };
    }
    return { ...group, sources: quoting(sources, from), text: { name, task, files, from } };
  }

  private async audited(caller: Caller, composition: Composition | undefined, { target }: TaskGroup) {
    const files = composition && (await this.auditor.audit(caller, composition.files, target));
    return files?.audit.verdict === 'block' ? undefined : files;
  }
}
