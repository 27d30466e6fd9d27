import { UNKNOWN_VERSION } from '#libs/shared/contracts';
import { groupBy } from '#libs/shared/kernel';
import { Clock, Extends, Log } from '#libs/infra/platform';
import { isBound, OrgSettings, originOf, type Caller } from '#libs/tenancy/orgs';
import {
  SearchBoosters,
  ServedSkills,
  SkillHistoryStore,
  type SearchBooster,
  type Skill,
  type SkillHistory,
} from '#libs/library/skills';
import { ServedQueries } from '#libs/library/triggers';
import { ownerOf, retentionAt } from '#libs/learning/runs';
import { boostOf, matchOf } from './domain/boost.js';
import { requestOf, type Request } from './domain/request.js';
import { LessonCache, type KnownLesson } from './lesson-cache.js';
import { LessonStore } from './lesson-store.js';
import { Meanings } from './meanings.js';

const MAX_SKILLS = 10;

/** A run that did not tell its version had, at the latest, the newest of its time. */
function stillStands({ versions, removedThrough }: SkillHistory, lesson: KnownLesson): boolean {
  const number =
    lesson.version === UNKNOWN_VERSION
      ? versions.findLastIndex(
          (each) => each.wasReleased && Date.parse(each.submitted.at) <= +lesson.finishedAt,
        ) + 1
      : lesson.version;
  return number > removedThrough && versions[number - 1]?.status === 'approved';
}

const spellingOf = ({ terms }: Request) => [...terms.keys()].join(' ');

/** Lifts the skills that earlier requests like this one led to, in runs that went well. */
@Extends(SearchBoosters)
export class LessonBooster implements SearchBooster {
  /** By the catalog's entry, which is another object once the skill has changed. */
  private readonly knownHistories = new WeakMap<Skill['entry'], SkillHistory>();
  private readonly knownTests = new WeakMap<Skill['revision'], Set<string>>();

  constructor(
    private readonly cache: LessonCache,
    private readonly store: LessonStore,
    private readonly meanings: Meanings,
    private readonly served: ServedSkills,
    private readonly histories: SkillHistoryStore,
    private readonly evalQueries: ServedQueries,
    private readonly settings: OrgSettings,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  boostsOf(caller: Caller, query: string): Promise<ReadonlyMap<string, number>> {
    return this.find(caller, query).catch((error: unknown) => {
      this.log.warn('Search goes on without what it has learned', error, originOf(caller));
      return new Map();
    });
  }

  private async find(caller: Caller, query: string): Promise<Map<string, number>> {
    const { head, orgId, view } = caller;
    const boosts = new Map<string, number>();
    if (!(await this.settings.features(caller)).isOn('session_search')) return boosts;
    const { memory, demand } = await this.settings.tuning(head);
    const { keptAfter } = retentionAt(this.clock.now(), memory);
    const lessons = await this.cache.of(head, keptAfter);
    if (lessons.length === 0) return boosts;

    const asked = requestOf(query, await this.meanings.ofQuery(head, query));
    const seesAllProjects = !isBound(caller.key ?? view);
    const matches = lessons.filter(
      ({ project, request }) =>
        (seesAllProjects || project === null || project === view.project) && matchOf(asked, request) > 0,
    );

    const boostBy = (some: KnownLesson[]) => boostOf(asked, some, ownerOf(caller), demand.minPeople);
    const candidates: { skill: Skill; matches: KnownLesson[] }[] = [];
    for (const [key, all] of groupBy(matches, (match) => match.key)) {
      const skill = boostBy(all) > 0 ? await this.served.one(caller, key) : undefined;
      if (skill) candidates.push({ skill, matches: all.filter(({ scope }) => scope === skill.entry.scope) });
    }
    const places = candidates.flatMap((each) => each.matches.map(({ place }) => place));
    if (places.length === 0) return boosts;

    // Asked of the database each time, so that a revision or an erasure holds on every node at once.
    const successes = await this.store.successesAmong(orgId, places, keptAfter);
    const best = candidates
      .map(({ skill, matches }) => ({ skill, good: matches.filter(({ place }) => successes.has(place)) }))
      .map((each) => ({ ...each, boost: boostBy(each.good) }))
      .filter(({ boost }) => boost > 0)
      .sort((left, right) => right.boost - left.boost)
      .slice(0, MAX_SKILLS);
    for (const { skill, good } of best) {
      const boost = boostBy(await this.standing(orgId, skill, good));
      if (boost > 0) boosts.set(skill.key, boost);
    }
    return boosts;
  }

  /** Leaves out the lessons of a version that was recalled or removed, and what the skill's own evals ask. */
  private async standing(orgId: string, skill: Skill, lessons: KnownLesson[]): Promise<KnownLesson[]> {
    const history = this.knownHistories.get(skill.entry) ?? (await this.histories.load(orgId, skill.entry));
    this.knownHistories.set(skill.entry, history);
    const tests =
      this.knownTests.get(skill.revision) ??
      new Set((await this.evalQueries.promptsOf(orgId, skill)).map((text) => spellingOf(requestOf(text))));
    this.knownTests.set(skill.revision, tests);
    return lessons.filter((lesson) => stillStands(history, lesson) && !tests.has(spellingOf(lesson.request)));
  }
}
