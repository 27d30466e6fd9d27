import { Injectable } from '@nestjs/common';
import { redact } from '#libs/formats/audit';
import {
  isPluginKey,
  pluginNameOf,
  type InstallReceipt,
  type Receipt,
  type SkillUpload,
} from '#libs/shared/contracts';
import { leftOutField } from '#libs/formats/files';
import { oneLine, Refusal, storable } from '#libs/shared/kernel';
import type { Caller } from '#libs/tenancy/orgs';
import {
  decodeUpload,
  descriptorFile,
  PLUGIN_DESCRIPTOR,
  PLUGIN_MANIFEST,
  type BundleFile,
  type Fault,
} from '#libs/formats/skill-format';
import { occupantOf } from '../domain/submission.js';
import { Contents } from '../reading/contents.js';
import { SkillFinder } from '../reading/skill-finder.js';
import { wishOf } from '../rollouts/default-rollouts.js';
import { SkillWrites, type SkillWrite } from '../skill-writes.js';
import type { Prepared } from './batch.js';
import { IgnoredFiles } from './ignored-files.js';
import { assertLibraryKey, Installer } from './installer.js';
import { recordRefusal, type InstallOptions } from './submit.js';

/** For a skill that could not even be read. The reason quotes its files' names, or comes from a client. */
export async function recordFault(
  write: SkillWrite,
  { code, reason }: Pick<Fault, 'code' | 'reason'>,
): Promise<void> {
  await recordRefusal(write, new Refusal(code, redact(oneLine(storable(reason))).text));
}

/** A plugin with no skills and no marketplace needs only its own files. */
function withDescriptor(key: string, files: BundleFile[]): BundleFile[] {
  const has = (wanted: string) => files.some(({ path }) => path === wanted);
  if (!isPluginKey(key) || has(PLUGIN_DESCRIPTOR) || !has(PLUGIN_MANIFEST)) return files;
  return [...files, descriptorFile({ name: pluginNameOf(key), aliases: [], skills: [], entry: {} })];
}

function optionsOf(caller: Caller, upload: SkillUpload): InstallOptions {
  const { source, plugins, skills, force, supersede, replaceLatest, rollout } = upload;
  const knowsLatest = replaceLatest === true || (caller.ifMatch ?? '*') !== '*';
  const madeIn = knowsLatest ? undefined : caller.view;
  return { source, plugins, skills, force, supersede, rollout: wishOf(rollout), madeIn };
}

/** One skill's files as a client sends them, or word of why they could not be sent. */
@Injectable()
export class Uploads {
  constructor(
    private readonly installer: Installer,
    private readonly ignoredFiles: IgnoredFiles,
    private readonly finder: SkillFinder,
    private readonly contents: Contents,
    private readonly writes: SkillWrites,
  ) {}

  async install(caller: Caller, key: string, upload: SkillUpload): Promise<InstallReceipt> {
    return (await this.prepare(caller, key, upload)).commit();
  }

  /** Audits the upload, and gives the write that stores it. */
  async prepare(caller: Caller, key: string, upload: SkillUpload): Promise<Prepared<InstallReceipt>> {
    const sent = decodeUpload(upload.files);
    const options = optionsOf(caller, upload);
    assertLibraryKey(key);
    const files = withDescriptor(key, sent);
    const { kept, leftOut } = await this.ignoredFiles.apply(caller.orgId, files);
    if (leftOut.length === 0) return this.installer.prepare(caller, key, files, options);

    // An edit sends every file again, and must not lose one that the skill has had all along.
    const had = options.source === undefined ? await this.pathsOf(caller, key) : new Set<string>();
    const isKept = new Set(kept);
    const dropped = new Set(files.filter((file) => !isKept.has(file) && !had.has(file.path)));
    const { bytes, commit } = await this.installer.prepare(
      caller,
      key,
      files.filter((file) => !dropped.has(file)),
      options,
    );
    const reported = dropped.size === 0 ? [] : leftOut.filter(({ path }) => !had.has(path));
    return { bytes, commit: async () => ({ ...(await commit()), ...leftOutField(reported) }) };
  }

  /** Puts a skill that was refused before it reached the installer among the skipped, and in the history. */
  async refuse(caller: Caller, key: string, fault: Pick<Fault, 'code' | 'reason'>): Promise<Receipt> {
    assertLibraryKey(key);
    return this.writes.runUpload(caller, key, async (write) => {
      // Nothing here has passed an audit, and it would stand beside a skill that is not the sender's.
      if (!(await write.rights.mayClaim())) await write.rights.assertMayChange();
      await recordFault(write, fault);
    });
  }

  private async pathsOf(caller: Caller, key: string): Promise<Set<string>> {
    const revision = (await this.finder.histories(caller, key)).map(occupantOf).find(Boolean);
    const files = revision ? (await this.contents.open(caller.orgId, { key, revision })).files : [];
    return new Set(files.map(({ path }) => path));
  }
}
