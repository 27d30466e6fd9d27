import type { Basis, Outcome, ReportedOutcomes, ReportFigures } from '#libs/shared/contracts';
import { getOrInsert, noOutcomes, rateOf, tallyOf } from '#libs/shared/kernel';
import { isFew, rowsToWithhold, type Part } from './withholding.js';

export interface Sum {
  outcome: Outcome;
  basis: Basis | null;
  runs: number;
  /** The runs that reported tokens. */
  metered: number;
  tokens: number;
}

/** Runs that count for the same rows. */
export interface Counted {
  rows: readonly string[];
  sums: readonly Sum[];
  /** With any run, with a rated one, and with one that reported tokens. */
  people: Record<Measure, readonly string[]>;
}

const RUNS_OF = {
  all: ({ runs }: Sum) => runs,
  rated: ({ runs, outcome }: Sum) => (outcome === 'unknown' ? 0 : runs),
  metered: ({ metered }: Sum) => metered,
};
type Measure = keyof typeof RUNS_OF;

export const sumOf = <Item>(items: readonly Item[], amount: (item: Item) => number): number =>
  items.reduce((sum, item) => sum + amount(item), 0);

const partsOf = (counted: readonly Counted[], measure: Measure): Part[] =>
  counted.map(({ rows, sums, people }) => ({
    rows,
    runs: sumOf(sums, RUNS_OF[measure]),
    people: people[measure],
  }));

export function outcomesOf(sums: readonly Sum[]): ReportedOutcomes {
  const counts = noOutcomes();
  const byBasis: ReportedOutcomes['byBasis'] = {};
  for (const { outcome, basis, runs } of sums) {
    counts[outcome] += runs;
    if (basis && outcome !== 'unknown')
      (byBasis[basis] ??= { success: 0, partial: 0, failure: 0, aborted: 0 })[outcome] += runs;
  }
  const tally = tallyOf(counts);
  return { counts, rated: tally.rated, successRate: tally.rated > 0 ? rateOf(tally) : null, byBasis };
}

export type Figures = ReportFigures & { runs: number };

function figuresOf(counted: readonly Counted[], isWithheld: (measure: Measure) => boolean): Figures {
  const sums = counted.flatMap((each) => each.sums);
  const tokens = { total: sumOf(sums, ({ tokens }) => tokens), runs: sumOf(sums, RUNS_OF.metered) };
  return {
    users: new Set(counted.flatMap(({ people }) => people.all)).size,
    runs: sumOf(sums, RUNS_OF.all),
    outcomes: isWithheld('all') || isWithheld('rated') ? null : outcomesOf(sums),
    tokensInUse: isWithheld('all') || isWithheld('metered') ? null : tokens,
  };
}

/** For parts that share no run. */
export const totalOf = (counted: readonly Counted[]): Figures =>
  figuresOf(counted, (measure) => isFew(partsOf(counted, measure)));

/** The rows of one table. Each measure has its own people, as five users of whom one rates runs are one rater. */
export class FigureTable {
  private readonly byRow = new Map<string, Counted[]>();
  private readonly withheld: Record<Measure, Set<string>>;

  constructor(counted: readonly Counted[]) {
    for (const each of counted)
      for (const row of each.rows) getOrInsert(this.byRow, row, () => []).push(each);
    const all = rowsToWithhold(partsOf(counted, 'all'));
    this.withheld = {
      all,
      rated: rowsToWithhold(partsOf(counted, 'rated'), all),
      metered: rowsToWithhold(partsOf(counted, 'metered'), all),
    };
  }

  rows(): string[] {
    return [...this.byRow.keys()];
  }

  of(row: string): Figures {
    return figuresOf(this.byRow.get(row) ?? [], (measure) => this.withheld[measure].has(row));
  }

  /** For rows that are groups of known people, where even the number of runs tells of them. */
  ofPeople(row: string): ReportFigures {
    return { ...this.of(row), ...(this.withheld.all.has(row) && { runs: null }) };
  }
}
