import { Injectable } from '@nestjs/common';
import {
  ALL_AGENTS,
  DEFAULT_DRAFT_DOCS,
  MAX_DRAFT_DOCS,
  type GenerateRequest,
  type SynthesisReport,
} from '#libs/shared/contracts';
import { EventStore, Streams, type Changes, type Head } from '#libs/infra/event-store';
import { OrgSettings, Profiles, systemCaller, type Caller } from '#libs/tenancy/orgs';
import { RunLog, type RunDocument } from '#libs/learning/runs';
import { DEFAULT_AGENT, Refusal } from '#libs/shared/kernel';
import { labelOf } from '#libs/formats/audit';
import { FENCE_ID, fenceAggregate, watermarkAggregate, watermarkIdOf } from '../aggregates.js';
import { DraftUnitOfWork } from '../draft-unit-of-work.js';
import { hasWorked } from '../domain/filtering.js';
import type { WatermarkEvent } from '../domain/watermark.js';
import { DraftReadModel } from '../draft-read-model.js';
import { CandidateFilter, type Candidate } from './candidate-filter.js';
import { isUsable } from './composition.js';
import { file, type Filed } from './filing.js';
import { documentsIn, fileJoins, holds } from './join-filing.js';
import { JoinPlanner, type JoinPlan } from './join-planner.js';

/** A slow model then keeps other orgs from the worker for one call at most. */
const BATCH_BUDGET_MS = 10_000;

const MAX_PLANS = 5;

/** What a plan rests on changed before it was filed. */
class StalePlan extends Error {}

function tally({ skipped }: Filed): WatermarkEvent['skipped'] {
  const counts: WatermarkEvent['skipped'] = {};
  for (const { reason } of skipped) counts[reason] = (counts[reason] ?? 0) + 1;
  return counts;
}

const docIdsOf = (candidates: Candidate[]) => candidates.map(({ document }) => document.docId);

@Injectable()
export class Synthesis {
  constructor(
    private readonly store: EventStore,
    private readonly streams: Streams,
    private readonly runs: RunLog,
    private readonly candidateFilter: CandidateFilter,
    private readonly planner: JoinPlanner,
    private readonly readModel: DraftReadModel,
    private readonly settings: OrgSettings,
    private readonly profiles: Profiles,
  ) {}

  /** Reads an agent's newest documents, and leaves its watermark alone. */
  async generate(caller: Caller, request: GenerateRequest): Promise<SynthesisReport> {
    (await this.settings.features(caller)).assertEnabled('skill_synthesis_drafts');
    const named = labelOf(request.agentId) || caller.key?.agentId;
    // Runs with steps make few drafts between them, and better ones the more there are.
    const newestOf = async (agentId: string) =>
      (await this.runs.newest(caller, agentId, request.maxDocs ?? MAX_DRAFT_DOCS)).filter(
        ({ steps }, at) => at < (request.maxDocs ?? DEFAULT_DRAFT_DOCS) || !!steps?.length,
      );
    let newest = await newestOf(named ?? DEFAULT_AGENT);
    // Devices label their runs with their agents' names, and leave the default agent none.
    if (!named && newest.length === 0) newest = await newestOf(ALL_AGENTS);
    const candidates = await this.candidateFilter.filter(caller, newest.reverse());
    return this.planned(caller, candidates, Infinity, (plan) =>
      this.store.execute(caller, 'drafts', async (changes) => {
        await this.profiles.assertWritable(changes, caller);
        return this.fileIn(changes, caller, candidates, plan);
      }),
    );
  }

  /** Takes one batch after the agent's watermark. False if it took the last, so that a trickle of runs prolongs no pass. */
  async advance(head: Head, agentId: string, batchSize: number): Promise<boolean> {
    const caller = systemCaller(head);
    const id = watermarkIdOf(head.orgId, agentId);
    const watermark = await this.watermarkOf(head, agentId);
    // Most runs are private. A pass over all agents moves past them, so that the next need not search them again.
    const searched = agentId === ALL_AGENTS ? await this.runs.lastSeq(head.orgId) : 0;
    const documents = await this.runs.after(head, agentId, watermark, batchSize);
    const unread = await this.unreadOf(head, documents);
    const candidates = await this.candidateFilter.filter(caller, unread, BATCH_BUDGET_MS);
    const hasMore = documents.length === batchSize || candidates.length < unread.length;
    const last = candidates.length < unread.length ? candidates.at(-1)?.document : documents.at(-1);
    const through = Math.max(last?.seq ?? 0, hasMore ? 0 : searched);
    if (through <= watermark) return false;

    const unrated = candidates.some((each) => 'hasSteps' in each)
      ? await this.unratedUpTo(caller, agentId, watermark)
      : [];
    await this.planned(caller, [...unrated, ...candidates], BATCH_BUDGET_MS, (plan) =>
      this.store.execute(caller, 'drafts', async (changes) => {
        // A worker that was taken for dead may have filed this batch after all.
        if ((await changes.read(watermarkAggregate, id)) !== watermark) return;
        const filed = await this.fileIn(changes, caller, candidates, plan);
        await changes.decide(watermarkAggregate, id, {
          through,
          created: filed.created.length,
          skipped: tally(filed),
        });
      }),
    );
    return hasMore;
  }

