import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import {
  isReportedRefusal,
  type Audit,
  type ImportedPlugin,
  type ImportedSkill,
  type ImportReceipt,
  type InstallReceipt,
} from '#libs/shared/contracts';
import { Heads } from '#libs/infra/event-store';
import { ARCHIVE_NAME, leftOutField } from '#libs/formats/files';
import { briefOf, quote, Refusal } from '#libs/shared/kernel';
import type { Caller } from '#libs/tenancy/orgs';
import { Config } from '#libs/infra/platform';
import {
  holdsPlugins,
  pluginFolderOf,
  readArchive,
  searchTree,
  storedSkillsOf,
  toSkillKey,
  type Discovery,
  type FoundSkill,
  type TreeEntry,
} from '#libs/formats/skill-format';
import { callerFor, refusalOfOne, SkillBatches } from './batch.js';
import { IgnoredFiles } from './ignored-files.js';
import { Installer } from './installer.js';
import type { InstallOptions } from './submit.js';
import { Uploads } from './uploads.js';

/** Called between skills. It may throw, which ends the install there. */
export type OnProgress = (done: number, total: number) => void;

export interface ArchiveOptions {
  name: string;
  force?: boolean | undefined;
  replaceLatest?: boolean | undefined;
}

/** `key` is the one that it is stored under, which may not be the tree's. */
type Outcome =
  (Omit<ImportedSkill, 'path' | 'key'> & { key?: string }) | Omit<ImportReceipt['skipped'][number], 'path'>;

function outcomeOf(result: InstallReceipt | Refusal): Outcome {
  if (result instanceof Refusal)
    return result.code === 'audit_blocked'
      ? { state: 'blocked', audit: result.details.audit as Audit }
      : { reason: result.message, ...('cause' in result.details && { problem: briefOf(result) }) };
  const { key, version, digest, state, change, audit, heldFor, domains, gate } = result;
  return { key, version, digest, state, change, audit, heldFor, domains, gate };
}

/** Files in memory are read without a pause, and hashing all of them in a row would hold up every other request. */
const yielding = (entry: TreeEntry): TreeEntry =>
  entry.kind === 'file' ? { ...entry, read: () => setImmediate().then(() => entry.read()) } : entry;

/** Installs every skill in an archive or a tree. Each is all or nothing, and one failure does not stop the rest. */
@Injectable()
export class Importer {
  constructor(
    private readonly installer: Installer,
    private readonly batches: SkillBatches,
    private readonly uploads: Uploads,
    private readonly ignoredFiles: IgnoredFiles,
    private readonly heads: Heads,
    private readonly config: Config,
  ) {}

  async import(
    caller: Caller,
    archive: Uint8Array,
    { name, force, replaceLatest }: ArchiveOptions,
    onProgress?: OnProgress,
  ): Promise<ImportReceipt> {
    const rootName = name.replace(ARCHIVE_NAME, '');
    const entries = await readArchive(archive).catch(async (error: unknown) => {
      if (error instanceof Refusal && isReportedRefusal(error.code)) {
        const fault = { path: '.', key: toSkillKey(rootName), code: error.code, reason: error.message };
        await this.recordSkipped(caller, { skipped: [fault] });
      }
      throw error;
    });
    const found = await searchTree(entries.map(yielding), {
      rootName,
      findLeftOut: this.ignoredFiles.finderFor(caller.orgId),
      limits: this.config.bundleLimits,
    });
    if (found.skills.length + found.skipped.length === 0 && !holdsPlugins(found)) {
      const [first] = found.leftOut;
      const cause = first ? ` ${quote(first.path)} was left out: ${first.reason}` : '';
      throw new Refusal(
        'missing_skill_file',
        `The archive holds no SKILL.md. Pack the folder of a skill, or a tree of them.${cause}`,
        leftOutField(found.leftOut),
      );
    }

    const madeIn = replaceLatest ? undefined : caller.view;
    return this.installAll(
      caller,
      found,
      ({ path }) => ({ source: `local:${name}//${path}`, force, madeIn }),
      onProgress,
    );
  }

  async installAll(
    caller: Caller,
    found: Discovery,
    optionsFor: (skill: FoundSkill) => InstallOptions,
    onProgress?: OnProgress,
  ): Promise<ImportReceipt> {
    const originals = found.skills.filter(({ copyOf }) => !copyOf);
    const total = originals.length + (found.plugins?.length ?? 0);
    let done = 0;
    const report = () => onProgress?.(done++, total);
    const results = await this.batches.run(caller.orgId, originals, {
      goesOn() {
        report();
        return true;
      },
      prepare: async (skill) =>
        this.installer.prepare(callerFor(caller, skill.key), skill.key, await skill.load(), {
          ...optionsFor(skill),
          plugins: skill.plugins,
        }),
      refusalOf: refusalOfOne,
    });
    const outcomes = new Map(results.map((result, at) => [originals[at]?.key ?? '', outcomeOf(result)]));
    await this.recordSkipped(caller, found);
    const items: ImportedSkill[] = [];
    const skipped: ImportReceipt['skipped'] = found.skipped.map(({ path, reason }) => ({ path, reason }));
    for (const { path, key, note } of found.skills) {
      const outcome = outcomes.get(key);
      if (outcome && 'reason' in outcome) skipped.push({ path, ...outcome });
      else if (outcome) items.push({ path, key, ...outcome, note });
    }
    const stored = new Map(
      [...outcomes].map(([key, outcome]) => [key, ('key' in outcome && outcome.key) || key]),
    );
    const { plugins, refused } = await this.installPlugins(caller, found, stored, optionsFor, report);
    report();
    const { position } = await this.heads.latest(caller.head);
    return {
      items,
      ...(holdsPlugins(found) && { plugins }),
      skipped: [...skipped, ...refused],
      ...leftOutField(found.leftOut),
      account: found.account,
      position,
    };
  }

  /** After their skills, whose keys they record. */
  private async installPlugins(
    caller: Caller,
    { plugins: found = [], skippedPlugins = [] }: Discovery,
    stored: ReadonlyMap<string, string>,
    optionsFor: (skill: FoundSkill) => InstallOptions,
    report: () => void,
  ): Promise<{ plugins: ImportedPlugin[]; refused: ImportReceipt['skipped'] }> {
    const plugins: ImportedPlugin[] = [];
    const refused: ImportReceipt['skipped'] = skippedPlugins.map(({ path, reason }) => ({ path, reason }));
    for (const plugin of found) {
      report();
      const { key, name, path } = plugin;
      const options = { ...optionsFor(plugin), skills: storedSkillsOf(plugin, stored) };
      const installing = this.installer.install(callerFor(caller, key), key, await plugin.load(), options);
      const outcome = outcomeOf(await installing.catch(refusalOfOne));
      if ('reason' in outcome) refused.push({ path, ...outcome });
      else plugins.push({ path: pluginFolderOf(path) ?? path, key, name, ...outcome });
    }
    await this.recordSkipped(caller, { skipped: skippedPlugins });
    return { plugins, refused };
  }

  /** Puts the skills that could not even be read among the skipped, and in the history. */
  async recordSkipped(caller: Caller, { skipped }: Pick<Discovery, 'skipped'>): Promise<void> {
    for (const fault of skipped)
      await this.uploads.refuse(callerFor(caller, fault.key), fault.key, fault).catch(refusalOfOne);
  }
}
