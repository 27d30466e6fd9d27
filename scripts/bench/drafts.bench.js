// The drafts that `runs import --shared` and `skill draft generate` make of test/fixtures/transcripts, and how the
// cost of grouping grows. --transcripts <folder> takes other sessions (.yaml) or transcripts (.jsonl), and
// --output <folder> writes the drafts there.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { groupsOf } from '../../dist/libs/learning/drafts/domain/procedure/grouping.js';
import { signatureOf } from '../../dist/libs/learning/drafts/domain/procedure/likeness.js';
import { RunLog } from '../../dist/libs/learning/runs/index.js';
import { groupBy } from '../../dist/libs/shared/kernel/index.js';
import { MODEL_FOLDER } from '../../test/support/model-folder.js';
import { printTable, timed } from './measure.js';
import { withServer, withServices } from './server.js';
import { writeTranscripts } from './turns/transcripts.js';
import { HAS_MODEL } from './vectors.js';

const FIXTURES = join(import.meta.dirname, '../../test/fixtures/transcripts');
const MAIN = join(import.meta.dirname, '../../dist/apps/cli/src/main.js');

async function draftsOf(server, { transcripts = FIXTURES, output }, scratch) {
  const org = await server.createOrg('drafts');
  const env = {
    SKILLHIVE_URL: server.url,
    SKILLHIVE_TOKEN: org.apiKey,
    SKILLHIVE_ORG: 'drafts',
    SKILLHIVE_DATA_DIR: scratch,
    SKILLHIVE_EMBEDDING_MODEL: 'off',
  };
  const cli = async (...args) =>
    JSON.parse(
      (await promisify(execFile)(process.execPath, [MAIN, ...args, '--json'], { env, maxBuffer: 1 << 28 }))
        .stdout,
    );

  const isSource = readdirSync(transcripts).some((file) => file.endsWith('.yaml'));
  const folder = isSource ? join(scratch, 'transcripts') : resolve(transcripts);
  const labels = isSource ? writeTranscripts(transcripts, folder) : {};
  const tasks = new Map();
  for (const [task, files] of groupBy(Object.keys(labels), (file) => labels[file])) {
    const { turns } = await cli('runs', 'import', ...files.map((file) => join(folder, file)), '--dry-run');
    for (const { prompt } of turns) tasks.set(prompt, task);
  }
  await cli('runs', 'import', folder, '--shared');
  const { skipped, reinforced } = await cli('skill', 'draft', 'generate');
  const runs = await server.app.get(RunLog).newest(await org.caller(), '*', 1000);
  const taskOf = new Map(runs.map(({ runId, prompt }) => [runId, tasks.get(prompt)]));

  const { items } = JSON.parse(await org.call('/drafts?limit=200'));
  for (const { key } of output ? items : [])
    for (const { path } of JSON.parse(await org.call(`/drafts/${key}`)).files) {
      mkdirSync(dirname(join(output, key, path)), { recursive: true });
      writeFileSync(join(output, key, path), await org.call(`/drafts/${key}/files/${path}`));
    }
  printTable(
    `${items.length} drafts`,
    items.map(({ key, evidence }) => ({
      key,
      runs: evidence.length,
      tasks: [...new Set(evidence.map(({ runId }) => taskOf.get(runId) ?? 'unlabelled'))].join(', '),
    })),
  );
  const left = skipped.filter(({ runId }) => !reinforced.some((run) => run.runId === runId));
  const reasons = [...groupBy(left, ({ reason }) => reason)].map(
    ([reason, { length }]) => `${reason} ${length}`,
  );
  console.log(`Runs in no draft: ${reasons.join(', ') || 'none'}`);
}

/** Ten runs to a task, and every run has the same routine steps. */
async function groupingOf(runs) {
  const members = Array.from({ length: runs }, (_, at) => {
    const task = at % (runs / 10);
    const commands = [`tool${task} prepare item${at}`, `tool${task} apply`, 'kubectl get pods', 'npm test'];
    const steps = commands.map((command) => ({ kind: 'command', command }));
    return { isNew: true, signatures: [signatureOf({ prompt: `Update thing${task}`, answer: '', steps })] };
  });
  let groups;
  const ms = await timed(() => (groups = groupsOf(members)));
  return { runs, groups: groups.length, ms: Math.round(ms) };
}

export async function run(options) {
  const scratch = mkdtempSync(join(tmpdir(), 'skillhive-drafts-'));
  try {
    await withServices(
      (services) =>
        withServer(
          services,
          { env: { SKILLHIVE_EMBEDDING_MODEL: HAS_MODEL ? MODEL_FOLDER : 'off' } },
          (server) => draftsOf(server, options, scratch),
        ),
      { orEmbedded: true },
    );
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  if (!options.small) printTable('Grouping', [await groupingOf(1000), await groupingOf(10_000)]);
}
