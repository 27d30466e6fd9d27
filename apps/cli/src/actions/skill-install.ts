import type { SkillsClient } from '#libs/client';
import type { Audit, ImportedSkill, ImportReport, InstallReceipt } from '#libs/contracts';
import { compareText, quote, Refusal } from '#libs/kernel';
import { encodeUpload, isSkillKey, toSkillKey, type FoundSkill } from '#libs/skill-format';
import { concernsOneRequest, UsageError } from '../failure.js';
import { mapConcurrently } from '../pool.js';
import type { Session } from '../session.js';
import { openLocalSource, type LocalSource } from '../sources/local-source.js';
import { installView } from '../views/install.js';

interface InstallInput {
  source: string;
  force?: boolean;
  key?: string;
}

type Outcome = ImportedSkill | ImportReport['skipped'][number];
type Report = ImportReport & { copies: string[] };

const UPLOADS_AT_ONCE = 4;
const REMOTE_SOURCE = /^((builtin|registry|github|gh|gitlab):|git\+|git@|https?:\/\/)/;
/** The real limits are the operator's settings. These only keep this process within its memory. */
const READ_LIMITS = { maxFiles: 20_000, maxBytes: 128 * 1024 * 1024 };

function itemOf(path: string, { key, state, audit, version, digest, change }: InstallReceipt): ImportedSkill {
  return { path, key, state, audit, version, digest, change };
}

async function upload(
  skills: SkillsClient,
  skill: FoundSkill,
  source: string,
  force?: boolean,
): Promise<Outcome> {
  const { path, key, note } = skill;
  try {
    const files = encodeUpload(await skill.load());
    return { ...itemOf(path, await skills.upload(key, { files, source, force })), note };
  } catch (error) {
    if (error instanceof Refusal) return { path, reason: error.message };
    if (!concernsOneRequest(error)) throw error;
    if (error.code !== 'audit_blocked') return { path, reason: error.message };
    return { path, key, state: 'blocked', audit: error.problem.audit as Audit, note };
  }
}

function withChosenKey({ skills }: LocalSource, key: string | undefined): FoundSkill[] {
  if (key === undefined) return skills;
  if (!isSkillKey(key))
    throw new UsageError(`${quote(key)} is not a valid key. Try --key ${toSkillKey(key)}.`);
  const distinct = skills.filter(({ copyOf }) => !copyOf).length;
  if (distinct > 1) throw new UsageError(`--key names one skill, but the source holds ${distinct}.`);
  return skills.map((skill) => ({ ...skill, key }));
}

async function installLocal(session: Session, input: InstallInput): Promise<Report> {
  const { terminal } = session;
  const source = await terminal.progress('Looking for skills', null, () =>
    openLocalSource(input.source, READ_LIMITS),
  );
  const found = withChosenKey(source, input.key);
  const originals = found.filter(({ copyOf }) => !copyOf);
  const copies = found.filter(({ copyOf }) => copyOf);

  const outcomes = new Map<string | undefined, Outcome>();
  if (originals.length > 0) {
    const skills = await session.skills();
    await terminal.progress('Installing', originals.length, (advance) =>
      mapConcurrently(originals, UPLOADS_AT_ONCE, async (skill) => {
        outcomes.set(skill.path, await upload(skills, skill, source.sourceOf(skill.path), input.force));
        advance();
      }),
    );
  }
  for (const { path, copyOf, note } of copies) {
    const original = outcomes.get(copyOf);
    if (original)
      outcomes.set(path, 'reason' in original ? { ...original, path } : { ...original, path, note });
  }

  const unread = [...source.skipped, ...source.passedOver].map(({ path, reason }) => ({ path, reason }));
  const all = [...outcomes.values(), ...unread].sort((left, right) => compareText(left.path, right.path));
  const items = all.filter((outcome) => 'key' in outcome);
  const copyPaths = new Set(copies.map(({ path }) => path));
  return {
    items,
    skipped: all.filter((outcome) => 'reason' in outcome),
    copies: items.map(({ path }) => path).filter((path) => copyPaths.has(path)),
  };
}

async function installRemote(session: Session, { source, force, key }: InstallInput): Promise<Report> {
  if (key !== undefined) throw new UsageError('--key works only for a folder or an archive.');
  const receipt = await (await session.skills()).install({ source, force });
  return { items: [itemOf('.', receipt)], skipped: [], copies: [] };
}

export async function install(session: Session, input: InstallInput): Promise<void> {
  const { terminal, scope } = session;
  const report = await (REMOTE_SOURCE.test(input.source) ? installRemote : installLocal)(session, input);
  const { items, skipped } = report;
  if (items.length === 0 || skipped.length > 0 || items.some(({ state }) => state === 'blocked')) {
    session.exitCode = 1;
  }
  terminal.json({ items, skipped });
  if (items.length + skipped.length > 0) terminal.show({ ...report, scope }, installView);
  else terminal.error(`${JSON.stringify(input.source)} holds no skill. A skill is a folder with a SKILL.md.`);
}
