import { Injectable } from '@nestjs/common';
import type { Abilities, ListingFit, ListingQuery } from '#libs/shared/contracts';
import { summaryOf } from '#libs/formats/skill-format';
import { getOrInsert } from '#libs/shared/kernel';
import { OrgSettings, type Caller, type Features } from '#libs/tenancy/orgs';
import {
  DEFAULT_LISTING_BUDGET,
  lengthOfListing,
  mostThatFit,
  renderListing,
  type ListedSkill,
  type Listing,
} from '../domain/listing.js';
import { assess, requirementsOf } from '../domain/readiness.js';
import { SkillSearch } from '../search/skill-search.js';
import { Contents } from './contents.js';
import { manifestIn } from './items.js';
import { countIn } from './keyed-lists.js';
import { PluginNeeds } from './plugin-needs.js';
import { SkillReadModel } from './skill-read-model.js';
import { ServedSkills } from './served-skills.js';
import type { Skill } from './skill-snapshot.js';

/** Of the caller's abilities, only its platform keeps a skill out; the others mark it as not ready. */
function isListed(skill: Skill, features: Features, { platform }: Abilities): boolean {
  const manifest = manifestIn(features, skill);
  const { readiness } = assess(skill.state, requirementsOf(manifest), { platform });
  return readiness === 'active' && !manifest.disableModelInvocation;
}

function toListed(skill: Skill, features: Features, abilities: Abilities, body?: string): ListedSkill {
  const manifest = manifestIn(features, skill);
  const { readiness, missingBins, missingEnvVars, missingTools } = assess(
    skill.state,
    requirementsOf(manifest),
    abilities,
  );
  const { key } = skill;
  const { name = key, argumentHint: hint } = manifest;
  const missing = [...missingBins, ...missingEnvVars, ...missingTools];
  return { key, name, description: summaryOf(manifest), hint, readiness, missing, body };
}

/** The text that tells an agent, in its system prompt, which skills it has. Its cost follows its budget. */
@Injectable()
export class Listings {
  /** For each view, by platform and flag: the first that are listed, and how many were looked at to find them. */
  private readonly firsts = new WeakMap<readonly Skill[], Map<string, { listed: Skill[]; seen: number }>>();

  constructor(
    private readonly library: SkillReadModel,
    private readonly search: SkillSearch,
    private readonly served: ServedSkills,
    private readonly contents: Contents,
    private readonly settings: OrgSettings,
    private readonly pluginNeeds: PluginNeeds,
  ) {}

  /** The text, and the skills whose bodies it holds. */
  async deliver(caller: Caller, query: ListingQuery): Promise<{ text: string; loaded: Skill[] }> {
    const { text, loaded: keys } = await this.compose(caller, query);
    if (keys.length === 0) return { text, loaded: [] };
    const snapshot = await this.library.snapshotFor(caller);
    const loaded = keys.flatMap((key) => snapshot.served(key, caller.view.scopes) ?? []);
    await this.served.record(caller, 'load', 'rest', loaded);
    return { text, loaded };
  }

  /** How much of the caller's view a listing with no options names. */
  async fit(caller: Caller): Promise<ListingFit> {
    const { shown, total } = await this.compose(caller, {});
    return { budget: DEFAULT_LISTING_BUDGET, shown, total };
  }

  /** Of a listing with no options that names all of these. */
  async lengthOf(caller: Caller, skills: readonly Skill[]): Promise<number> {
    const features = await this.settings.features(caller);
    const listed = skills.filter((skill) => isListed(skill, features, {}));
    const needs = await this.pluginNeeds.of(caller, listed.slice(0, mostThatFit(DEFAULT_LISTING_BUDGET)));
    return lengthOfListing(
      listed.map((skill) => ({ ...toListed(skill, features, {}), needsPlugin: needs.get(skill.key) })),
    );
  }

  private async compose(caller: Caller, query: ListingQuery): Promise<Listing & { total: number }> {
    const features = await this.settings.features(caller);
    if (!features.isOn('ENABLE_SKILLS')) return { text: '', shown: 0, loaded: [], total: 0 };
    const { budget = DEFAULT_LISTING_BUDGET, format } = query;
    const { first, total } = await this.choose(caller, features, query, mostThatFit(budget));
    function* entries(bodies: string[], needs?: Map<string, string>) {
      for (const [at, skill] of first.entries())
        yield { ...toListed(skill, features, query, bodies[at]), needsPlugin: needs?.get(skill.key) };
    }

    // A mark only makes an entry longer, so no skill that this leaves out has to be read.
    const unmarked = renderListing(entries([]), budget, format, total);
    const needs = await this.pluginNeeds.of(caller, first.slice(0, unmarked.shown));
    const brief = needs.size > 0 ? renderListing(entries([], needs), budget, format, total) : unmarked;
    if (features.isOn('progressive_skill_loading_v2')) return { ...brief, total };
    const bodies = await this.bodiesWithin(budget, caller.orgId, first.slice(0, brief.shown));
    return { ...renderListing(entries(bodies, needs), budget, format, total), total };
  }

  /** The first `limit` skills in the listing's order: those that match `q`, then the rest by key. */
  private async choose(
    caller: Caller,
    features: Features,
    query: ListingQuery,
    limit: number,
  ): Promise<{ first: Skill[]; total: number }> {
    const accept = (skill: Skill) => isListed(skill, features, query);
    const { served, found } = query.q?.trim()
      ? await this.search.rank(caller, query.q, { limit, accept, selectedOnly: true })
      : { served: await this.served.all(caller), found: [] };

    const variant = [query.platform, features.isOn('skill_manifest_v2')].join();
    const variants = getOrInsert(this.firsts, served, () => new Map());
    const known = getOrInsert(variants, variant, () => ({ listed: [], seen: 0 }));
    const { listed } = known;
    while (listed.length < limit && known.seen < served.length) {
      const skill = served[known.seen++] as Skill;
      if (accept(skill)) listed.push(skill);
    }

    const ordered = new Set([...found.map(({ skill }) => skill), ...listed.slice(0, limit)]);
    return { first: [...ordered].slice(0, limit), total: countIn(served, variant, accept) };
  }

  /** Fetches bodies only until they would fill the budget. */
  private async bodiesWithin(budget: number, orgId: string, skills: Skill[]): Promise<string[]> {
    const bodies: string[] = [];
    let room = budget;
    for (const skill of skills) {
      if (room <= 0) break;
      const { body } = (await this.contents.open(orgId, skill)).document;
      bodies.push(body);
      if (body.length <= budget) room -= body.length;
    }
    return bodies;
  }
}
