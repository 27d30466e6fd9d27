import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Abilities, SkillDetail, SkillSummary, VersionQuery } from '#libs/shared/contracts';
import { GLOBAL_SCOPE, OrgSettings, type Caller, type Features } from '#libs/tenancy/orgs';
import { toJson, variantEtag, type TaggedJson } from '#libs/infra/platform';
import { Commits } from '../commits.js';
import { assess, requirementsOf } from '../domain/readiness.js';
import { allowedIn, allowedOn } from '../ownership/allowed.js';
import { Contents, type Opened } from './contents.js';
import { manifestIn, toItem, toOwner } from './items.js';
import { ServedSkills } from './served-skills.js';
import { SkillFinder, type Found } from './skill-finder.js';
import { SkillReadModel } from './skill-read-model.js';

const CACHE_BYTES = 64 << 20;

/** A write replaces the snapshot's entries and never changes one, so the same objects mean the same facts. */
const isSame = (left: Found, right: Found) =>
  left.entry === right.entry &&
  left.revision === right.revision &&
  left.state === right.state &&
  left.status === right.status &&
  left.tag === right.tag;

function summaryOf(
  skill: Found,
  features: Features,
  { audit, record }: Pick<Opened, 'audit' | 'record'>,
  abilities: Abilities,
): Omit<SkillSummary, 'allowed'> {
  const requirements = requirementsOf(manifestIn(features, skill));
  return {
    ...toItem(skill, features, { showHeld: skill.showsHeld }),
    owner: toOwner(skill.owner),
    status: skill.status,
    audit,
    capabilities: record?.capabilities ?? null,
    commit: skill.revision.fetched?.commit ?? null,
    requirements,
    ...assess(skill.state, requirements, abilities),
  };
}

/** The response to reading a skill. Each request finds its skill anew; only encoding and hashing are saved. */
@Injectable()
export class SkillDetails {
  private readonly rendered = new LRUCache<string, TaggedJson<SkillDetail> & { skill: Found }>({
    maxSize: CACHE_BYTES,
    // It also keeps the skill's entry alive, and a small buffer its slab.
    sizeCalculation: ({ json }, key) => json.length + 2 * key.length + 8192,
  });

  constructor(
    private readonly finder: SkillFinder,
    private readonly library: SkillReadModel,
    private readonly contents: Contents,
    private readonly commits: Commits,
    private readonly served: ServedSkills,
    private readonly settings: OrgSettings,
  ) {}

  async read(caller: Caller, key: string, query: VersionQuery & Abilities): Promise<TaggedJson<SkillDetail>> {
    const skill = await this.finder.find(caller, key, query);
    const features = await this.settings.features(caller);
    const showHeld = skill.showsHeld;
    const { allowed, lastCommit, plugins } = await this.standingOf(caller, skill, query);
    const variant = JSON.stringify([
      allowed,
      !!lastCommit?.author,
      showHeld,
      skill.owner,
      features.isOn('skill_manifest_v2'),
      query,
      plugins,
    ]);
    const cacheKey = `${caller.orgId} ${skill.tag} ${skill.key} ${variant}`;

    let response = this.rendered.get(cacheKey);
    if (!response || !isSame(response.skill, skill)) {
      const opened = await this.contents.open(caller.orgId, skill);
      const { frontmatter, body } = opened.document;
      const summary = summaryOf(skill, features, opened, query);
      const json = toJson({
        ...summary,
        frontmatter,
        body,
        files: opened.files,
        allowed,
        lastCommit,
        plugins,
      });
      response = { skill, json, etag: variantEtag(skill.tag, json) };
      this.rendered.set(cacheKey, response);
    }
    await this.served.record(caller, 'download', 'rest', [skill]);
    return response;
  }

  /** It has none of the skill's text, so it is no download. */
  async summary(caller: Caller, key: string, abilities: Abilities): Promise<SkillSummary> {
    const skill = await this.finder.find(caller, key, {});
    const audited = await this.contents.audited(caller.orgId, skill);
    const summary = summaryOf(skill, await this.settings.features(caller), audited, abilities);
    return { ...summary, ...(await this.standingOf(caller, skill, {})) };
  }

  /** What can change while the skill does not. */
  private async standingOf(caller: Caller, skill: Found, { asOf }: VersionQuery) {
    const isMember = !!skill.entry.memberships && asOf === undefined;
    const plugins = isMember
      ? (await this.served.reachable(caller)).pluginsOf.get(skill.key)?.slice()
      : undefined;
    // It is read each time, since an erasure takes it without changing the skill.
    const lastCommit = skill.showsHeld ? await this.commits.lastOf(caller.orgId, skill.revision) : undefined;
    const { scope } = skill.entry;
    const allowed =
      scope === GLOBAL_SCOPE
        ? allowedOn(caller, [{ scope, owner: skill.owner }], scope)
        : allowedIn(caller, await this.library.snapshot(caller.head), skill.entry);
    return { allowed, lastCommit, plugins };
  }
}
