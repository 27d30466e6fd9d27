import { Injectable } from '@nestjs/common';
import {
  EVERYONE,
  projectHolder,
  teamHolder,
  type SelectionPreview,
  type SelectionPreviewRequest,
} from '#libs/shared/contracts';
import { summaryOf } from '#libs/formats/skill-format';
import { getOrInsert, Refusal } from '#libs/shared/kernel';
import { asTeam, isOrgOwner, noSuchTeam, roleIn, Teams, viewOf, type Caller } from '#libs/tenancy/orgs';
import { clientBudgets, tokensOf, type Advertised } from '../domain/client-budgets.js';
import { parseSelectors } from '../domain/selection.js';
import { includesOf, type Includes } from '../reading/includes.js';
import { Listings } from '../reading/listings.js';
import { hasKey, type ServedView } from '../reading/resolved-view.js';
import { deliveredName } from '../reading/served-skills.js';
import { SkillReadModel } from '../reading/skill-read-model.js';
import type { Skill } from '../reading/skill-snapshot.js';
import { Selections } from './selections.js';

const MOST_SKILLS_NAMED = 1000;

/** As the marketplace offers them: in their plugins, or else in the org's. Some only a user can invoke. */
export function advertisedIn({ served, plugins }: ServedView, org: string): Map<Skill, Advertised> {
  const namesInPlugins = new Map(
    plugins.flatMap(({ contents, skills }) =>
      skills.map(({ skill, name }) => [skill.key, `${contents.namespace}:${name}`] as const),
    ),
  );
  const all = new Map<Skill, Advertised>();
  for (const skill of served)
    if (!skill.revision.manifest.disableModelInvocation)
      all.set(skill, advertisedAs(skill, namesInPlugins.get(skill.key) ?? `${org}:${deliveredName(skill)}`));
  return all;
}

const adverts = new WeakMap<Skill['revision'], Advertised>();

/** Remembered, since a report asks for every skill in each team's view. */
function advertisedAs({ revision }: Skill, name: string): Advertised {
  const known = adverts.get(revision);
  if (known?.name === name) return known;
  const made = { name, description: revision.manifest.description, summary: summaryOf(revision.manifest) };
  adverts.set(revision, made);
  return made;
}

/** Tells what a selection would serve and cost, by the code that serves it. */
@Injectable()
export class SelectionPreviews {
  constructor(
    private readonly library: SkillReadModel,
    private readonly selections: Selections,
    private readonly listings: Listings,
    private readonly teams: Teams,
  ) {}

  async preview(caller: Caller, request: SelectionPreviewRequest): Promise<SelectionPreview> {
    const { team, project = null } = request;
    if (team && project)
      throw new Refusal(
        'invalid_request',
        'A preview is for a team or for a project. Leave one of them out.',
      );
    if (team && !(await this.teams.at(caller.head)).has(team)) throw noSuchTeam(team);
    const view = asTeam(viewOf({ project, profile: null }), team);
    const { own, includes } = await this.selectorsOf(caller, request);

    const readsRestricted = !!team && (isOrgOwner(caller) || !!roleIn(caller, team));
    const reader = (await this.library.snapshot(caller.head)).seenBy({
      teams: view.teams,
      project,
      readsAll: false,
      memberOf: readsRestricted ? view.teams : [],
    });
    const selected = reader.select(view.scopes, includes);

    const selectedBy = new Map<string, string[]>();
    const unmatched: string[] = [];
    const matching = reader.matchingIn(view.scopes);
    for (const selector of own) {
      const named = matching(selector).filter(({ key }) => hasKey(selected, key));
      if (named.length === 0) unmatched.push(selector);
      for (const { key } of named) getOrInsert(selectedBy, key, () => []).push(selector);
    }

    const advertised = advertisedIn(selected, caller.head.slug);
    const tokens = new Map([...advertised].map(([skill, each]) => [skill, tokensOf(each)]));
    return {
      skills: selected.served.slice(0, MOST_SKILLS_NAMED).map((skill) => ({
        key: skill.key,
        version: skill.revision.version,
        description: skill.revision.manifest.description,
        tokens: tokens.get(skill) ?? 0,
        by: selectedBy.get(skill.key) ?? [],
      })),
      plugins: selected.plugins.map(({ key }) => key),
      unmatched,
      total: selected.served.length,
      library: reader.view(view.scopes).served.length,
      tokens: [...tokens.values()].reduce((sum, each) => sum + each, 0),
      budgets: clientBudgets(
        [...advertised.values()],
        await this.listings.lengthOf({ ...caller, view }, selected.served),
      ),
    };
  }

  /** The holder's own selectors, as asked or else as saved, and all that would count with them. */
  private async selectorsOf(
    { head }: Caller,
    { team, project, include }: SelectionPreviewRequest,
  ): Promise<{ own: readonly string[]; includes: Includes }> {
    const saved = await this.selections.at(head);
    const holder = team ? teamHolder(team) : project ? projectHolder(project) : EVERYONE;
    const asked = include && parseSelectors(include).map(({ text }) => text);
    const own = asked === undefined ? (saved.get(holder)?.include ?? null) : asked;
    if (holder === EVERYONE) return { own: own ?? [], includes: asked === null ? null : [own ?? []] };
    const edited = { get: (each: string) => (each === holder ? { include: own } : saved.get(each)) };
    const includes = includesOf(edited, { teams: team ? [team] : [], project: project ?? null });
    return { own: own ?? [], includes };
  }
}
