import { Injectable } from '@nestjs/common';
import type { LearnResult } from '#libs/shared/contracts';
import { SuppliedDrafts, type DraftPlan, type SuppliedDraft } from '#libs/learning/drafts';
import { agentHolder, Refusal, sha256 } from '#libs/shared/kernel';
import { isBound, OrgSettings, viewOf, type Caller, type View } from '#libs/tenancy/orgs';
import { Clock, within } from '#libs/infra/platform';
import { LearnedMemory, learnedIdOf, learnedSummaryOf, type LearnedDocument } from '#libs/learning/memory';
import { ownerOf } from '#libs/learning/runs';
import { Composer } from './composer.js';
import { emptySource, outsideProject, timedOut } from './domain/refusals.js';
import { draftKeyOf, leftOutIn, reviewOf, textOf, wasCut, type Selection } from './domain/result.js';
import type { Order } from './order.js';
import { SourceSelector } from './source-selector.js';

export interface Plan {
  review: LearnResult;
  document: LearnedDocument;
  draft: DraftPlan;
  /** Where the draft goes. */
  view: View;
}

/** The text of a project's runs stays in that project, whatever else the call selects. */
function viewFor({ view }: Order, selection: Selection): View {
  const projects = [...new Set(selection.projects)];
  const [project] = projects;
  if (!project) return view;
  if (projects.length > 1 || (view.project ?? project) !== project) throw outsideProject(projects);
  return viewOf({ project, profile: null });
}

function documentOf(caller: Caller, { agentId, sessionKey }: Order, selection: Selection): LearnedDocument {
  const { key } = caller;
  const text = textOf(selection);
  return {
    contentDigest: sha256(text),
    owner: agentHolder(agentId),
    agentId,
    teacher: key && !key.agentId ? ownerOf(caller) : undefined,
    // The agent finds it in every project, unless the key may write to one alone, or the text is one's.
    project: selection.projects[0] ?? (key && isBound(key) ? key.project : null),
    sessionKey,
    text,
    provenance: selection.sources.map(({ provenance }) => provenance),
  };
}

/** Works out what a confirmation would write, and writes nothing. */
@Injectable()
export class IngestPlanner {
  constructor(
    private readonly selector: SourceSelector,
    private readonly composer: Composer,
    private readonly memory: LearnedMemory,
    private readonly drafts: SuppliedDrafts,
    private readonly settings: OrgSettings,
    private readonly clock: Clock,
  ) {}

  /** Fails once the order's time is up, whichever step is under way. */
  async plan(caller: Caller, order: Order): Promise<Plan> {
    const { timeoutMs } = order.limits;
    const stop = new AbortController();
    const plan = await within(timeoutMs, this.work(caller, order, stop.signal));
    if (plan) return plan;
    stop.abort();
    throw timedOut(timeoutMs);
  }

  private async work(caller: Caller, order: Order, signal: AbortSignal): Promise<Plan> {
    const { orgId, head } = caller;
    const { references, agentId, sessionKey, limits } = order;
    const selection = await this.selector.select(caller, order, signal);
    signal.throwIfAborted();
    if (selection.sources.length === 0)
      throw emptySource({ omissions: selection.omissions, ...leftOutIn(selection, order.details) });

    const view = viewFor(order, selection);
    const document = documentOf(caller, order, selection);
    const { contentDigest } = document;
    const memoryId = learnedIdOf(contentDigest);
    const marks = { contentDigest, memoryId, isCut: wasCut(selection) };
    const files = await this.composer.run(orgId, 'compose', [selection.sources, marks]);
    signal.throwIfAborted();
    const draft = await this.audit(
      { ...caller, view },
      {
        key: draftKeyOf(contentDigest),
        files,
        source: { docId: memoryId, runId: null, agentId, person: null, at: this.clock.now().toISOString() },
        confidential: true,
      },
    );
    const { bundle, audit } = draft.files;
    const bytes = bundle.files.reduce((sum, file) => sum + file.bytes.length, 0);
    const { policy } = await this.settings.read(head);
    const review = reviewOf(
      { orgId, scope: view.scope, agentId, sessionKey, references, limits },
      {
        ...selection,
        contentDigest,
        memory: {
          id: memoryId,
          action: await this.memory.review(orgId, document),
          summary: learnedSummaryOf(document.text),
        },
        skill: {
          key: draft.key,
          action: draft.action,
          publishedIn: draft.publishedIn,
          bytes,
          digest: bundle.digest,
          audit,
        },
        isHeldByPolicy: policy.requireApproval || policy.requireEvals,
      },
      order.details,
    );
    const provenance = { contentDigest, memoryId, bundleHash: bundle.digest, sources: document.provenance };
    return { review, document, draft: { ...draft, provenance }, view };
  }

  private async audit(caller: Caller, draft: SuppliedDraft): Promise<DraftPlan> {
    try {
      return await this.drafts.plan(caller, draft);
    } catch (error) {
      // The bundle's own message may name a file, and so a heading of the source.
      if (error instanceof Refusal && ['skill_too_large', 'too_many_files'].includes(error.code))
        throw new Refusal(
          error.code,
          "The draft would pass this server's limit for a skill. Lower maxBytes.",
        );
      throw error;
    }
  }
}
