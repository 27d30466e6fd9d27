import { Injectable } from '@nestjs/common';
import type { Scope, SkipReason } from '#libs/shared/contracts';
import { CATEGORIES, isShared, Refusal } from '#libs/shared/kernel';
import { GLOBAL_SCOPE, originOf, type Caller } from '#libs/tenancy/orgs';
import { isOutage, Log } from '#libs/infra/platform';
import type { RunDocument } from '#libs/learning/runs';
import { hasActions } from '../domain/procedure/actions.js';
import { taskOf } from '../domain/prose.js';
import { skipReasonsOf } from '../domain/filtering.js';
import { plainDraftOf } from '../domain/skill-text.js';
import { DraftAuditor, skillFileOf, type AuditedFiles } from '../draft-auditor.js';
import { DraftUpgrader } from '../draft-upgrader.js';
import { Rewriter, type Rewrite } from './rewriter.js';

export type Candidate = {
  document: RunDocument;
  scope: Scope;
  /** An earlier pass has read it. It counts only with a new run of its task. */
  wasPassed?: boolean | undefined;
} & ({ reason: SkipReason } | { files: AuditedFiles } | { hasSteps: true });

/** A draft stays in its run's project or profile. One from a run of the whole org goes where the caller is. */
const draftScopeOf = ({ view }: Caller, { scope }: RunDocument) =>
  scope === GLOBAL_SCOPE ? view.scope : scope;

/** Such a failure says nothing about the document, which must not be passed for it. */
export const isPassing = (error: unknown) =>
  isOutage(error) || (error instanceof Refusal && ['queue_full', 'unavailable'].includes(error.code));

/** The slow half of a pass: filters, audits and models. It writes nothing, and holds up no other write. */
@Injectable()
export class CandidateFilter {
  constructor(
    private readonly upgrader: DraftUpgrader,
    private readonly auditor: DraftAuditor,
    private readonly rewriter: Rewriter,
    private readonly log: Log,
  ) {}

  /** Takes documents oldest first. After `budgetMs` it stops, and gives those that it has got through. */
  async filter(caller: Caller, documents: RunDocument[], budgetMs = Infinity): Promise<Candidate[]> {
    const deadline = performance.now() + budgetMs;
    const [index, rewrite] = await Promise.all([
      this.upgrader.upToDate(caller.head),
      this.rewriter.forBatch(caller),
    ]);
    const reasons = skipReasonsOf(
      documents.map((document) => ({
        ...document,
        scope: draftScopeOf(caller, document),
        isShared: isShared(document.provenance),
      })),
    );
    const drafted = new Set<string>();
    const candidates: Candidate[] = [];
    for (const [at, document] of documents.entries()) {
      if (at > 0 && performance.now() > deadline) break;
      const task = taskOf(document.prompt);
      const scope = draftScopeOf(caller, document);
      if (!reasons[at] && hasActions(document.steps)) {
        candidates.push({ document, scope, hasSteps: true });
        continue;
      }
      // It only read a skill and answered.
      const followed = document.steps?.some(({ kind }) => kind === 'load');
      const exists = !!followed || drafted.has(`${scope} ${task}`) || index.covers(scope, task);
      const reason = reasons[at] ?? (exists ? 'already_exists' : undefined);
      const result = reason ? { reason } : await this.draft(caller, document, rewrite);
      if ('files' in result) drafted.add(`${scope} ${task}`);
      candidates.push({ document, scope, ...result });
    }
    return candidates;
  }

  private async draft(
    caller: Caller,
    document: RunDocument,
    rewrite: Rewrite,
  ): Promise<{ reason: SkipReason } | { files: AuditedFiles }> {
    try {
      const lesson = { ...document, category: CATEGORIES[document.family] };
      // The run's own words come first, so that no rewrite can carry a blocked run past the audit.
      const plain = await this.auditor.audit(caller, [skillFileOf(plainDraftOf(lesson))]);
      if (plain.audit.verdict === 'block') return { reason: 'blocked_by_audit' };
      const rewritten = await rewrite(lesson);
      if (!rewritten) return { files: plain };
      const general = await this.auditor.audit(caller, [skillFileOf(rewritten.text)]);
      return {
        files: general.audit.verdict === 'block' ? plain : { ...general, rewrittenBy: rewritten.model },
      };
    } catch (error) {
      if (isPassing(error)) throw error;
      this.log.error('A document could not be drafted', error, {
        ...originOf(caller),
        docId: document.docId,
      });
      return { reason: 'error' };
    }
  }
}
