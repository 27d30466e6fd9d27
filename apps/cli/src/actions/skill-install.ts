import { basename } from 'node:path';
import type { SkillsClient } from '#libs/shared/client';
import {
  isReportedRefusal,
  type Audit,
  type ImportedPlugin,
  type ImportReport,
  type InstallReceipt,
} from '#libs/shared/contracts';
import { leftOutField } from '#libs/formats/files';
import { byText, quote, Refusal, truncate } from '#libs/shared/kernel';
import {
  isSkillKey,
  pluginFolderOf,
  storedSkillsOf,
  toSkillKey,
  withSkillKey,
  type FoundSkill,
} from '#libs/formats/skill-format';
import type { Action, InputOf } from '../commands/action.js';
import { concernsOneRequest, messageOf, UsageError } from '../failure.js';
import type { Session } from '../session.js';
import { nameOfArchive, openLocalSource, READ_LIMITS, type LocalSource } from '../sources/local-source.js';
import { isRemote } from '../sources/remote-source.js';
import { uploadAll, type Uploaded } from '../sources/upload.js';
import { accountView } from '../views/account.js';
import { installView, type InstalledSkill } from '../views/install.js';
import { rolloutWishOf } from './rollout-wish.js';

type InstallInput = InputOf<'skill install'>;
type Outcome = InstalledSkill | ImportReport['skipped'][number];
type Report = ImportReport & { copies: string[] };

const MAX_REASON_LENGTH = 1000;

function itemOf(
  path: string,
  { key, state, audit, version, digest, change, heldFor, domains, gate, rollout }: InstallReceipt,
): InstalledSkill {
  return { path, key, state, audit, version, digest, change, heldFor, domains, gate, rollout };
}

/** The server records the refusals that it makes. These it learns of only by being told. */
async function reportRefusal(skills: SkillsClient, key: string, code: string, reason: string): Promise<void> {
  if (!isReportedRefusal(code)) return;
  await skills
    .reportRefusal(key, { code, reason: truncate(reason, MAX_REASON_LENGTH) })
    .catch((error: unknown) => {
      if (!concernsOneRequest(error)) throw error;
    });
}

async function outcomeOf(
  skills: SkillsClient,
  { path, key, note }: FoundSkill,
  result: Uploaded,
): Promise<Outcome> {
  if (!(result instanceof Error)) return { ...itemOf(path, result), note };
  // A refusal that was recorded has a position in the log.
  if (result instanceof Refusal || result.problem.position === undefined)
    await reportRefusal(skills, key, result.code, result.message);
  if (result instanceof Refusal || result.code !== 'audit_blocked') return { path, reason: result.message };
  return { path, key, state: 'blocked', audit: result.problem.audit as Audit, note };
}

function withChosenKey(source: LocalSource, key: string | undefined): LocalSource {
  const { skills, skipped, plugins } = source;
  if (key === undefined) return source;
  if (!isSkillKey(key))
    throw new UsageError(`${quote(key)} is not a valid key. Try --key ${toSkillKey(key)}.`);
  const distinct = skills.filter(({ copyOf }) => !copyOf).length;
  if (distinct > 1 || (distinct === 0 && plugins.length > 0))
    throw new UsageError(`--key names one skill, but the source holds ${distinct}.`);
  return { ...withSkillKey(source, key), skipped };
}

/** What was refused before any upload, under keys that no skill of the source has. */
function faultsOf(
  { skills, skipped, unread }: LocalSource,
  chosenKey: string | undefined,
): LocalSource['skipped'] {
  if (chosenKey && skills.length === 0 && skipped.length === 1)
    return skipped.map((fault) => ({ ...fault, key: chosenKey }));
  const taken = new Set([...skills, ...skipped].map(({ key }) => key));
  const places = unread.map((place) => ({ ...place, key: toSkillKey(basename(place.path)) }));
  return [...skipped, ...places.filter(({ key }) => !taken.has(key))];
}

/** An archive that is refused whole is recorded under its name. Its fault matters more than one of the server. */
async function reportArchive(session: Session, { source, key }: InstallInput, { code, message }: Refusal) {
  try {
    await reportRefusal(await session.skills(), key ?? toSkillKey(nameOfArchive(source)), code, message);
  } catch (error) {
    session.terminal.note(`The refusal is not in the library's history: ${messageOf(error)}`);
  }
}

/** After their skills, whose keys they record. `stored` has those by the keys that the source gave. */
async function installPlugins(
  session: Session,
  source: LocalSource,
  stored: ReadonlyMap<string, string>,
  { force, replaceLatest }: InstallInput,
) {
  const [plugins, refused] = [[] as ImportedPlugin[], [] as ImportReport['skipped']];
  if (source.plugins.length === 0) return { plugins, refused };
  const skills = await session.skills();
  await session.terminal.progress('Installing plugins', source.plugins.length, (advance) =>
    uploadAll(
      skills,
      source.plugins,
      (plugin) => ({
        source: source.sourceOf(plugin),
        force,
        replaceLatest,
        skills: storedSkillsOf(plugin, stored),
      }),
      async (plugin, result) => {
        const { name, path } = plugin;
        const outcome = await outcomeOf(skills, plugin, result);
        if ('reason' in outcome) refused.push(outcome);
        else plugins.push({ ...outcome, name, path: pluginFolderOf(path) ?? path });
        advance();
      },
    ),
  );
  return { plugins: plugins.sort(byText(({ path, key }) => `${path}/ ${key}`)), refused };
}

