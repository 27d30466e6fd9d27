import { Injectable } from '@nestjs/common';
import {
  isPluginKey,
  MIN_REPORT_GROUP,
  type SkillAddress,
  type SkillFigures,
  type TeamFigures,
  type UsageReport,
  type UsageReportQuery,
} from '#libs/shared/contracts';
import { compareText, Refusal } from '#libs/shared/kernel';
import { Clock, KeyedSemaphore } from '#libs/infra/platform';
import { can, canIn, isOrgOwner, roleIn, Teams, type Caller } from '#libs/tenancy/orgs';
import { ListingCosts, ReadRights, stateOf, type ListingCost } from '#libs/library/skills';
import { SkillLoads, UsageGaps } from '#libs/library/usage';
import { PeriodRuns, type PeriodSums, type RunsOfTeams } from '#libs/learning/runs';
import { FigureTable, outcomesOf, sumOf, totalOf } from './domain/figures.js';
import { coverageOf, periodOf, spanOf, type Span } from './domain/period.js';
import { NO_ADVICE } from './domain/retirement.js';
import { idOf } from './domain/skill-id.js';
import { RetirementAdvisor, type Candidate } from './retirement-advisor.js';

/** No team has this id. */
const NO_TEAM = '';
const MAX_WAITING_PER_ORG = 8;

const countedFor = (runs: RunsOfTeams) => ({ ...runs, rows: runs.teams.length > 0 ? runs.teams : [NO_TEAM] });

/** Figures are withheld over the whole org and only then cut to the caller's rows, so no two reports differ in that. */
@Injectable()
export class ReportService {
  /** A report reads every run of its period, so an org gets one connection for them. */
  private readonly turns = new KeyedSemaphore({
    permits: 1,
    maxTasks: MAX_WAITING_PER_ORG,
    refusal: () => new Refusal('queue_full', 'Too many reports of this org are being made. Retry shortly.'),
  });

  constructor(
    private readonly runs: PeriodRuns,
    private readonly loads: SkillLoads,
    private readonly gaps: UsageGaps,
    private readonly rights: ReadRights,
    private readonly teams: Teams,
    private readonly listings: ListingCosts,
    private readonly advisor: RetirementAdvisor,
    private readonly clock: Clock,
  ) {}

  async of(caller: Caller, query: UsageReportQuery): Promise<UsageReport> {
    const { orgId } = caller;
    const now = this.clock.now();
    const period = periodOf(query, now);
    const span = spanOf(period);
    return this.turns.take(orgId, async () => {
      const sums = await this.runs.sums(orgId, span, MIN_REPORT_GROUP);
      const completeFrom = await this.runs.completeFrom(orgId);
      const gaps = await this.gaps.since(orgId, new Date(span.from));
      return {
        period,
        ...coverageOf(span, { completeFrom, gaps }, now),
        minGroup: MIN_REPORT_GROUP,
        total: can(caller, 'history.read') ? totalOf(sums.teams.map(countedFor)) : null,
        teams: await this.teamRows(caller, sums.teams),
        skills: await this.skillRows(caller, span, sums),
      };
    });
  }

  private async teamRows(caller: Caller, runs: RunsOfTeams[]): Promise<TeamFigures[]> {
    const teams = await this.teams.at(caller.head);
    const table = new FigureTable(runs.map(countedFor));
    const ids = [...new Set([...teams.all().map(({ id }) => id), ...table.rows()])];
    if (ids.every((id) => id === NO_TEAM)) return [];

    const rows: TeamFigures[] = [];
    for (const id of ids.sort((left, right) => Number(!left) - Number(!right) || compareText(left, right))) {
      if (!can(caller, 'history.read') && !canIn(caller, id, 'history.read')) continue;
      const team = teams.find(id);
      const own = team ? [id] : [];
      const readable = isOrgOwner(caller) || roleIn(caller, id) ? own : [];
      const listing =
        team || id === NO_TEAM ? await this.listings.ofTeams(caller.head, own, readable) : undefined;
      rows.push({
        team: id || null,
        name: team?.name ?? (id || 'No team'),
        ...table.ofPeople(id),
        listedSkills: listing?.skills.length ?? null,
        listingTokens: listing?.tokens ?? null,
      });
    }
    return rows;
  }

