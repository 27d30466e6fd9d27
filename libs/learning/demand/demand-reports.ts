import { Injectable } from '@nestjs/common';
import type { DemandGroup, DemandReport } from '#libs/shared/contracts';
import { Refusal } from '#libs/shared/kernel';
import { Clock, inSlices, KeyedSemaphore } from '#libs/infra/platform';
import { inScopesOf, OrgSettings, viewOf, type Caller } from '#libs/tenancy/orgs';
import { SkillSearch } from '#libs/library/skills';
import { retentionAt } from '#libs/learning/runs';
import { groupsOf } from './domain/groups.js';
import { peopleIn } from './domain/people.js';
import { requestOf, type Request } from './domain/request.js';
import { meaningIn } from './meanings.js';
import { SearchRecorder } from './search-recorder.js';
import { SearchStore } from './search-store.js';
import type { SearchRow } from './tables.js';

const MAX_GROUPS = 100;
/** So many people's searches are tried again, to tell whether a group has been covered. */
const SAMPLE = 5;
const ASKED_AGAIN = { limit: 1, tellsInVain: true, localOnly: true };

function* withRequests(rows: SearchRow[]): Generator<void, (SearchRow & { request: Request })[]> {
  const asks = [];
  for (const row of rows) {
    asks.push({ ...row, request: requestOf(row.query, meaningIn(row)) });
    yield;
  }
  return asks;
}

/** What several people searched for in vain. */
@Injectable()
export class DemandReports {
  /** One at a time for each org, so that none takes more than one share of the event loop. */
  private readonly turns = new KeyedSemaphore({
    permits: 1,
    maxTasks: 16,
    refusal: () => new Refusal('queue_full', 'Too many reports of this org are waiting. Retry shortly.'),
  });

  constructor(
    private readonly store: SearchStore,
    private readonly recorder: SearchRecorder,
    private readonly search: SkillSearch,
    private readonly settings: OrgSettings,
    private readonly clock: Clock,
  ) {}

  async of(caller: Caller): Promise<DemandReport> {
    const { memory, demand } = await this.settings.tuning(caller.head);
    const { keptAfter, days } = retentionAt(this.clock.now(), memory);
    const recording = (await this.settings.features(caller)).isOn('session_search');
    const items = recording
      ? await this.turns.take(caller.orgId, () => this.groups(caller, keptAfter, demand.minPeople))
      : [];
    return { items, minPeople: demand.minPeople, days, recording };
  }

  private async groups(caller: Caller, keptAfter: Date, minPeople: number): Promise<DemandGroup[]> {
    await this.recorder.flush(caller.orgId);
    const rows = await this.store.inVain(caller.orgId, caller.view, keptAfter);
    const items: DemandGroup[] = [];
    for (const { asks, phrases } of await inSlices(groupsOf(await inSlices(withRequests(rows)), minPeople))) {
      if (await this.isCovered(caller, asks)) continue;
      const lastAskedOn = new Date(Math.max(...asks.map((ask) => +ask.asked_at))).toISOString().slice(0, 10);
      if (items.push({ phrases, people: peopleIn(asks), searches: asks.length, lastAskedOn }) === MAX_GROUPS)
        break;
    }
    return items;
  }

  /** In the scopes of those who asked, and with the reader's rights, so that no restricted skill shows by it. */
  private async isCovered(caller: Caller, asks: readonly SearchRow[]): Promise<boolean> {
    const sample = [...new Map(asks.map((ask) => [ask.subject, ask])).values()].slice(-SAMPLE);
    let covered = 0;
    for (const ask of sample) {
      const reader = { ...caller, view: inScopesOf(caller.view, viewOf(ask)) };
      const { inVain, indexing } = await this.search.rank(reader, ask.query, ASKED_AGAIN);
      if (!inVain && !indexing) covered++;
    }
    return 2 * covered > sample.length;
  }
}
