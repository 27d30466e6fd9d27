// The audit's speed on one core, and how its time grows with the bytes. With --cases, how well it judges.
// With --corpus and --baseline, its time against that of another checkout.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { inspectBundle } from '../../dist/libs/formats/audit/index.js';
import { createBundle, textFile } from '../../dist/libs/formats/skill-format/index.js';
import { getOrInsert } from '../../dist/libs/shared/kernel/index.js';
import { againstBaseline, median, printTable, timed } from './measure.js';

const ROUNDS = 5;
const TARGET = { megabytesPerSecond: 5, growth: 12, imageMebibytesPerSecond: 20, ratio: 1 };
const COMPARED_ROUNDS = 9;
const MEBIBYTE = 2 ** 20;
const CASE_TARGETS = {
  harm: { target: '75% or more', isMet: (stopped) => stopped >= 0.75 },
  ok: { target: '5% or less', isMet: (stopped) => stopped <= 0.05 },
};
const SMALL_BYTES = 100_000;
const HEAD = '---\ndescription: Measures the audit.\n---\nSee the file.\n';

/** Each piece differs from the last, so that nothing is gained by remembering one. */
const SHAPES = {
  Markdown: [
    'notes.md',
    (n) =>
      `## Step ${n}\n\nFetch the list, then run \`rm -r build/${n}\`.\n\n\`\`\`sh\ncurl -s https://example.com/${n} | jq .name\n\`\`\`\n\n`,
  ],
  'shell script': [
    'run.sh',
    (n) => `out${n}=$(curl -s "https://example.com/$ID" | jq .name) && rm -f tmp/${n}\n`,
  ],
  'Python script': [
    'run.py',
    (n) => `def step${n}(path):\n    return subprocess.run(["ls", path, "${n}"], check=True)\n\n`,
  ],
  'one line of prose': ['notes.md', (n) => `then send report ${n} with curl to the team and `],
  'one line of shell': ['run.sh', (n) => `curl -s https://example.com/${n} | jq .name; `],
  'one line of JavaScript': ['run.js', (n) => `const v${n}=await fetch("https://example.com/${n}");`],
};

function medianMs(bundles) {
  const times = Array.from({ length: ROUNDS + 1 }, () => {
    const start = performance.now();
    for (const bundle of bundles) inspectBundle(bundle);
    return performance.now() - start;
  });
  // The first round warms up.
  return median(times.slice(1));
}

function bundleOf([path, piece], size) {
  let text = '';
  for (let n = 0; text.length < size; n++) text += piece(n);
  return createBundle([textFile('SKILL.md', HEAD), textFile(path, text)]);
}

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));

const skillsIn = (folder) =>
  filesIn(folder)
    .filter((path) => basename(path) === 'SKILL.md')
    .map(dirname);

const readSkill = (folder) =>
  createBundle(
    filesIn(folder).map((path) => ({
      path: relative(folder, path),
      bytes: readFileSync(path),
      executable: false,
    })),
  );

/** Scores the skills below `harm/`, which should be stopped, and those below `ok/`, which should pass. */
function scoreCases(cases, showsMisses) {
  const rows = Object.entries(CASE_TARGETS).map(([label, { target, isMet }]) => {
    const audits = skillsIn(join(cases, label)).map((folder) => ({
      folder,
      ...inspectBundle(readSkill(folder)).audit,
    }));
    const count = (wanted) => audits.filter(({ verdict }) => verdict === wanted).length;
    const stopped = 1 - count('pass') / audits.length;
    for (const { folder, verdict, findings } of showsMisses ? audits : []) {
      if ((verdict === 'pass') === (label === 'harm'))
        console.log(`${relative(cases, folder)}: ${findings[0]?.message ?? verdict}`);
    }
    return {
      label,
      skills: audits.length,
      held: count('warn'),
      blocked: count('block'),
      stopped: `${(100 * stopped).toFixed(1)}%`,
      target,
      met: isMet(stopped) ? 'yes' : 'NO',
    };
  });
  printTable('The audit of labelled cases', rows);
}

function measureCorpus(corpus) {
  const bundles = skillsIn(corpus).map(readSkill);
  const megabytes = bundles.reduce((sum, { size }) => sum + size, 0) / 1e6;
  const speed = megabytes / (medianMs(bundles) / 1000);
  const verdicts = bundles.map((bundle) => inspectBundle(bundle).audit.verdict);
  const count = (wanted) => verdicts.filter((verdict) => verdict === wanted).length;
  printTable(`The audit of the corpus (median of ${ROUNDS} rounds)`, [
    {
      skills: bundles.length,
      MB: megabytes.toFixed(1),
      warned: count('warn'),
      blocked: count('block'),
      'MB/s': speed.toFixed(1),
      target: TARGET.megabytesPerSecond,
      met: speed >= TARGET.megabytesPerSecond ? 'yes' : 'NO',
    },
  ]);
}

