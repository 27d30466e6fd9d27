import { resolve } from 'node:path';

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
export const p95 = (values) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * 0.95) - 1];

/** Operations a second, with each of the `writers` starting its next as soon as its last has ended. */
export async function rateOf(writers, ms) {
  let done = 0;
  const start = performance.now();
  await Promise.all(
    writers.map(async (write) => {
      while (performance.now() - start < ms) {
        await write();
        done++;
      }
    }),
  );
  return (done * 1000) / (performance.now() - start);
}

export function printTable(title, rows) {
  const columns = Object.keys(rows[0]);
  const lines = [columns, ...rows.map((row) => columns.map((column) => String(row[column])))];
  const widths = columns.map((_, index) => Math.max(...lines.map((cells) => cells[index].length)));
  console.log(`\n${title}`);
  for (const cells of lines) {
    console.log(
      cells.map((cell, index) => (index ? cell.padStart(widths[index]) : cell.padEnd(widths[0]))).join('  '),
    );
  }
}

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/**
 * Compares this checkout with another. `measure` is given the folder of each in turn, and the order alternates, so
 * that a busy machine slows both alike. The ratio is the median of the rounds' ratios.
 */
export async function againstBaseline(baseline, rounds, measure) {
  const sides = [resolve(import.meta.dirname, '../..'), resolve(baseline)].map((root) => ({
    root,
    values: [],
  }));
  for (let round = 0; round < rounds; round++) {
    for (const { root, values } of round % 2 ? sides.toReversed() : sides) values.push(await measure(root));
  }
  const [own, other] = sides.map(({ values }) => values);
  return {
    own: median(own),
    baseline: median(other),
    ratio: median(own.map((value, at) => value / other[at])),
  };
}

export function seededRandom(seed) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}
