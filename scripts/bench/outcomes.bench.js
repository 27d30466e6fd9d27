// How well `runs import` rates the model-labelled turns of test/fixtures/turns, in both clients' formats.
// --turns <folder> scores that folder alone, and --misses lists the turns that were missed or wrongly rated.
import { readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { printTable } from './measure.js';
import { CLIENTS, rate, scoreOf } from './turns/score.js';
import { sessionsIn } from './turns/sessions.js';

const FIXTURES = join(import.meta.dirname, '../../test/fixtures/turns');

const share = ({ length: part }, { length: all }) =>
  all === 0 ? 'none' : `${part} of ${all} (${((100 * part) / all).toFixed(1)}%)`;

function foundAmong(turns, field, value) {
  const { found, decided } = scoreOf(turns.filter((turn) => turn[field] === value));
  return share(found, decided);
}

function totals({ part, client, turns }) {
  const { found, decided, wrong, rated, unlisted } = scoreOf(turns);
  return {
    part,
    client,
    turns: turns.length,
    found: share(found, decided),
    successes: foundAmong(turns, 'outcome', 'success'),
    failures: foundAmong(turns, 'outcome', 'failure'),
    'wrong ratings': share(wrong, rated),
    'not listed': unlisted.length,
  };
}

function byEvidence({ part, client, turns }) {
  const shares = ['reply', 'check', 'agent'].map((kind) => [kind, foundAmong(turns, 'evidence', kind)]);
  return { part, client, ...Object.fromEntries(shares) };
}

function printMisses({ part, client, turns }) {
  const { wrong, missed } = scoreOf(turns);
  console.log(`\n${part}, ${client}: ${wrong.length} wrong, then ${missed.length} missed`);
  for (const { place, outcome, evidence, given, prompt, next } of [...wrong, ...missed]) {
    const rating = given ? `${given.outcome} (${given.basis ?? 'no basis'})` : 'not listed';
    console.log(`${place}: labelled ${outcome} (${evidence}), given ${rating}`);
    console.log(`  ${JSON.stringify(prompt)}${next ? ` then ${JSON.stringify(next)}` : ''}`);
  }
}

const partsIn = (folder) =>
  readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => join(folder, name));

export async function run({ turns: only, misses }) {
  const results = [];
  for (const folder of only ? [resolve(only)] : partsIn(FIXTURES)) {
    const sessions = sessionsIn(folder);
    for (const client of Object.keys(CLIENTS))
      results.push({ part: basename(folder), client, turns: await rate(sessions, client) });
  }
  printTable('Outcomes of model-labelled turns', results.map(totals));
  printTable('Found, by the evidence for the label', results.map(byEvidence));
  if (misses) results.forEach(printMisses);
}
