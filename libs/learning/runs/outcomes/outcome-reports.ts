import { Injectable } from '@nestjs/common';
import {
  UNKNOWN_VERSION,
  type OutcomeCounts,
  type OutcomePage,
  type SkillPageQuery,
} from '#libs/shared/contracts';
import type { Caller } from '#libs/tenancy/orgs';
import { numberCursor, toPage } from '#libs/infra/platform';
import { currentOf, describeRegression, openRegressionOf, SkillFinder } from '#libs/library/skills';
import { UseCounts } from '#libs/library/usage';
import { noOutcomes, rateOf, samplesOf, tallyOf } from '#libs/shared/kernel';
import { wilsonInterval } from '../domain/wilson.js';
import { VersionCounts } from './version-counts.js';

const NOTE =
  'These figures show association, not proof: tasks, models and other skills may have changed along with ' +
  'the version. Runs of unknown outcome are counted apart, outside the rate.';

const NO_BASES = { person: 0, reply: 0, check: 0, judge: 0, agent: 0 };

function figuresOf(outcomes: OutcomeCounts) {
  const tally = tallyOf(outcomes);
  return {
    runs: samplesOf(outcomes),
    outcomes,
    rated: tally.rated,
    successRate: tally.rated > 0 ? rateOf(tally) : null,
    interval: wilsonInterval(tally),
  };
}

@Injectable()
export class OutcomeReports {
  constructor(
    private readonly finder: SkillFinder,
    private readonly counts: VersionCounts,
    private readonly uses: UseCounts,
  ) {}

  async list(caller: Caller, key: string, page: SkillPageQuery): Promise<OutcomePage> {
    const history = await this.finder.historyOf(caller, key, { scope: page.scope });
    const following = history.versions.slice(Math.max(0, numberCursor(page) ?? 0));
    const { items, nextCursor } = toPage(following, page, ({ revision }) => revision.version);
    const [counts, bases, loads] = await Promise.all([
      this.counts.of(caller.orgId, history),
      this.counts.basesOf(caller.orgId, history),
      this.uses.loadsByVersion(caller.orgId, history),
    ]);
    const figuresFor = (version: number) => ({
      loads: loads.get(version) ?? 0,
      ...figuresOf(counts.get(version) ?? noOutcomes()),
      byBasis: bases.get(version) ?? NO_BASES,
    });
    const served = history.mode === 'enabled' ? currentOf(history)?.revision.version : undefined;
    const regression = openRegressionOf(history);
    return {
      key: history.key,
      scope: history.scope,
      items: items.map(({ revision: { version, digest }, status }) => ({
        version,
        digest,
        status,
        served: version === served,
        ...figuresFor(version),
      })),
      unknownVersion: figuresFor(UNKNOWN_VERSION),
      nextCursor,
      regression: regression ? describeRegression(history, regression) : null,
      note: NOTE,
    };
  }
}