  private async skillRows(caller: Caller, span: Span, sums: PeriodSums): Promise<SkillFigures[]> {
    const { head } = caller;
    const access = await this.rights.of(caller);
    const table = new FigureTable(sums.skills.map((runs) => ({ ...runs, rows: [idOf(runs)] })));
    const runsOf = new Map(sums.skills.map((runs) => [idOf(runs), runs]));
    const loaded = await this.loads.between(head.orgId, span);
    const loadsOf = new Map(loaded.map((skill) => [idOf(skill), skill.loads]));
    const served = access.snapshot
      .entriesIn(access.snapshot.scopes())
      .filter((entry) => stateOf(entry) === 'active');
    const versionOf = new Map(served.map((entry) => [idOf(entry), entry.current?.version]));
    const tokensOf = new Map(
      (await this.listings.ofLibrary(head)).map((skill) => [idOf(skill), skill.tokens]),
    );
    const listedInRuns = await this.listedInRuns(caller, sums.teams);

    const skills = new Map<string, SkillAddress>(
      [...sums.skills, ...loaded, ...served].map((skill) => [idOf(skill), skill]),
    );
    const rows: SkillFigures[] = [];
    const candidates: Candidate[] = [];
    for (const [id, { scope, key }] of skills) {
      if (isPluginKey(key) || !access.may('history.read', { scope, key })) continue;
      const [figures, runs, version] = [table.of(id), runsOf.get(id), versionOf.get(id)];
      const [loads, listingTokens] = [loadsOf.get(id) ?? 0, tokensOf.get(id) ?? 0];
      const owner = access.ownerOf({ scope, key })?.team ?? null;
      const users = runs?.users ?? 0;
      rows.push({
        key,
        scope,
        owner,
        served: !!version,
        ...figures,
        users,
        loads,
        listingTokens,
        ...NO_ADVICE,
      });
      if (!version) continue;
      const { rated, counts } = outcomesOf(runs?.sums ?? []);
      candidates.push({
        scope,
        key,
        version,
        listingTokens,
        uses: Math.max(figures.runs, loads),
        listedInRuns: listedInRuns.get(id) ?? 0,
        mayBeFailing: rated - counts.success >= MIN_REPORT_GROUP,
      });
    }
    const advice = await this.advisor.advise(head, span, candidates);
    return rows
      .map((row) => ({ ...row, ...advice.get(idOf(row)) }))
      .sort(
        (left, right) =>
          (right.runs ?? 0) - (left.runs ?? 0) ||
          right.loads - left.loads ||
          compareText(left.key, right.key) ||
          compareText(left.scope, right.scope),
      );
  }

  /** By skill, the runs of the teams whose listing has it today. Those of few people are left out. */
  private async listedInRuns({ head }: Caller, runs: RunsOfTeams[]): Promise<Map<string, number>> {
    const byListing = new Map<ListingCost, number>();
    for (const { teams, people, sums } of runs) {
      if (people.all.length < MIN_REPORT_GROUP) continue;
      const listing = await this.listings.ofTeams(head, teams);
      byListing.set(listing, (byListing.get(listing) ?? 0) + sumOf(sums, (sum) => sum.runs));
    }
    // Listings share their items, so an id is spelled once for a skill and not once for each team.
    const byItem = new Map<SkillAddress, number>();
    for (const [{ skills }, count] of byListing)
      for (const skill of skills) byItem.set(skill, (byItem.get(skill) ?? 0) + count);
    const bySkill = new Map<string, number>();
    for (const [skill, count] of byItem) bySkill.set(idOf(skill), (bySkill.get(idOf(skill)) ?? 0) + count);
    return bySkill;
  }
}
