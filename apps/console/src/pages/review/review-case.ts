import { allPages, ApiError, etagOf, type CallOptions, type SkillsClient } from '#libs/client';
import { newCapabilities } from '#libs/contracts';
import type * as wire from '#libs/contracts';
import { wholeFilePatch } from '../../skill/patch.js';

export interface Address {
  key: string;
  scope: wire.Scope;
}

/** All that a reviewer is shown of one version. */
export interface ReviewCase {
  skill: wire.SkillDetail;
  version: wire.SkillVersion;
  newest: wire.SkillVersion;
  /** `flagged`: it is served, and a rescan found something new. Null once it needs no decision. */
  waits: 'held' | 'flagged' | null;
  /** What `files` are compared with. */
  base: { version: number; scope: wire.Scope } | null;
  files: wire.FileChange[];
  newCapabilities: wire.Capabilities | null;
  waivers: wire.Waiver[];
  etag: string | undefined;
}

export async function readVersions(skills: SkillsClient, key: string, options: CallOptions) {
  return (await allPages((page) => skills.listVersions(key, page, options))).items;
}

/** It asks the catalog, since the queue may lag. */
async function isFlagged(
  skills: SkillsClient,
  { key, scope }: Address,
  number: number,
  options: CallOptions,
) {
  const { items } = await allPages((page) => skills.list({ ...page, state: 'pending' }, options));
  return items.some((item) => item.key === key && item.scope === scope && item.version === number);
}

/** The version that waits, or else the newest. */
export async function versionToReview(skills: SkillsClient, address: Address, options: CallOptions) {
  const versions = await readVersions(skills, address.key, options);
  const current = versions.findLast(({ status }) => status === 'approved' || status === 'pending');
  const waits = current && (await isFlagged(skills, address, current.version, options));
  return waits ? current.version : versions.length;
}

/** A skill whose only version was rejected has no ETag. */
async function readEtag(skills: SkillsClient, key: string, options: CallOptions) {
  try {
    return etagOf(await skills.get(key, {}, options));
  } catch (error) {
    if (error instanceof ApiError && error.code === 'not_found') return undefined;
    throw error;
  }
}

/** A rescan changes no byte, so there is no diff: the files with findings are shown whole. */
function readFlaggedFiles(skills: SkillsClient, skill: wire.SkillDetail, options: CallOptions) {
  const { key, scope, version, files, audit } = skill;
  const flagged = files.filter(({ path }) => audit.findings.some((finding) => finding.path === path));
  return Promise.all(
    flagged.map(async ({ path }): Promise<wire.FileChange> => {
      const bytes = await skills.getFile(key, path, { version, scope }, options);
      const shown = bytes.includes(0)
        ? { patch: null, note: 'The file is not UTF-8 text.' }
        : { patch: wholeFilePatch(new TextDecoder().decode(bytes)) };
      return { path, change: 'modified', ...shown };
    }),
  );
}

async function compare(skills: SkillsClient, skill: wire.SkillDetail, options: CallOptions) {
  const { from, fromScope, files } = await skills.diff(skill.key, { to: skill.version }, options);
  const base = from === null ? null : { version: from, scope: fromScope ?? skill.scope };
  const before = base && (await skills.get(skill.key, base, options));
  return {
    base,
    files,
    newCapabilities:
      skill.capabilities && newCapabilities(skill.capabilities, before?.capabilities ?? undefined),
  };
}

export async function readCase(
  skills: SkillsClient,
  address: Address,
  number: number,
  options: CallOptions,
): Promise<ReviewCase> {
  const { key, scope } = address;
  // First, so that a change during the other reads fails the decision rather than slip under it.
  const etag = await readEtag(skills, key, options);
  const [skill, versions, { items: waivers }] = await Promise.all([
    skills.get(key, { version: number, scope }, options),
    readVersions(skills, key, options),
    allPages((page) => skills.listWaivers(key, page, options)),
  ]);
  const [version, newest] = [versions[number - 1], versions.at(-1)];
  if (!version || !newest) throw new Error(`${key} has no version ${number}.`);
  const read = { skill, version, newest, waivers, etag };

  if (version.status === 'approved' && (await isFlagged(skills, address, number, options))) {
    const files = await readFlaggedFiles(skills, skill, options);
    return { ...read, waits: 'flagged', base: null, files, newCapabilities: null };
  }
  const waits = version.status === 'pending' ? 'held' : null;
  return { ...read, waits, ...(await compare(skills, skill, options)) };
}

/** Whether two reads of a version put the same question. A waiver leaves its finding on show, so it does. */
export function asksTheSame(left: ReviewCase, right: ReviewCase): boolean {
  const question = ({ waits, base, skill }: ReviewCase) =>
    JSON.stringify([waits, base, skill.audit.findings.map(({ id }) => id)]);
  return question(left) === question(right);
}
