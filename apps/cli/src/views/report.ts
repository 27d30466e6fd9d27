import {
  BASES,
  describePeriod,
  describeWithholding,
  percentOf,
  ratedOn,
  type ReportFigures,
  type SkillFigures,
  type TeamFigures,
  type UsageReport,
} from '#libs/shared/contracts';
import type { Style } from '../terminal/style.js';
import type { Column } from '../terminal/table.js';
import { inScope } from './words.js';

const ROWS_SHOWN = 25;
const WITHHELD = 'withheld';

const number = (value: number | null | undefined) => value?.toLocaleString('en') ?? WITHHELD;
const nameOf = ({ key, scope }: SkillFigures) => `${key}${inScope(scope)}`;
const figure = <Row>(title: string, cell: Column<Row>['cell']): Column<Row> => ({
  title,
  cell,
  align: 'right',
});

function successOf({ outcomes }: ReportFigures): string {
  if (!outcomes) return WITHHELD;
  return outcomes.successRate === null
    ? ''
    : `${percentOf(outcomes.successRate)} of ${number(outcomes.rated)}`;
}

const tokensOf = ({ tokensInUse }: ReportFigures) =>
  tokensInUse?.runs === 0 ? '' : number(tokensInUse?.total);

const basesOf = ({ outcomes }: ReportFigures) =>
  BASES.flatMap((basis) =>
    outcomes?.byBasis[basis] ? `${basis} ${number(ratedOn(outcomes, basis))}` : [],
  ).join(', ');

const figures = <Row extends ReportFigures & { listingTokens: number | null }>(): Column<Row>[] => [
  figure('users', ({ users }) => number(users)),
  figure('runs', ({ runs }) => number(runs)),
  figure('success', successOf),
  figure('listing', ({ listingTokens }) => (listingTokens === null ? '' : number(listingTokens))),
  figure('in use', tokensOf),
  { title: 'rated by', cell: basesOf },
];

export function reportView(report: UsageReport, style: Style, showsAll = false): string[] {
  const { period, notes, total, teams, skills } = report;
  function section<Row>(title: string, rows: Row[], linesOf: (rows: Row[]) => string[]): string[] {
    if (rows.length === 0) return [];
    const shown = showsAll ? rows : rows.slice(0, ROWS_SHOWN);
    const more = rows.length - shown.length;
    const rest = more > 0 ? [style.dim(`And ${number(more)} more, which --all shows.`)] : [];
    return ['', style.bold(title), ...linesOf(shown), ...rest];
  }
  const advice = (title: string, kind: 'retire' | 'kept') =>
    section(
      title,
      skills.filter((skill) => skill[kind]),
      (rows) => style.reasons(rows.map((skill) => [nameOf(skill), skill[kind]?.detail ?? ''])),
    );
  const toRetire = advice('To retire', 'retire');
  const totals =
    total &&
    style.fields([
      ['Users', number(total.users)],
      ['Runs', number(total.runs)],
      ['Success', successOf(total)],
      ['Rated by', basesOf(total)],
      ['Tokens in use', tokensOf(total)],
    ]);
  const legend = `"Listing" is the tokens that each session pays, and "in use" those of the runs that used a skill. ${describeWithholding(report)}`;
  return [
    style.bold(`Report for ${describePeriod(period)}`),
    ...notes.flatMap((note) => style.prose(note)).map((line) => style.yellow(line)),
    ...(totals ? ['', ...totals] : []),
    ...(toRetire.length > 0 ? toRetire : ['', 'Nothing to retire.']),
    ...advice('Kept, despite their figures', 'kept'),
    ...section('Teams', teams, (rows) =>
      style.table<TeamFigures>(rows, [
        { title: 'team', cell: ({ team, name }) => team ?? name },
        ...figures<TeamFigures>(),
      ]),
    ),
    ...section('Skills', skills, (rows) =>
      style.table<SkillFigures>(rows, [
        { title: 'skill', cell: nameOf },
        figure('loads', ({ loads }) => number(loads)),
        ...figures<SkillFigures>(),
      ]),
    ),
    '',
    ...style.prose(legend).map((line) => style.dim(line)),
  ];
}
