// Has the built CLI rate labelled sessions, and compares its ratings with the labels.
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { diffArrays } from 'diff';
import { claudeCodeLines } from './claude-code.js';
import { codexLines } from './codex.js';

const CLI = fileURLToPath(new URL('../../../dist/apps/cli/src/main.js', import.meta.url));
const DAY_MS = 86_400_000;
const MS_PER_LINE = 4000;

export const CLIENTS = { 'Claude Code': claudeCodeLines, Codex: codexLines };

/** The sessions took place yesterday, so that no turn is still running or too old to import. */
export function writeTranscripts(sessions, client, folder) {
  for (const [index, session] of sessions.entries()) {
    let at = Date.now() - DAY_MS;
    const lines = CLIENTS[client](session, () => new Date((at += MS_PER_LINE)).toISOString());
    const file = join(folder, `${String(index).padStart(5, '0')}-${session.name}.jsonl`);
    writeFileSync(file, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  }
}

async function importOf(sessions, client) {
  const folder = mkdtempSync(join(tmpdir(), 'skillhive-turns-'));
  try {
    writeTranscripts(sessions, client, folder);
    const args = [CLI, 'runs', 'import', folder, '--dry-run', '--json'];
    const { stdout } = await promisify(execFile)(process.execPath, args, {
      env: { HOME: folder },
      maxBuffer: 64 << 20,
    });
    return JSON.parse(stdout);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Prompts such as "yes" recur, and a turn may be left out, so the two lists are aligned in order. */
function paired(labelled, listed) {
  const prompts = (turns) => turns.map(({ prompt }) => prompt);
  const [labels, ratings] = [[...labelled], [...listed]];
  return diffArrays(prompts(labelled), prompts(listed)).flatMap(({ added, removed, value }) => {
    if (added) throw new Error(`The import lists a prompt that no session has there: ${value[0]}`);
    return value.map(() => ({ ...labels.shift(), given: removed ? undefined : ratings.shift() }));
  });
}

/** Each turn with `given`, its entry in the import's list, if it has one. */
export async function rate(sessions, client) {
  const { turns: listed = [], problems } = await importOf(sessions, client);
  if (problems.length > 0) throw new Error(`${problems[0].path}: ${problems[0].reason}`);
  const labelled = sessions.flatMap(({ name, turns }) =>
    turns.map((turn, index) => ({
      ...turn,
      place: `${name}, turn ${index + 1}`,
      next: turns[index + 1]?.prompt,
    })),
  );
  return paired(labelled, listed);
}

const isRating = (outcome) => outcome === 'success' || outcome === 'failure';
const agrees = ({ outcome, given }) => given?.outcome === outcome;

/** Lists of turns. `partial` and `aborted` are no ratings, and any rating of a turn labelled unknown is wrong. */
export function scoreOf(turns) {
  const decided = turns.filter(({ outcome }) => isRating(outcome));
  const rated = turns.filter(({ given }) => isRating(given?.outcome));
  return {
    decided,
    found: decided.filter(agrees),
    missed: decided.filter(({ given }) => !isRating(given?.outcome)),
    rated,
    wrong: rated.filter((turn) => !agrees(turn)),
    unlisted: turns.filter(({ given }) => !given),
  };
}
