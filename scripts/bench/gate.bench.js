// Replays repositories' histories through the gate, each as an org of its own, and counts the updates that it holds.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { inspectBundle, widening } from '../../dist/libs/formats/audit/index.js';
import { createBundle } from '../../dist/libs/formats/skill-format/index.js';
import { gateReasonsOf } from '../../dist/libs/library/skills/domain/gate.js';
import { KnownDomains } from '../../dist/libs/library/skills/domain/known-domains.js';
import { sha256 } from '../../dist/libs/shared/kernel/index.js';
import { printTable } from './measure.js';

const TARGET_PERCENT = 6;
const REASONS = ['new_domain', 'new_hook', 'wider_tools'];
const SCOPE = 'global';

function gitIn(folder) {
  const directory = [join(folder, 'repo'), join(folder, '.git'), folder].find((each) =>
    existsSync(join(each, 'HEAD')),
  );
  const options = { maxBuffer: 2 ** 30, env: { ...process.env, GIT_NO_LAZY_FETCH: '1' } };
  return (
    directory &&
    ((args, input) => execFileSync('git', ['--git-dir', directory, ...args], { ...options, input }))
  );
}

/** The main line, oldest first, with the files that each commit changes. */
function* commitsOf(git) {
  const log = git(
    'log --first-parent -m --reverse --root --raw --no-renames --no-abbrev -z --format=%x01%H'.split(' '),
  );
  for (const text of log.toString().split('\x01').slice(1)) {
    const changes = [...text.matchAll(/:\d+ (\d+) \w+ (\w+) \w\0([^\0]+)/g)];
    yield { commit: text.slice(0, 40), changes: changes.map(([, mode, id, path]) => ({ mode, id, path })) };
  }
}

/** Undefined if the files are no skill that could be installed, or the clone lacks one of them. */
function bundleOf(git, entries) {
  const output = git(['cat-file', '--batch'], entries.map(({ id }) => `${id}\n`).join(''));
  const files = [];
  let at = 0;
  for (const { path, mode } of entries) {
    const start = output.indexOf('\n', at) + 1;
    const size = Number(output.toString('latin1', at, start).split(' ')[2]);
    if (Number.isNaN(size)) return undefined;
    files.push({ path, bytes: output.subarray(start, start + size), executable: mode === '100755' });
    at = start + size + 1;
  }
  try {
    return createBundle(files);
  } catch {
    return undefined;
  }
}

/** For each commit, the skills that it adds or changes. A file belongs to the nearest SKILL.md above it. */
function* versionsOf(git) {
  const tree = new Map();
  const folderOf = (path) => {
    for (let folder = posix.dirname(path); ; folder = posix.dirname(folder)) {
      if (tree.has(posix.join(folder, 'SKILL.md'))) return folder;
      if (folder === '.') return undefined;
    }
  };
  for (const { commit, changes } of commitsOf(git)) {
    for (const change of changes) {
      if (change.mode.startsWith('100')) tree.set(change.path, change);
      else tree.delete(change.path);
    }
    for (const folder of new Set(changes.flatMap(({ path }) => folderOf(path) ?? []))) {
      const prefix = folder === '.' ? '' : `${folder}/`;
      const own = [...tree.values()].filter(
        ({ path }) => path.startsWith(prefix) && folderOf(path) === folder,
      );
      yield {
        commit,
        folder,
        entries: own.map((entry) => ({ ...entry, path: entry.path.slice(prefix.length) })),
      };
    }
  }
}

/** Every held update is taken as approved before the next one comes. */
function replay(git, onHeld) {
  const known = new KnownDomains({ global: SCOPE, isProfile: () => false });
  const skills = new Map();
  const counts = { updates: 0, held: 0, ...Object.fromEntries(REASONS.map((reason) => [reason, 0])) };
  for (const { commit, folder, entries } of versionsOf(git)) {
    const bundle = bundleOf(git, entries);
    const before = skills.get(folder);
    if (!bundle || bundle.digest === before?.digests.at(-1)) continue;
    const { audit, reach } = inspectBundle(bundle);
    if (audit.verdict === 'block') continue;

    const address = { scope: SCOPE, key: sha256(folder).slice(0, 32) };
    let reasons = [];
    if (before) counts.updates++;
    if (before && !before.digests.includes(bundle.digest)) {
      const wider = widening(reach, before.reach);
      wider.domains = wider.domains.filter(({ domain }) => !known.has(domain, { ...address, commit }));
      reasons = gateReasonsOf(wider);
      for (const reason of reasons) counts[reason]++;
      if (reasons.length > 0) counts.held++;
      if (reasons.length > 0) onHeld(`${commit.slice(0, 8)} ${folder}`, wider);
    }
    const digests = [...(before?.digests ?? []), bundle.digest];
    skills.set(folder, { digests, reach });
    const revision = { version: digests.length, digest: bundle.digest, fetched: { commit } };
    known.apply({
      type: 'SkillInstalled',
      ...address,
      ...revision,
      ...(reasons.length > 0 && { hold: { reasons } }),
    });
    for (const files of known.unread)
      known.learn(
        files,
        reach.domains.map(({ domain }) => domain),
      );
  }
  return counts;
}

export function run({ repos, misses }) {
  if (!repos)
    return console.log('\nThe replay of the gate is skipped: give --repos <folder of git directories>.');
  const rows = readdirSync(repos).flatMap((name) => {
    const git = gitIn(join(repos, name));
    const show = (update, { domains, hooks, allowedTools }) => {
      const found = [...domains, ...hooks, ...allowedTools].map(({ domain, text }) => domain ?? text);
      if (misses) console.log(`${name} ${update}: ${found.join(', ')}`);
    };
    return git ? [{ repository: name, ...replay(git, show) }] : [];
  });
  const total = (column) => [column, rows.reduce((sum, row) => sum + row[column], 0)];
  const all = { repository: 'all', ...Object.fromEntries(['updates', 'held', ...REASONS].map(total)) };
  const percentOf = ({ held, updates }) => (100 * held) / Math.max(1, updates);
  printTable(
    'Updates that the gate holds',
    [...rows, all].map((row) => ({ ...row, '%': percentOf(row).toFixed(1) })),
  );
  console.log(`Target: at most ${TARGET_PERCENT}%. Met: ${percentOf(all) <= TARGET_PERCENT ? 'yes' : 'NO'}`);
}
