import { MIN_REPORT_GROUP } from '#libs/shared/contracts';
import { getOrInsert } from '#libs/shared/kernel';

/** Runs that count for the same rows, such as those of everyone who is in exactly these two teams. */
export interface Part {
  rows: readonly string[];
  runs: number;
  /** Any `MIN_REPORT_GROUP` of them will do. The erased are not among them. */
  people: readonly string[];
}

/** Whether those of the parts that pass the test are, together, the runs of too few people. */
export function isFew(parts: Iterable<Part>, test: (part: Part) => boolean = () => true): boolean {
  const people = new Set<string>();
  let hasRuns = false;
  for (const part of parts) {
    if (part.runs === 0 || !test(part)) continue;
    hasRuns = true;
    for (const person of part.people) if (people.add(person).size >= MIN_REPORT_GROUP) return false;
  }
  return hasRuns;
}

/**
 * The rows whose figures may not be shown: those of few people, and enough others that no such group is what remains
 * of the total less one row, of the total less all rows, or of one row less another.
 */
export function rowsToWithhold(all: readonly Part[], already: Iterable<string> = []): Set<string> {
  const parts = all.filter(({ runs }) => runs > 0);
  const partsOf = new Map<string, Part[]>();
  for (const part of parts) for (const row of part.rows) getOrInsert(partsOf, row, () => []).push(part);
  const smallestFirst = [...partsOf]
    .map(([row, own]) => ({ row, own, runs: own.reduce((sum, { runs }) => sum + runs, 0) }))
    .sort((left, right) => left.runs - right.runs || (left.row < right.row ? -1 : 1));

  const withheld = new Set(already);
  for (const { row, own } of smallestFirst)
    if (isFew(own) || isFew(parts, ({ rows }) => !rows.includes(row))) withheld.add(row);

  for (const { row, own } of smallestFirst) {
    if (withheld.has(row)) continue;
    const differsLittle = (other: string) =>
      isFew(
        [...own, ...(partsOf.get(other) ?? [])],
        ({ rows }) => rows.includes(row) !== rows.includes(other),
      );
    const overlapping = [...new Set(own.flatMap(({ rows }) => rows))];
    if (overlapping.some((other) => other !== row && !withheld.has(other) && differsLittle(other)))
      withheld.add(row);
  }

  for (const { row } of smallestFirst) {
    if (withheld.has(row)) continue;
    if (!isFew(parts, ({ rows }) => rows.every((each) => withheld.has(each)))) break;
    withheld.add(row);
  }
  return withheld;
}
