import { Injectable } from '@nestjs/common';
import type { SkillAddress } from '#libs/shared/contracts';
import { DAY_MS } from '#libs/shared/kernel';
import type { Head } from '#libs/infra/event-store';
import { Clock } from '#libs/infra/platform';
import {
  CuratorAutomations,
  idleDaysOf,
  observedDaysOf,
  unusedDaysOf,
  UsageCollector,
  type Facts,
} from '#libs/learning/curation';
import { PeriodRuns, wilsonInterval } from '#libs/learning/runs';
import type { Span } from './domain/period.js';
import { adviceOn, type Advice, type Evidence, type Raters } from './domain/retirement.js';
import { idOf } from './domain/skill-id.js';

/** A served skill, with its figures of the period. */
export interface Candidate extends SkillAddress, Pick<Evidence, 'uses' | 'listingTokens' | 'listedInRuns'> {
  version: number;
  /** Whether so many of its runs did not succeed that its people are worth counting. */
  mayBeFailing: boolean;
}

/** Joins a period's figures with what the curator knows of each skill today. */
@Injectable()
export class RetirementAdvisor {
  constructor(
    private readonly usage: UsageCollector,
    private readonly automations: CuratorAutomations,
    private readonly runs: PeriodRuns,
    private readonly clock: Clock,
  ) {}

  /** By `idOf` the skill. */
  async advise(head: Head, span: Span, candidates: readonly Candidate[]): Promise<Map<string, Advice>> {
    const now = this.clock.now().getTime();
    const known = new Map((await this.usage.collectAll(head)).map((facts) => [idOf(facts), facts]));
    const naming = await this.automations.only.naming(head, candidates);
    const raters = await this.ratersOf(head, span, candidates, known);
    const until = Math.min(span.until, now);

    const advice = new Map<string, Advice>();
    for (const candidate of candidates) {
      const facts = known.get(idOf(candidate));
      if (!facts) continue;
      const { pinned, observation, writes } = facts;
      const from = Math.max(span.from, writes.createdAt);
      const evidence: Evidence = {
        pinned,
        ...candidate,
        isAutomated: naming(candidate) !== undefined,
        ageDays: (now - writes.createdAt) / DAY_MS,
        idleDays: idleDaysOf(facts, now),
        unusedDays: unusedDaysOf(facts, now),
        isUnreported: observation.until === -Infinity,
        days: {
          all: (until - span.from) / DAY_MS,
          existed: (until - from) / DAY_MS,
          observed: observedDaysOf({ from, until }, observation),
        },
        raters: raters.get(idOf(candidate)),
      };
      advice.set(idOf(candidate), adviceOn(evidence));
    }
    return advice;
  }

  /** A version that has been replaced says nothing against the one that is served. */
  private async ratersOf(
    { orgId }: Head,
    span: Span,
    candidates: readonly Candidate[],
    known: ReadonlyMap<string, Facts>,
  ): Promise<Map<string, Raters>> {
    const versions = candidates
      .filter(({ mayBeFailing }) => mayBeFailing)
      .map(({ scope, key, version }) => {
        const since = new Date(known.get(idOf({ scope, key }))?.writes.lastWriteAt ?? 0);
        return { scope, key, version, since };
      });
    return new Map(
      (await this.runs.ratersOf(orgId, span, versions)).map(({ people, failed, ...skill }) => {
        const failedAtLeast = wilsonInterval({ successes: failed, rated: people })?.low ?? 0;
        return [idOf(skill), { people, failed, failedAtLeast }];
      }),
    );
  }
}
