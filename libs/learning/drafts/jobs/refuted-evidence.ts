import { Heads } from '#libs/infra/event-store';
import { Job, JobRunner, type DueOrgs } from '#libs/infra/jobs';
import { Extends } from '#libs/infra/platform';
import { systemCaller, type Caller } from '#libs/tenancy/orgs';
import { ORGS_WITH_LOST_SUCCESSES, RunLog } from '#libs/learning/runs';
import { DraftFence } from '../draft-fence.js';
import type { DraftUnitOfWork } from '../draft-unit-of-work.js';
import { DraftReviser } from '../draft-reviser.js';
import { authorsOf, isUntouched, type DraftSource } from '../records.js';

const RUNS_PER_STEP = 200;

/** Takes from drafts the runs that later evidence has shown to be no success. */
@Extends(JobRunner)
export class RefutedEvidence extends Job {
  constructor(
    private readonly runs: RunLog,
    private readonly fence: DraftFence,
    private readonly heads: Heads,
    private readonly reviser: DraftReviser,
  ) {
    // Each step appends an event, so it waits for several runs.
    super({ queue: 'draft-evidence', everyMs: 10_000 });
  }

  override due(): DueOrgs {
    return ORGS_WITH_LOST_SUCCESSES;
  }

  async step(orgId: string): Promise<boolean> {
    const [lost, head] = await Promise.all([
      this.runs.lostSuccesses(orgId, RUNS_PER_STEP),
      this.heads.read(orgId),
    ]);
    if (!head || lost.length === 0) return false;
    const caller = systemCaller(head);
    const orphans = await this.fence.behind(caller, (unitOfWork) =>
      this.refute(caller, unitOfWork, new Set(lost)),
    );
    await this.runs.offerAgain(orgId, orphans);
    await this.runs.settle(orgId, 'lost', lost);
    return lost.length === RUNS_PER_STEP;
  }

  /** Gives the other runs of the drafts that it deletes, from which the next pass may draft their tasks anew. */
  private async refute(caller: Caller, unitOfWork: DraftUnitOfWork, lost: Set<string>): Promise<string[]> {
    const isLost = ({ docId, refuted }: DraftSource) => lost.has(docId) && !refuted;
    const orphans: string[] = [];
    // What `learn` made of a session rests on no outcome, and has no task.
    for (const known of unitOfWork.index.records.filter(
      ({ task, sources }) => task && sources.some(isLost),
    )) {
      const draft = await unitOfWork.current(known);
      if (!draft) continue;
      const refuted = authorsOf(draft).filter(isLost);
      const others = draft.sources.filter((source) => !isLost(source));
      if (refuted.length === 0 || !isUntouched(draft)) {
        // A person's work stays. So do the runs that its text came from, which an erasure must find.
        const marked = draft.sources.map((source) =>
          refuted.includes(source) ? { ...source, refuted: true as const } : source,
        );
        await unitOfWork.setSources(
          draft,
          marked.filter((source) => !isLost(source)),
        );
      } else if (!(await this.reviser.keepOnly(caller, unitOfWork, draft, others, 'refuted')))
        orphans.push(...others.map(({ docId }) => docId));
    }
    return orphans;
  }
}
