import { sql } from 'kysely';
import { HOUR_MS } from '#libs/shared/kernel';
import { Heads, type Head } from '#libs/infra/event-store';
import { Job, JobRunner, type DueOrgs } from '#libs/infra/jobs';
import { Clock, Extends } from '#libs/infra/platform';
import { OrgSettings } from '#libs/tenancy/orgs';
import { LAST_RUNS, retentionAt } from '#libs/learning/runs';
import { LessonFinder } from '../lesson-finder.js';
import { LessonStore } from '../lesson-store.js';
import { Meanings } from '../meanings.js';
import { SearchRecorder } from '../search-recorder.js';
import { SearchStore } from '../search-store.js';

const RUNS_PER_STEP = 2000;
const TEXTS_PER_STEP = 64;

/** Finds the lessons in new runs, embeds them and the searches in vain, and deletes what has expired. */
@Extends(JobRunner)
export class LessonWorker extends Job {
  constructor(
    private readonly lessons: LessonStore,
    private readonly searches: SearchStore,
    private readonly recorder: SearchRecorder,
    private readonly finder: LessonFinder,
    private readonly meanings: Meanings,
    private readonly heads: Heads,
    private readonly settings: OrgSettings,
    private readonly clock: Clock,
  ) {
    super({ everyMs: 5000 });
  }

  override due(now: Date): DueOrgs {
    return sql`
      SELECT org_id FROM ${LAST_RUNS} r LEFT JOIN lesson_heads h USING (org_id) WHERE r.seq > coalesce(h.run_seq, 0)
      UNION SELECT org_id FROM lesson_heads WHERE sweep_at <= ${now}
      UNION SELECT org_id FROM lessons WHERE place IS NULL
      UNION SELECT org_id FROM searches WHERE in_vain AND model IS NULL`;
  }

  async step(orgId: string): Promise<boolean> {
    const head = await this.heads.read(orgId);
    await this.recorder.flush(orgId);
    const progress = await this.lessons.progress(orgId);
    if (!head || !progress) return false;
    const { seen, last, sweepAt } = progress;
    const now = this.clock.now();
    const { keptAfter } = retentionAt(now, (await this.settings.tuning(head)).memory);
    const nextSweep = new Date(+now + HOUR_MS);

    if (sweepAt && sweepAt <= now) {
      const model = await this.meanings.currentModel(head);
      await this.searches.sweep(orgId, now, keptAfter, model);
      await this.lessons.sweep(orgId, keptAfter, model, nextSweep);
    }
    const to = Math.min(last, seen + RUNS_PER_STEP);
    if (to > seen) {
      const found = await this.finder.in(orgId, await this.lessons.usesIn(orgId, seen, to, keptAfter));
      await this.lessons.add(orgId, found, to, keptAfter, nextSweep);
    }
    const embedded = Math.max(await this.embedLessons(head, keptAfter), await this.embedSearches(head));
    return to < last || embedded === TEXTS_PER_STEP;
  }

  private async embedLessons(head: Head, keptAfter: Date): Promise<number> {
    const lessons = await this.lessons.toPlace(head.orgId, keptAfter, TEXTS_PER_STEP);
    if (lessons.length === 0) return 0;
    const embedded = await this.meanings.addTo(head, lessons, ({ text }) => text);
    await this.lessons.place(head.orgId, embedded, keptAfter);
    return lessons.length;
  }

  private async embedSearches(head: Head): Promise<number> {
    const searches = await this.searches.toEmbed(head.orgId, TEXTS_PER_STEP);
    if (searches.length === 0) return 0;
    const embedded = await this.meanings.addTo(head, searches, ({ query }) => query);
    await this.searches.setMeanings(head.orgId, embedded);
    return searches.length;
  }
}
