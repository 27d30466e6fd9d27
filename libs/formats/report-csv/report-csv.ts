import {
  BASES,
  OUTCOMES,
  type ReportFigures,
  type SkillFigures,
  type TeamFigures,
  type UsageReport,
} from '#libs/shared/contracts';
import { toCsv, type CsvColumns } from '#libs/formats/csv';

type Row = ReportFigures &
  Partial<Omit<SkillFigures, 'listingTokens'> & TeamFigures> & { kind: 'total' | 'team' | 'skill' };

const RATED = OUTCOMES.filter((outcome) => outcome !== 'unknown');

const withheldOf = ({ runs, outcomes, tokensInUse }: Row) =>
  [runs === null && 'runs', !outcomes && 'outcomes', !tokensInUse && 'tokens'].filter(Boolean).join(' ');

const OUTCOME_COLUMNS: CsvColumns<Row> = Object.fromEntries<CsvColumns<Row>[string]>([
  ...OUTCOMES.map((outcome) => [outcome, ({ outcomes }: Row) => outcomes?.counts[outcome]] as const),
  ...BASES.flatMap((basis) =>
    RATED.map(
      (outcome) =>
        [
          `${basis}_${outcome}`,
          ({ outcomes }: Row) => outcomes && (outcomes.byBasis[basis]?.[outcome] ?? 0),
        ] as const,
    ),
  ),
]);

export const reportFileName = (org: string, { period }: UsageReport): string =>
  `${org}-report-${period.quarter ?? `${period.from}-to-${period.to}`}.csv`;

/** One table, whose numbers are all whole, as spreadsheets do not agree on the decimal mark. */
export function reportCsv({ period, completeFrom, total, teams, skills }: UsageReport): string {
  const rows: Row[] = [
    ...(total ? [{ kind: 'total', ...total } as const] : []),
    ...teams.map((team) => ({ kind: 'team', ...team }) as const),
    ...skills.map((skill) => ({ kind: 'skill', ...skill }) as const),
  ];
  return toCsv(rows, {
    kind: ({ kind }) => kind,
    name: ({ key, name }) => key ?? name,
    scope: ({ scope }) => scope,
    team: ({ team, owner }) => team ?? owner,
    served: ({ served }) => served?.toString(),
    users: ({ users }) => users,
    runs: ({ runs }) => runs,
    loads: ({ loads }) => loads,
    listed_skills: ({ listedSkills }) => listedSkills,
    listing_tokens: ({ listingTokens }) => listingTokens,
    tokens_in_use: ({ tokensInUse }) => tokensInUse?.total,
    runs_with_tokens: ({ tokensInUse }) => tokensInUse?.runs,
    retire: ({ retire }) => retire?.reason,
    kept: ({ kept }) => kept?.reason,
    reason: ({ retire, kept }) => (retire ?? kept)?.detail,
    withheld: withheldOf,
    rated: ({ outcomes }) => outcomes?.rated,
    ...OUTCOME_COLUMNS,
    from: () => period.from,
    to: () => period.to,
    complete_from: () => completeFrom,
  }).join('');
}
