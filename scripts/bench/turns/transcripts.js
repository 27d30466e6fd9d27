// Writes sessions as transcripts. test/fixtures/transcripts/README.md describes their source.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { claudeCodeLines } from './claude-code.js';
import { codexLines } from './codex.js';
import { sessionsIn } from './sessions.js';

const DAY_MS = 86_400_000;
const PLACE = /^# person: (\S+), folder: (\S+)$/gm;

/** Gives each transcript's task, by its name in `target`. A third are in Codex's format. */
export function writeTranscripts(source, target, now = Date.now()) {
  mkdirSync(target, { recursive: true });
  const labelled = sessionsIn(source).map(({ name, turns }, at) => {
    const [, task, number] = name.match(/^(.*)-(\d+)$/);
    const places = [...readFileSync(join(source, `${task}.yaml`), 'utf8').matchAll(PLACE)];
    const [, person = 'dev', folder = name] = places[number - 1] ?? [];
    // Names and times come from a hash, so that the tasks arrive mixed.
    const hash = createHash('sha256').update(name).digest();
    let time = now - DAY_MS - hash.readUInt16BE(8) * 5000;
    const linesOf = at % 3 === 0 ? codexLines : claudeCodeLines;
    const lines = linesOf({ cwd: `/home/${person}/${folder}`, turns }, () =>
      new Date((time += 2000)).toISOString(),
    );
    const file = `${hash.toString('hex', 0, 6)}.jsonl`;
    writeFileSync(join(target, file), lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
    return [file, task];
  });
  return Object.fromEntries(labelled);
}
