import { Injectable } from '@nestjs/common';
import type { CuratorReport, Transition } from '#libs/shared/contracts';
import { EventStore, Heads } from '#libs/infra/event-store';
import { chunks, compareText } from '#libs/shared/kernel';
import { GLOBAL_SCOPE, OrgSettings, type Caller } from '#libs/tenancy/orgs';
import {
  mayChange,
  placeIn,
  SERVER,
  Meanings,
  SkillReadModel,
  SkillWrites,
  type Writer,
} from '#libs/library/skills';
import { lifecycleAggregate } from '../aggregates.js';
import { afterRuling, decideCuration, leftToOwners, type Ruling } from '../domain/curator.js';
import { idOf, type SkillCurated } from '../domain/events.js';
import { tallyOf } from '../domain/narrowing.js';
import { isReviewable, type Findings } from '../domain/report.js';
import { inReportOrder, toRow, usageOf, type Facts } from '../domain/usage.js';
import { WriteHistories } from '../usage/write-histories.js';
import { narrowScopeOf, standingOf, UsageCollector } from '../usage/usage-collector.js';
import { CuratorAutomations } from './automations.js';
import { findOverlaps } from './overlaps.js';
import { CurationReviews } from './reviews.js';
import { CuratorPassStore } from './curator-pass-store.js';

const SKILLS_PER_COMMIT = 100;

export interface Pass {
  id: string;
  trigger: CuratorReport['trigger'];
  at: Date;
}

type Ruled = Ruling & { facts: Facts };
type Judge = (facts: Facts) => Ruled;

const transitionOf = ({ key, scope, from, to }: SkillCurated): Transition =>
  scope === GLOBAL_SCOPE ? { name: key, from, to } : { name: key, scope, from, to };

/** One pass over the agent-authored skills. */
@Injectable()
export class Curator {
  constructor(
    private readonly collector: UsageCollector,
    private readonly histories: WriteHistories,
    private readonly automations: CuratorAutomations,
    private readonly reviews: CurationReviews,
    private readonly records: CuratorPassStore,
    private readonly settings: OrgSettings,
    private readonly library: SkillReadModel,
    private readonly writes: SkillWrites,
    private readonly store: EventStore,
    private readonly heads: Heads,
    private readonly meanings: Meanings,
  ) {}

  /** What a pass would do. */
  preview(caller: Caller, pass: Pass): Promise<Findings> {
    return this.evaluate(caller, pass, (planned) => Promise.resolve(planned));
  }

  async run(caller: Caller, pass: Pass): Promise<CuratorReport> {
    const started = performance.now();
    const findings = await this.evaluate(caller, pass, async (planned, judge) => {
      const due = planned.filter(({ event }) => event).map(({ facts }) => facts);
      const done = planned.filter(({ event }) => !event);
      for (const some of chunks(due, SKILLS_PER_COMMIT))
        done.push(...(await this.commit(caller, some, judge)));
      return done;
    });
    const submission = await this.reviews.submit(caller, findings);
    const report = {
      ...findings,
      duration_ms: Math.round(performance.now() - started),
      review_submission: submission,
    };
    await this.records.store(caller.orgId, report);
    return report;
  }

  private async evaluate(
    caller: Caller,
    { id, trigger, at }: Pass,
    carryOut: (planned: Ruled[], judge: Judge) => Promise<Ruled[]>,
  ): Promise<Findings> {
    const { head, view } = caller;
    const [scope, now] = [narrowScopeOf(caller), at.getTime()];
    const { curator } = await this.settings.tuning(head);
    const { skills } = await this.collector.collect(head, scope);
    const authored = skills
      .filter(({ agentAuthored }) => agentAuthored)
      .sort((left, right) => compareText(left.key, right.key) || compareText(left.scope, right.scope));
    const automationNaming = await this.automations.only.naming(head, authored);
    const context = { ...curator, runId: id, now };
    const snapshot = await this.library.snapshot(head);
    const judge: Judge = (facts) => {
      const ruling = decideCuration(facts, automationNaming(facts), context);
      const isOthers = !!caller.key && !mayChange(caller, 'skill.approve', placeIn(snapshot, facts));
      return { facts, ...(ruling.event && isOthers ? leftToOwners(facts) : ruling) };
    };

    const ruled = await carryOut(authored.map(judge), judge);

    const beforeCrash = authored.flatMap(({ writes: { curated } }) => (curated?.runId === id ? curated : []));
    const events = [...beforeCrash, ...ruled.flatMap(({ event }) => event ?? [])];
    const rows = ruled.map((ruling) => usageOf(afterRuling(ruling.facts, ruling, now), curator, now));
    const candidates = inReportOrder(rows).map(toRow);
    const gone = new Set(events.filter(({ to }) => to === 'archived').map(idOf));
    const left = snapshot
      .entriesIn(scope ? view.scopes : snapshot.scopes())
      .filter((each) => !gone.has(idOf(each)));
    return {
      id,
      trigger,
      started_at: at.toISOString(),
      scope: view.scope,
      stale_after_days: curator.staleAfterDays,
      archive_after_days: curator.archiveAfterDays,
      ...tallyOf(events.map(transitionOf), authored.length),
      left_alone: ruled.flatMap(({ leftAlone }) => leftAlone ?? []),
      overlaps: await findOverlaps(left, scope, this.meanings, caller.head),
      candidates,
      review_required: candidates.some(isReviewable),
    };
  }

  /**
   * Judges each skill again as the command finds it, so a pin, an edit or another pass since usage was collected
   * holds.
   */
  private async commit(caller: Caller, skills: Facts[], judge: Judge): Promise<Ruled[]> {
    const { orgId, actor, confirm } = caller;
    const writer: Writer = caller.key ? { caller, needs: 'skill.approve' } : SERVER;
    const { ruled } = await this.store.execute({ orgId, actor, confirm }, 'lifecycles', async (changes) => {
      const opened = [];
      for (const collected of skills) {
        const { scope, key } = collected;
        await changes.read(lifecycleAggregate, idOf(collected));
        opened.push({ collected, write: await this.writes.open(changes, { scope, key }, writer) });
      }
      // Read after the streams: if it is newer than one of them, the command runs again.
      const head = await this.heads.read(orgId);
      const histories = head && (await this.histories.at(head));

      const ruled: Ruled[] = [];
      for (const { collected, write } of opened) {
        const standing = standingOf(await write.entry(), histories?.get(idOf(collected)));
        if (!standing) continue;
        const judged = judge({ ...collected, ...standing });
        const isOthers = !!judged.event && !(await write.rights.mayChange());
        const ruling: Ruled = isOthers ? { facts: judged.facts, ...leftToOwners(judged.facts) } : judged;
        ruled.push(ruling);
        if (ruling.event) await changes.decide(lifecycleAggregate, idOf(collected), ruling.event);
        if (ruling.event?.to === 'archived') await write.decide({ type: 'archive', coversWider: false });
      }
      return { ruled };
    });
    return ruled;
  }
}