async function installLocal(session: Session, input: InstallInput): Promise<Report> {
  const { terminal } = session;
  const rollout = rolloutWishOf(input);
  const source = await terminal
    .progress('Looking for skills', null, () => openLocalSource(input.source, READ_LIMITS))
    .catch(async (error: unknown) => {
      if (error instanceof Refusal) await reportArchive(session, input, error);
      throw error;
    });
  const { skills: found, plugins: foundPlugins } = withChosenKey(source, input.key);
  const originals = found.filter(({ copyOf }) => !copyOf);
  const copies = found.filter(({ copyOf }) => copyOf);

  if (rollout && foundPlugins.length > 0)
    throw new UsageError(
      'This source holds a plugin, which clients install whole, so it cannot be rolled out in steps. Leave out --rollout, or name a skill that is no part of it.',
    );

  const outcomes = new Map<string | undefined, Outcome>();
  if (originals.length > 0) {
    const skills = await session.skills();
    await terminal.progress('Installing', originals.length, (advance) =>
      uploadAll(
        skills,
        originals,
        (skill) => ({
          source: source.sourceOf(skill),
          force: input.force,
          replaceLatest: input.replaceLatest,
          plugins: skill.plugins,
          rollout,
        }),
        async (skill, result) => {
          outcomes.set(skill.path, await outcomeOf(skills, skill, result));
          advance();
        },
      ),
    );
  }
  const stored = new Map<string, string>();
  for (const { path, key } of originals) {
    const outcome = outcomes.get(path);
    if (outcome && 'key' in outcome) stored.set(key, outcome.key);
  }
  const { plugins, refused } = await installPlugins(
    session,
    { ...source, plugins: foundPlugins },
    stored,
    input,
  );
  for (const { key, code, reason } of [...faultsOf(source, input.key), ...source.skippedPlugins])
    await reportRefusal(await session.skills(), key, code, reason);
  for (const { path, copyOf, note } of copies) {
    const original = outcomes.get(copyOf);
    if (original)
      outcomes.set(path, 'reason' in original ? { ...original, path } : { ...original, path, note });
  }

  const unread = [...source.skipped, ...source.skippedPlugins, ...source.unread].map(({ path, reason }) => ({
    path,
    reason,
  }));
  const all = [...outcomes.values(), ...unread, ...refused].sort(byText(({ path }) => path));
  const items = all.filter((outcome) => 'key' in outcome);
  const copyPaths = new Set(copies.map(({ path }) => path));
  return {
    items,
    plugins,
    skipped: all.filter((outcome) => 'reason' in outcome),
    leftOut: source.leftOut,
    account: source.account,
    copies: items.map(({ path }) => path).filter((path) => copyPaths.has(path)),
  };
}

async function installRemote(session: Session, input: InstallInput): Promise<Report> {
  const { source, force, key } = input;
  if (rolloutWishOf(input) !== undefined)
    throw new UsageError(
      'What the server fetches is rolled out as the policy says. To choose yourself, install it from a folder or an archive.',
    );
  const { installs } = await session.org();
  const receipt = await session.terminal.progress('Fetching', null, async (_advance, show) =>
    installs.wait(await installs.start({ source, force, key }), {
      onProgress({ state, done, total }) {
        const label = total !== null ? 'Installing' : state === 'queued' ? 'Waiting' : 'Fetching';
        show({ label, done, total });
      },
    }),
  );
  if (!('items' in receipt))
    return {
      items: [itemOf('.', receipt)],
      skipped: [],
      leftOut: receipt.leftOut,
      account: receipt.account,
      copies: [],
    };
  const { items, plugins, skipped, leftOut, account } = receipt;
  const copies = items.filter(({ note }) => note?.startsWith('An exact copy')).map(({ path }) => path);
  return { items, plugins, skipped, leftOut, account, copies };
}

export const skillInstall: Action<'skill install'> = async (session, input) => {
  const { terminal, scope } = session;
  const report = await (isRemote(input.source) ? installRemote : installLocal)(session, input);
  const { items, plugins = [], skipped } = report;
  const all = [...items, ...plugins];
  if (all.length === 0 || skipped.length > 0 || all.some(({ state }) => state === 'blocked')) {
    session.exitCode = 1;
  }
  terminal.json({ items, plugins, skipped, ...leftOutField(report.leftOut), account: report.account });
  terminal.show(report.account, accountView);
  if (all.length + skipped.length > 0) terminal.show({ ...report, scope }, installView);
  else
    terminal.error(
      `${JSON.stringify(input.source)} holds no skill. A skill is a folder with a SKILL.md, and a plugin one with a .claude-plugin/plugin.json.`,
    );
};
