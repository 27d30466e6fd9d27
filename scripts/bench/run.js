// npm run bench [-- <name>… [--corpus <folder>] [--requests <name>] [--cases <folder>] [--repos <folder>] [--small] [--turns <folder>] [--misses] [--transcripts <folder>] [--output <folder>] [--baseline <folder>]]
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';

const SUFFIX = '.bench.js';
const known = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  // --small is for working on a benchmark: it shrinks the long ones, whose figures then mean little.
  options: {
    corpus: { type: 'string' },
    requests: { type: 'string' },
    cases: { type: 'string' },
    repos: { type: 'string' },
    small: { type: 'boolean' },
    turns: { type: 'string' },
    misses: { type: 'boolean' },
    transcripts: { type: 'string' },
    output: { type: 'string' },
    // Another checkout, built, to compare this one with.
    baseline: { type: 'string' },
  },
});

const unknown = positionals.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${known.join(', ')}.`);
  process.exit(2);
}

console.log(`Node ${process.versions.node}, ${cpus().length} cores of ${cpus()[0].model}`);
for (const name of positionals.length > 0 ? positionals : known) {
  const { run } = await import(`./${name}${SUFFIX}`);
  await run(options);
}
