import { setImmediate as nextTurn } from 'node:timers/promises';
import { RUN_TEXT_CHARACTERS, type Holdout } from '#libs/shared/contracts';
import { getOrInsert, skillKeyOf } from '#libs/shared/kernel';
import { toLibraryKey } from '#libs/formats/skill-format';
import { Extends } from '#libs/infra/platform';
import type { Caller } from '#libs/tenancy/orgs';
import {
  isHeldOut,
  ServedSkills,
  SkillReadModel,
  SkillSearch,
  type SkillSnapshot,
} from '#libs/library/skills';
import { pseudonymOf, RunObservers, type ArrivingRun, type RunObserver } from '#libs/learning/runs';
import { settlesAt, type Fit } from './domain/totals.js';
import { HoldoutStore, type NotedRun } from './holdout-store.js';

/** After so many runs of one report, other requests get their turn. */
const RUNS_PER_TURN = 25;

/** A run that outlasts the holdout counts, since how long it takes may depend on its arm. */
const covers = ({ startedAt, endsAt, endedAt }: Holdout, run: ArrivingRun) =>
  run.finishedAt >= Date.parse(startedAt) &&
  run.startedAt < Math.min(Date.parse(endsAt), Date.parse(endedAt ?? endsAt));

/** Intake finds no version for a name that is withheld from the reporter, so the name counts too. */
function hasLoaded({ used }: ArrivingRun, { scope, key }: Holdout, slug: string): boolean {
  return used.some(({ skill, version }) =>
    version
      ? version.key === key && version.scope === scope
      : toLibraryKey(skillKeyOf(skill.key, slug) ?? skill.key) === toLibraryKey(key),
  );
}

/** Notes each run of a holdout with its arm, and whether the skill applied. Neither depends on what the run did. */
@Extends(RunObservers)
export class HoldoutRecorder implements RunObserver {
  private readonly newest = new WeakMap<SkillSnapshot, Holdout[]>();

  constructor(
    private readonly library: SkillReadModel,
    private readonly served: ServedSkills,
    private readonly search: SkillSearch,
    private readonly store: HoldoutStore,
  ) {}

  async observe(caller: Caller, runs: ArrivingRun[], now: number): Promise<void> {
    const holdouts = await this.holdoutsOf(caller);
    if (holdouts.length === 0) return;
    const noted: NotedRun[] = [];
    const seen = new Set<string>();
    for (const run of runs) {
      if (seen.has(run.id)) continue;
      if (seen.add(run.id).size % RUNS_PER_TURN === 0) await nextTurn();
      noted.push(...(await this.rowsOf(caller, run, holdouts, now)));
    }
    if (noted.length > 0) await this.store.note(caller.orgId, noted);
  }

  /** Each skill's newest, as runs may arrive after it has ended. */
  private async holdoutsOf({ head }: Caller): Promise<Holdout[]> {
    const snapshot = await this.library.snapshot(head);
    return getOrInsert(this.newest, snapshot, () =>
      snapshot
        .entriesIn(snapshot.scopes())
        .flatMap(({ scope, key, endedHoldout, holdout = endedHoldout }) =>
          holdout ? { scope, key, ...holdout } : [],
        ),
    );
  }

  private async rowsOf(
    caller: Caller,
    run: ArrivingRun,
    holdouts: Holdout[],
    now: number,
  ): Promise<NotedRun[]> {
    const { orgId, head } = caller;
    const { subject, view } = run;
    if (subject === undefined) return [];
    const concerned: Holdout[] = [];
    for (const holdout of holdouts.filter((each) => covers(each, run)))
      if (await this.served.isListedInAnyArm({ ...caller, view }, holdout)) concerned.push(holdout);
    if (concerned.length === 0) return [];

    const prompt = run.prompt?.slice(0, RUN_TEXT_CHARACTERS).trim();
    const fitting = prompt ? await this.search.fitting(head, view.scopes, prompt) : undefined;
    const fitOf = (key: string): Fit => (!fitting ? 'no_prompt' : fitting.includes(key) ? 'yes' : 'no');
    return concerned.map((holdout) => ({
      org_id: orgId,
      holdout_id: holdout.id,
      run_id: run.id,
      subject: pseudonymOf(orgId, subject),
      held_out: isHeldOut(holdout, subject),
      fit: fitOf(holdout.key),
      loaded: hasLoaded(run, holdout, head.slug),
      noted_at: new Date(now),
      settles_at: new Date(settlesAt(run.finishedAt, now)),
    }));
  }
}
