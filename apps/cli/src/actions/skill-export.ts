import { renameSync } from 'node:fs';
import { mkdir, mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { allPages, type OrgClient } from '#libs/shared/client';
import { describeFixed, isPluginKey, pluginNameOf, type ServedFolder } from '#libs/shared/contracts';
import { quote } from '#libs/shared/kernel';
import { toSkillKey } from '#libs/formats/skill-format';
import type { Action } from '../commands/action.js';
import { Failure, messageOf, UsageError } from '../failure.js';
import { discard, entryAt, writeSkill } from '../disk.js';
import { download, type Download } from '../sync/downloads.js';
import { digestsOf } from '../sync/folder-files.js';
import { checkIndex } from '../sync/remote.js';
import { folderOf } from '../sync/target.js';
import type { Style } from '../terminal/style.js';
import { pluginNeedsView } from '../views/plugin-needs.js';
import { count } from '../views/words.js';

type Written = ServedFolder & { status: 'written' | 'unchanged' };
type Skipped = ServedFolder & { reason: string };

interface ExportReport {
  dir: string;
  items: Written[];
  skipped: Skipped[];
}

interface Job {
  dir: string;
  /** A hidden folder inside `dir`, so that a skill arrives by one rename. */
  stage: string;
  force: boolean;
}

const IN_THE_WAY = 'Something else has its name. Move that away, or replace it with --force.';

function select(served: ServedFolder[], keys: string[]): ServedFolder[] {
  if (keys.length === 0) return served;
  const plugin = keys.find(isPluginKey);
  if (plugin)
    throw new UsageError(`A plugin is exported with "skillhive plugin export ${pluginNameOf(plugin)}".`);
  const names = new Set(served.map(({ name }) => name));
  const missing = keys.filter((key) => !names.has(toSkillKey(key)));
  if (missing.length > 0) {
    const list = missing.map(quote).join(', ');
    throw new Failure(
      'not_found',
      `No skill is served as ${list}, so nothing was written. See "skillhive skill list".`,
    );
  }
  const asked = new Set(keys.map(toSkillKey));
  return served.filter(({ name }) => asked.has(name));
}

const isInTheWay = ({ dir, force }: Job, { name }: ServedFolder) => !force && !!entryAt(join(dir, name));

/** Undefined if the skill has to be downloaded. */
function withoutDownload(job: Job, skill: ServedFolder): Written | Skipped | undefined {
  if (digestsOf(join(job.dir, skill.name)).includes(skill.digest)) return { ...skill, status: 'unchanged' };
  return isInTheWay(job, skill) ? { ...skill, reason: IN_THE_WAY } : undefined;
}

function write(job: Job, arrived: Download): Written | Skipped {
  const skill = arrived.served;
  const [target, staged] = [join(job.dir, skill.name), join(job.stage, skill.name)];
  try {
    if ('error' in arrived) throw arrived.error;
    writeSkill(staged, arrived.files);
    if (isInTheWay(job, skill)) return { ...skill, reason: IN_THE_WAY };
    if (entryAt(target)) renameSync(target, `${staged}.old`);
    renameSync(staged, target);
    return { ...skill, status: 'written' };
  } catch (error) {
    return { ...skill, reason: messageOf(error) };
  }
}

function exportView({ dir, items, skipped }: ExportReport, style: Style): string[] {
  const written = items.filter(({ status }) => status === 'written').length;
  const present = items.length > written ? `; ${items.length - written} already there` : '';
  const rows = skipped.map(({ name, reason }): [string, string] => [name, reason]);
  return [
    `Exported ${count(written, 'skill')} to ${dir}${present}.`,
    ...pluginNeedsView(items),
    ...style.reasonsSection('Skipped', rows),
  ];
}

/** People export a skill in order to edit it, and should know before they begin that it is not the latest. */
async function olderVersionsAmong(org: OrgClient, exported: Written[]): Promise<string[]> {
  const keys = new Set(exported.map(({ key }) => key));
  const { items } = await allPages((page) => org.skills.list({ ...page, all: true }));
  return items.flatMap(({ key, version, fixed }) =>
    fixed && fixed.latest !== version && keys.has(key)
      ? [
          `${key}: ${describeFixed(version, fixed)}. Installing an edit of this copy would undo the later versions.`,
        ]
      : [],
  );
}

export const skillExport: Action<'skill export'> = async (session, input) => {
  const dir = folderOf(input, session.env);
  const org = await session.org();
  const { folders } = org;
  const all = input.all ?? input.keys.length > 0;
  const skills = select(checkIndex(await folders.index({ all })).items, input.keys);

  await mkdir(dir, { recursive: true });
  const job = { dir, stage: await mkdtemp(join(dir, '.skillhive-export-')), force: !!input.force };
  const outcomes = new Map(skills.map((skill) => [skill, withoutDownload(job, skill)]));
  const wanted = skills.filter((skill) => !outcomes.get(skill));
  await session.terminal
    .progress('Exporting', wanted.length, async (advance) => {
      for await (const arrived of download(folders, wanted, { form: 'uploaded' })) {
        outcomes.set(arrived.served, write(job, arrived));
        advance();
      }
    })
    .finally(() => discard(job.stage));

  const results = [...outcomes.values()].filter((outcome) => !!outcome);
  const items = results.filter((result) => 'status' in result);
  const skipped = results.filter((result) => 'reason' in result);
  session.terminal.result({ dir, items, skipped }, exportView);
  for (const warning of await olderVersionsAmong(org, items)) session.terminal.warn(warning);
  if (skipped.length > 0) session.exitCode = 1;
};
