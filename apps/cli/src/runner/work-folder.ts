import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { UsedSkill } from '#libs/shared/contracts';
import { skillKeyOf } from '#libs/shared/kernel';
import { Failure } from '../failure.js';
import type { Session } from '../session.js';
import { AGENT_FOLDERS } from '../sync/agents.js';
import { isLeftUndone } from '../sync/report.js';
import { FolderSync } from '../sync/folder-sync.js';
import { SyncedFolder } from '../sync/synced-folder.js';
import { folderOf } from '../sync/target.js';

export const SKILL_FOLDERS = [AGENT_FOLDERS['claude-code'].project, AGENT_FOLDERS.codex.project];

/** The synced version of the skill that an agent calls by this name. */
export type SkillFinder = (name: string) => UsedSkill | undefined;

/** Where the command runs. */
export class WorkFolder {
  readonly dir: string;
  readonly reportFile: string;

  private constructor(
    private readonly session: Session,
    private readonly scratch: string,
    private readonly chosen: string | undefined,
  ) {
    this.dir = chosen ?? join(scratch, 'work');
    this.reportFile = join(scratch, 'report.json');
  }

  static async open(session: Session, dir: string | undefined): Promise<WorkFolder> {
    const chosen = dir && folderOf({ dir }, session.env);
    if (chosen) await mkdir(chosen, { recursive: true });
    return new WorkFolder(session, await mkdtemp(join(tmpdir(), 'skillhive-runner-')), chosen);
  }

  /** Before each execution, which must find exactly the skills that are served. Edits in a user's folder are kept. */
  async prepare(signal: AbortSignal): Promise<SkillFinder> {
    await rm(this.reportFile, { force: true, recursive: true });
    await mkdir(this.dir, { recursive: true });
    const versions = new Map<string, UsedSkill>();
    let slug = '';
    for (const path of SKILL_FOLDERS) {
      const folder = new SyncedFolder(join(this.dir, path));
      const { items, origin } = await new FolderSync(this.session, folder, {
        force: !this.chosen,
        signal,
      }).start();
      const undone = items.find(isLeftUndone);
      if (undone) {
        throw new Failure(
          'not_in_sync',
          `${path}/${undone.name} in the runner's work folder is not what is served (${undone.status}). Move it away.`,
        );
      }
      slug = origin.org.slug;
      for (const { name, key, version } of items)
        if (version) versions.set(name, { key, version }).set(key, { key, version });
    }
    return (name) => versions.get(skillKeyOf(name, slug) ?? '');
  }

  close(): Promise<void> {
    return rm(this.scratch, { force: true, recursive: true });
  }
}
