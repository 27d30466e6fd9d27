import { Injectable } from '@nestjs/common';
import type { Ranking, RankingPage, RankingQuery } from '#libs/contracts';
import { compareText } from '#libs/kernel';
import { OrgSettings, type Caller } from '#libs/orgs';
import { numberCursor, pageSize, toPage } from '#libs/platform';
import { samplesOf } from '../domain/outcome.js';
import { chooseModel, isEligible, rankModels } from '../domain/precedence.js';
import { reasonFor } from '../domain/reasons.js';
import { RouteTotals } from './route-totals.js';

type Group = Pick<Ranking, 'family' | 'samples'> & {
  workspace: string;
  records: Parameters<typeof rankModels>[0][number][];
};

/** What the router would answer for each family and workspace, were no model named. */
@Injectable()
export class Rankings {
  constructor(
    private readonly totals: RouteTotals,
    private readonly settings: OrgSettings,
  ) {}

  async list(caller: Caller, query: RankingQuery): Promise<RankingPage> {
    const { minSampleSize: minSamples, defaultModel } = (await this.settings.tuning(caller.head)).routing;
    const isOn = (await this.settings.features(caller)).isOn('routing_feedback');
    const offset = Math.max(numberCursor(query) ?? 0, 0);
    const end = offset + pageSize(query);
    const groups = (await this.groups(caller.orgId, query)).slice(offset, end + 1);
    const rankings = groups.map(({ family, workspace, samples, records }) => {
      const ranking = rankModels(records, minSamples);
      const history = isOn ? ranking.find(isEligible)?.model : null;
      const choice = chooseModel({ history, default: defaultModel });
      const reason = reasonFor(choice, family, isOn ? { ranking, minSamples } : 'off');
      return { family, workspace: workspace || null, samples, ...choice, reason, candidates: ranking };
    });
    return toPage(rankings, query, () => end);
  }

  private async groups(orgId: string, query: RankingQuery): Promise<Group[]> {
    const groups = new Map<string, Group>();
    for (const total of await this.totals.find(orgId, { parts: { family: query.family } })) {
      const { family, workspace, model, success } = total;
      const name = `${family} ${workspace}`;
      const group = groups.get(name) ?? { family, workspace, samples: 0, records: [] };
      group.samples += samplesOf(total);
      group.records.push({ model, successes: success, samples: samplesOf(total) });
      groups.set(name, group);
    }
    return [...groups]
      .sort(
        ([leftName, left], [rightName, right]) =>
          right.samples - left.samples || compareText(leftName, rightName),
      )
      .map(([, group]) => group);
  }
}
