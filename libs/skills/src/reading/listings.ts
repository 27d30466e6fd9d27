import { Injectable } from '@nestjs/common';
import type { Abilities, ListingQuery } from '#libs/contracts';
import { OrgSettings, type Caller, type Features } from '#libs/orgs';
import { DEFAULT_LISTING_BUDGET, renderListing, type ListedSkill } from '../domain/listing.js';
import { assess, requirementsOf } from '../domain/readiness.js';
import { Contents } from './contents.js';
import { manifestIn } from './items.js';
import { Library } from './library.js';
import type { Skill } from './shelf.js';

type Listed = ListedSkill & { skill: Skill };

function listable(skill: Skill, features: Features, abilities: Abilities): Listed[] {
  const manifest = manifestIn(features, skill);
  const { readiness, missingBins, missingEnvVars, missingTools } = assess(
    skill.state,
    requirementsOf(manifest),
    abilities,
  );
  if (manifest.disableModelInvocation || (readiness !== 'active' && readiness !== 'not_ready')) return [];
  const { key } = skill;
  const { name = key, description, whenToUse, argumentHint: hint } = manifest;
  const missing = [...missingBins, ...missingEnvVars, ...missingTools];
  return [
    {
      skill,
      key,
      name,
      description: whenToUse ? `${description} ${whenToUse}` : description,
      hint,
      readiness,
      missing,
    },
  ];
}

/** The text that tells an agent, in its system prompt, which skills it has. */
@Injectable()
export class Listings {
  constructor(
    private readonly library: Library,
    private readonly contents: Contents,
    private readonly settings: OrgSettings,
  ) {}

  async render(caller: Caller, query: ListingQuery): Promise<string> {
    const features = await this.settings.features(caller);
    if (!features.isOn('ENABLE_SKILLS')) return '';
    const { budget = DEFAULT_LISTING_BUDGET, format } = query;
    const { served } = (await this.library.shelf(caller.head)).view(caller.view.scopes);
    const skills = served.flatMap((skill) => listable(skill, features, query));

    const { text, shown } = renderListing(skills, budget, format);
    if (features.isOn('progressive_skill_loading_v2')) return text;
    await this.addBodies(caller.orgId, skills.slice(0, shown), budget);
    return renderListing(skills, budget, format).text;
  }

  /** Fetches bodies only until they would fill the budget. */
  private async addBodies(orgId: string, skills: Listed[], budget: number): Promise<void> {
    let room = budget;
    for (const listed of skills) {
      if (room <= 0) return;
      listed.body = (await this.contents.open(orgId, listed.skill)).document.body;
      if (listed.body.length <= budget) room -= listed.body.length;
    }
  }
}