  /** Takes one batch of the runs that became a success after they had arrived, perhaps behind the watermark. */
  async takeLateSuccesses(head: Head, agentId: string, batchSize: number): Promise<boolean> {
    const caller = systemCaller(head);
    const documents = await this.runs.lateSuccesses(head, agentId, batchSize);
    if (documents.length === 0) return false;
    const candidates = await this.candidateFilter.filter(caller, documents, BATCH_BUDGET_MS);
    await this.planned(caller, candidates, BATCH_BUDGET_MS, (plan) =>
      this.store.execute(caller, 'drafts', (changes) => this.fileIn(changes, caller, candidates, plan)),
    );
    await this.runs.settle(head.orgId, 'gained', docIdsOf(candidates));
    return documents.length === batchSize || candidates.length < documents.length;
  }

  /** An unrated run starts no draft alone, so it may have been passed before another run of its task came. */
  private async unratedUpTo(caller: Caller, agentId: string, watermark: number): Promise<Candidate[]> {
    const documents = (await this.runs.newestUnrated(caller.head, agentId, watermark, MAX_DRAFT_DOCS)).filter(
      isUsable,
    );
    const candidates = await this.candidateFilter.filter(caller, documents.reverse());
    return candidates.flatMap((each) => ('hasSteps' in each ? { ...each, wasPassed: true } : []));
  }

  private async watermarkOf({ orgId }: Head, agentId: string): Promise<number> {
    return (await this.streams.load(orgId, watermarkAggregate, watermarkIdOf(orgId, agentId))).state;
  }

  /** A run is read once, though the setting changes between its agent and all, so a deleted draft does not return. */
  private async unreadOf(head: Head, documents: RunDocument[]): Promise<RunDocument[]> {
    if (documents.length === 0) return [];
    const read = new Map<string, number>();
    for (const agentId of new Set([ALL_AGENTS, ...documents.map(({ agentId }) => agentId)]))
      read.set(agentId, await this.watermarkOf(head, agentId));
    return documents.filter(({ seq, agentId }) =>
      [agentId, ALL_AGENTS].every((id) => seq > (read.get(id) ?? 0)),
    );
  }

  /** Plans what the runs with steps make, outside any command, and plans again if `commit` finds that out of date. */
  private async planned<Result>(
    caller: Caller,
    candidates: Candidate[],
    budgetMs: number,
    commit: (plan: JoinPlan) => Promise<Result>,
  ): Promise<Result> {
    for (let attempt = 0; attempt < MAX_PLANS; attempt++) {
      const remaining = await this.remainingOf(
        caller.head,
        candidates.filter((each) => 'hasSteps' in each),
      );
      const plan = await this.planner.plan(
        caller,
        remaining.filter((each) => 'hasSteps' in each),
        budgetMs,
      );
      for (const each of remaining)
        if ('reason' in each && !each.wasPassed) plan.skipped.set(each.document, each.reason);
      try {
        return await commit(plan);
      } catch (error) {
        if (!(error instanceof StalePlan)) throw error;
      }
    }
    throw new Refusal('unavailable', 'The drafts kept changing during this pass. Try again.');
  }

  private async fileIn(
    changes: Changes,
    { head }: Caller,
    candidates: Candidate[],
    plan: JoinPlan,
  ): Promise<Filed> {
    // The fence is read first: an erasure or a refutation after it makes this command run again, and one before it shows below.
    await changes.read(fenceAggregate, FENCE_ID);
    const unitOfWork = await DraftUnitOfWork.open(changes, this.readModel);
    const planned = new Set(documentsIn(plan).map(({ docId }) => docId));
    const successes = (await this.runs.stillKept(head, [...planned])).filter(hasWorked);
    if (successes.length < planned.size || !(await holds(unitOfWork, plan))) throw new StalePlan();
    const others = await this.remainingOf(
      head,
      candidates.filter((each) => !('hasSteps' in each)),
    );
    return file(unitOfWork, others, await fileJoins(unitOfWork, plan));
  }

  /** Without the runs that are gone. One that is no longer a success is skipped for that. */
  private async remainingOf(head: Head, candidates: Candidate[]): Promise<Candidate[]> {
    const kept = await this.runs.stillKept(head, docIdsOf(candidates));
    const bySeq = new Map(kept.map((document) => [document.seq, document]));
    return candidates.flatMap((candidate): Candidate | [] => {
      const { document, scope, wasPassed } = candidate;
      const current = bySeq.get(document.seq);
      if (!current) return [];
      return hasWorked(current) ? candidate : { document, scope, wasPassed, reason: 'outcome' };
    });
  }
}
