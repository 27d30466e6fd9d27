import { Injectable } from '@nestjs/common';
import { groupBy } from '#libs/shared/kernel';
import { RecentLoads } from '#libs/library/usage';
import type { AskedRun, SkillOfRun } from '#libs/learning/runs';
import { hasTopic, requestOf } from './domain/request.js';
import type { NewLesson } from './lesson-store.js';
import { SearchStore } from './search-store.js';
import type { SearchRow } from './tables.js';

/** With more, a request says little of any one of them. */
const MAX_SKILLS_OF_A_RUN = 3;
/** How long a search may precede its load, and a load its run. */
const SEARCH_TO_LOAD_MS = 5 * 60_000;
const LOAD_TO_RUN_MS = 60 * 60_000;

type Use = AskedRun & SkillOfRun;

const earliestFor = ({ started_at: startedAt }: Use) => +startedAt - LOAD_TO_RUN_MS - SEARCH_TO_LOAD_MS;

/** Tells which requests led to the skills that runs used. */
@Injectable()
export class LessonFinder {
  constructor(
    private readonly searches: SearchStore,
    private readonly loads: RecentLoads,
  ) {}

  async in(orgId: string, all: Use[]): Promise<NewLesson[]> {
    const uses = [...groupBy(all, ({ seq }) => seq).values()]
      .filter(({ length }) => length <= MAX_SKILLS_OF_A_RUN)
      .flat();
    if (uses.length === 0) return [];
    const searches = await this.searches.between(
      orgId,
      uses.map(({ owner }) => owner),
      new Date(Math.min(...uses.map(earliestFor))),
      new Date(Math.max(...uses.map((use) => +use.finished_at))),
    );
    const byHolder = groupBy(searches, ({ holder }) => holder);

    const lessons: NewLesson[] = [];
    for (const use of uses) {
      const { run_seq, scope, key, version, prompt } = use;
      const lesson = { run_seq, scope, key, version };
      if (prompt && hasTopic(requestOf(prompt))) lessons.push({ ...lesson, search_id: '' });
      const search = await this.searchBefore(use, byHolder.get(use.owner) ?? []);
      if (search) lessons.push({ ...lesson, search_id: search.id });
    }
    return lessons;
  }

  /** The last search of the run's person before the server gave them the skill. */
  private async searchBefore(use: Use, ofHolder: SearchRow[]): Promise<SearchRow | undefined> {
    const own = ofHolder.filter(
      ({ subject, asked_at: at }) =>
        [use.subject, use.caller_subject].includes(subject) &&
        +at >= earliestFor(use) &&
        at <= use.finished_at,
    );
    const [first] = own;
    if (!first) return undefined;
    const [load] = await this.loads.ofSkill(
      { orgId: first.org_id, actor: first.actor, key: null },
      {
        key: use.key,
        agentIds: [...new Set(own.map((search) => search.agent_id))],
        from: new Date(Math.max(+first.asked_at, +use.started_at - LOAD_TO_RUN_MS)),
        to: use.finished_at,
        withReads: true,
      },
    );
    if (!load) return undefined;
    const loadedAt = load.lastAt <= use.finished_at ? load.lastAt : load.firstAt;
    return own.findLast(({ asked_at: at }) => at <= loadedAt && +loadedAt - +at <= SEARCH_TO_LOAD_MS);
  }
}
