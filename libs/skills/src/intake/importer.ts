import { Injectable } from '@nestjs/common';
import type { Audit, ImportedSkill, ImportReceipt } from '#libs/contracts';
import { Heads } from '#libs/event-store';
import { Refusal } from '#libs/kernel';
import type { Caller } from '#libs/orgs';
import { Config } from '#libs/platform';
import { discoverSkills, readArchive, type FoundSkill } from '#libs/skill-format';
import { Installer } from './installer.js';

type Outcome = Omit<ImportedSkill, 'path' | 'key'> | { reason: string };

/** Installs every skill in an archive. Each is all or nothing, and one failure does not stop the rest. */
@Injectable()
export class Importer {
  constructor(
    private readonly installer: Installer,
    private readonly heads: Heads,
    private readonly config: Config,
  ) {}

  async import(caller: Caller, archive: Uint8Array, name: string, force?: boolean): Promise<ImportReceipt> {
    const rootName = name.replace(/\.(zip|skill|tar|tar\.gz|tgz)$/i, '');
    const found = await discoverSkills(await readArchive(archive), {
      rootName,
      limits: this.config.bundleLimits,
    });
    if (found.skills.length + found.skipped.length === 0) {
      throw new Refusal(
        'missing_skill_file',
        'The archive holds no SKILL.md. Pack the folder of a skill, or a tree of them.',
      );
    }

    const items: ImportedSkill[] = [];
    const skipped = found.skipped.map(({ path, reason }) => ({ path, reason }));
    const outcomes = new Map<string, Outcome>();
    for (const skill of found.skills.filter(({ copyOf }) => !copyOf)) {
      outcomes.set(skill.key, await this.installOne(caller, skill, `local:${name}//${skill.path}`, force));
    }
    for (const { path, key, note } of found.skills) {
      const outcome = outcomes.get(key);
      if (outcome && 'reason' in outcome) skipped.push({ path, reason: outcome.reason });
      else if (outcome) items.push({ path, key, ...outcome, note });
    }
    return { items, skipped, position: ((await this.heads.read(caller.orgId)) ?? caller.head).position };
  }

  private async installOne(
    caller: Caller,
    skill: FoundSkill,
    source: string,
    force?: boolean,
  ): Promise<Outcome> {
    // Each skill is a write of its own, so a repeated import resumes where it was cut off.
    const idempotency = caller.idempotency && {
      ...caller.idempotency,
      key: `${caller.idempotency.key}\n${skill.key}`,
    };
    try {
      const { version, digest, state, change, audit } = await this.installer.install(
        { ...caller, idempotency },
        skill.key,
        await skill.load(),
        { source, force },
      );
      return { version, digest, state, change, audit };
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === 'idempotency_mismatch' || error.code === 'queue_full')
        throw error;
      return error.code === 'audit_blocked'
        ? { state: 'blocked', audit: error.details.audit as Audit }
        : { reason: error.message };
    }
  }
}
