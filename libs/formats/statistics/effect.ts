import { MIN_PEOPLE_IN_ARM } from '#libs/shared/contracts';
import type { Arm, Person, RunSums } from './samples.js';

/**
 * The variances that the weights assume, as shares of one run's: between people, and between one person's
 * periods. With them, any number of runs in a period weighs at most six times as much as one. If they are
 * wrong the interval is wider than it need be, and still right.
 */
const BETWEEN_PEOPLE = 0.15;
const BETWEEN_PERIODS = 0.05;

/** What is compared: a mean, and the number of runs behind it. */
export type Measure = (sums: RunSums) => { value: number; runs: number };

export interface Effect {
  /** The candidate's mean less the stable one's. */
  estimate: number;
  /** From how much people differ, so it assumes nothing about the runs of one person. */
  variance: number;
  /** What the variance would be if runs were independent, each with a variance of 1. */
  unitVariance: number;
  /** About the number of people who carry the estimate, less one. */
  degreesOfFreedom: number;
  people: Record<Arm, number>;
  /** The mean over both arms, in which a sample counts by its weight. */
  mean: number;
}

interface Cell {
  period: number;
  arm: Arm;
  value: number;
  runs: number;
  weight: number;
}

const sumOf = <Item>(items: readonly Item[], term: (item: Item) => number) =>
  items.reduce((sum, item) => sum + term(item), 0);

const at = (vector: number[], index: number) => vector[index] ?? 0;

/** Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting. */
function solve(matrix: number[][], vector: number[]): number[] {
  const rows = matrix.map((row, index) => [...row, at(vector, index)]);
  rows.forEach((pivot, column) => {
    for (const row of rows.filter((other) => other !== pivot)) {
      const factor = at(row, column) / at(pivot, column);
      pivot.forEach((value, index) => (row[index] = at(row, index) - factor * value));
    }
  });
  return rows.map((row, index) => at(row, rows.length) / at(row, index));
}

/** Multiplies one number for each of a person's cells by the inverse of the cells' assumed covariance. */
function weigh(cells: Cell[], of: (cell: Cell) => number): { cell: Cell; share: number }[] {
  const own =
    sumOf(cells, (cell) => cell.weight * of(cell)) /
    (1 / BETWEEN_PEOPLE + sumOf(cells, (cell) => cell.weight));
  return cells.map((cell) => ({ cell, share: cell.weight * (of(cell) - own) }));
}

/** The people of each arm who have someone to be compared with in the same period. */
function comparablePeople(people: Cell[][]): Record<Arm, number> {
  const count = (arm: Arm) => {
    const periods = new Set<number>();
    for (const cells of people) for (const cell of cells) if (cell.arm !== arm) periods.add(cell.period);
    return people.filter((cells) => cells.some((cell) => cell.arm === arm && periods.has(cell.period)))
      .length;
  };
  return { stable: count('stable'), candidate: count('candidate') };
}

function cellsOf(person: Person, measure: Measure): Cell[] {
  return person
    .map((sample) => {
      const { value, runs } = measure(sample);
      const weight = runs / (1 + BETWEEN_PERIODS * runs);
      return { period: sample.period, arm: sample.arm, value, runs, weight };
    })
    .filter(({ runs }) => runs > 0);
}

/**
 * Generalised least squares with a level for each period, a random level for each person, and a variance
 * clustered by person. The periods' levels absorb drift, and a person's other periods show their own level.
 */
export function estimateEffect(everyone: Person[], measure: Measure): Effect | undefined {
  const people = everyone.map((person) => cellsOf(person, measure)).filter((cells) => cells.length > 0);
  const counts = comparablePeople(people);
  if (Math.min(counts.stable, counts.candidate) < MIN_PEOPLE_IN_ARM) return undefined;

  // The first coefficient is the candidate's effect, and the others are the periods' levels.
  const all = people.flat();
  const periods = [...new Set(all.map(({ period }) => period))];
  const columns = [
    (cell: Cell) => Number(cell.arm === 'candidate'),
    ...periods.map((period) => (cell: Cell) => Number(cell.period === period)),
  ];
  const levelOf = (cell: Cell) => 1 + periods.indexOf(cell.period);
  const predict = (coefficients: number[], cell: Cell) =>
    at(coefficients, levelOf(cell)) + (cell.arm === 'candidate' ? at(coefficients, 0) : 0);
  const project = (of: (cell: Cell) => number) => {
    const sums = columns.map(() => 0);
    for (const cells of people) {
      for (const { cell, share } of weigh(cells, of)) {
        sums[levelOf(cell)] = at(sums, levelOf(cell)) + share;
        if (cell.arm === 'candidate') sums[0] = at(sums, 0) + share;
      }
    }
    return sums;
  };
  const information = columns.map(project);
  const fit = solve(
    information,
    project(({ value }) => value),
  );
  const contrast = solve(information, [1, ...periods.map(() => 0)]);

  const parts = people.map((cells) => {
    // The estimate is the sum of each cell's value times its share.
    const shares = weigh(cells, (cell) => predict(contrast, cell));
    return {
      error: sumOf(shares, ({ cell, share }) => share * (cell.value - predict(fit, cell))),
      assumed: sumOf(shares, ({ cell, share }) => share * predict(contrast, cell)),
      unit: sumOf(shares, ({ cell, share }) => share ** 2 / cell.runs),
    };
  });
  // Satterthwaite's approximation.
  const carriers = sumOf(parts, ({ assumed }) => assumed) ** 2 / sumOf(parts, ({ assumed }) => assumed ** 2);
  const degreesOfFreedom = Math.max(1, carriers - 1);
  return {
    estimate: at(fit, 0),
    variance: sumOf(parts, ({ error }) => error ** 2) * (1 + 1 / degreesOfFreedom),
    unitVariance: sumOf(parts, ({ unit }) => unit),
    degreesOfFreedom,
    people: counts,
    mean: sumOf(all, ({ value, weight }) => value * weight) / sumOf(all, ({ weight }) => weight),
  };
}