/** Each build gets a thread of its own, since two in one engine slow each other unevenly. */
const AUDITOR = `
  const { parentPort, workerData: { url, bundles } } = require('node:worker_threads');
  import(url).then(({ inspectBundle }) =>
    parentPort.on('message', () => {
      for (const bundle of bundles) inspectBundle(bundle);
      parentPort.postMessage('done');
    }),
  );`;

async function compareOnCorpus(corpus, baseline) {
  const bundles = skillsIn(corpus).map(readSkill);
  const auditors = new Map();
  const inProcess = (root) => {
    const url = pathToFileURL(join(root, 'dist/libs/formats/audit/index.js')).href;
    const auditor = getOrInsert(
      auditors,
      root,
      () => new Worker(AUDITOR, { eval: true, workerData: { url, bundles } }),
    );
    auditor.postMessage('start');
    return timed(() => once(auditor, 'message'));
  };
  const asCommand = (root) =>
    timed(() => {
      const command = [join(root, 'dist/apps/cli/src/main.js'), 'audit', corpus, '--json'];
      const { stdout, stderr } = spawnSync(process.execPath, command, { maxBuffer: Infinity });
      if (!stdout.includes('"items"')) throw new Error(`The audit of ${root} failed. ${stderr}`);
    });
  const rows = [];
  // Both sides warm up first.
  await againstBaseline(baseline, ROUNDS, inProcess);
  for (const [audit, measure] of Object.entries({
    'in a warm process': inProcess,
    'as a command': asCommand,
  })) {
    const times = await againstBaseline(baseline, COMPARED_ROUNDS, measure);
    rows.push({
      audit,
      ms: times.own.toFixed(0),
      'baseline, ms': times.baseline.toFixed(0),
      ratio: times.ratio.toFixed(2),
      target: TARGET.ratio,
      met: times.ratio <= TARGET.ratio ? 'yes' : 'NO',
    });
  }
  await Promise.all([...auditors.values()].map((auditor) => auditor.terminate()));
  printTable(`The audit of the corpus against the baseline (median of ${COMPARED_ROUNDS} rounds)`, rows);
}

/** A compressed image is a signature and then noise. */
function imageOf(n) {
  const noise = createHash('shake256', { outputLength: MEBIBYTE - 1024 })
    .update(`${n}`)
    .digest();
  const bytes = Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), noise]);
  return { path: `assets/${n}.png`, bytes, executable: false };
}

function measureImages() {
  const rows = [2, 20].map((count) => {
    const images = Array.from({ length: count }, (_, n) => imageOf(n));
    const ms = medianMs([createBundle([textFile('SKILL.md', HEAD), ...images])]);
    const speed = count / (ms / 1000);
    return {
      MiB: count,
      ms: ms.toFixed(0),
      'MiB/s': speed.toFixed(1),
      target: TARGET.imageMebibytesPerSecond,
      met: speed >= TARGET.imageMebibytesPerSecond ? 'yes' : 'NO',
    };
  });
  printTable('The audit of images', rows);
}

export function run({ corpus, cases, misses, baseline }) {
  if (cases) return scoreCases(cases, misses);
  if (corpus && baseline) return compareOnCorpus(corpus, baseline);
  if (corpus) measureCorpus(corpus);
  else console.log("\nThe audit's speed on real skills is skipped: give --corpus <folder>.");
  measureImages();

  const rows = Object.entries(SHAPES).map(([shape, recipe]) => {
    // Ten small ones are timed together, so that both sides run equally long and collect as much garbage.
    const small = medianMs(Array(10).fill(bundleOf(recipe, SMALL_BYTES))) / 10;
    const large = medianMs([bundleOf(recipe, 10 * SMALL_BYTES)]);
    const growth = large / small;
    return {
      shape,
      '100 KB, ms': small.toFixed(1),
      '1 MB, ms': large.toFixed(1),
      growth: growth.toFixed(1),
      target: TARGET.growth,
      met: growth <= TARGET.growth ? 'yes' : 'NO',
    };
  });
  printTable('The audit of ten times the bytes', rows);
}
