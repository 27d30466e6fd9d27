import { Injectable } from '@nestjs/common';
import type { EditedSkill, Scope } from '#libs/shared/contracts';
import type { Head } from '#libs/infra/event-store';
import { GLOBAL_SCOPE } from '#libs/tenancy/orgs';
import { textOf, type BundleFile } from '#libs/formats/skill-format';
import { Contents, ownerOf, SkillReadModel, type Skill, type SkillSnapshot } from '#libs/library/skills';
import { SkillText } from '../domain/procedure/skill-edit.js';

/** A served skill that runs may propose an edit to. */
export interface EditTarget {
  skill: EditedSkill;
  files: BundleFile[];
  text: SkillText;
  confidential: boolean;
  /** Everyone who reads drafts would read its files, so it gets no draft. */
  isRestricted: boolean;
}

const scopesOf = (scope: Scope) => [...new Set([scope, GLOBAL_SCOPE])];

const isRestricted = (skills: SkillSnapshot, { key, entry }: Skill) =>
  !!ownerOf(skills.entriesOf(key, scopesOf(entry.scope)))?.restricted;

/** Whether the version that a draft edits is still the served one, and open to all. */
export function isStillServed(skills: SkillSnapshot, { key, scope, digest }: EditedSkill): boolean {
  const skill = skills.served(key, [scope]);
  return skill?.revision.digest === digest && !isRestricted(skills, skill);
}

@Injectable()
export class EditTargets {
  constructor(
    private readonly library: SkillReadModel,
    private readonly contents: Contents,
  ) {}

  /** What a run in this scope was served under the key. */
  async find(head: Head, key: string, scope: Scope): Promise<EditTarget | undefined> {
    const skills = await this.library.snapshot(head);
    const skill = skills.served(key, scopesOf(scope));
    if (!skill) return undefined;
    const { version, digest, manifest, confidential = false } = skill.revision;
    const files = await this.contents.files(head.orgId, skill);
    return {
      skill: { key: skill.key, scope: skill.entry.scope, version, digest },
      files,
      text: new SkillText(
        manifest.description,
        files.flatMap((file) => textOf(file) ?? []),
      ),
      confidential,
      isRestricted: isRestricted(skills, skill),
    };
  }
}
