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

export function seededRandom(seed) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}
