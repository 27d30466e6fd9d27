import { Injectable } from '@nestjs/common';
import type { SkillAddress } from '#libs/shared/contracts';
import { getOrInsert } from '#libs/shared/kernel';
import type { Head } from '#libs/infra/event-store';
import { GLOBAL_SCOPE } from '#libs/tenancy/orgs';
import { tokensOf, type Advertised } from '../domain/client-budgets.js';
import { includesOf } from '../reading/includes.js';
import type { ServedView } from '../reading/resolved-view.js';
import { SkillReadModel } from '../reading/skill-read-model.js';
import { advertisedIn } from './selection-previews.js';
import { Selections } from './selections.js';

export interface ListedCost extends SkillAddress {
  tokens: number;
}

export interface ListingCost {
  skills: readonly ListedCost[];
  tokens: number;
}

/** What skills cost in every session, counted as a selection's preview does. It hides no restricted skill. */
@Injectable()
export class ListingCosts {
  private readonly costs = new WeakMap<ServedView, ListingCost>();
  private readonly ofSkills = new WeakMap<Advertised, ListedCost>();

  constructor(
    private readonly library: SkillReadModel,
    private readonly selections: Selections,
  ) {}

  /** Each served skill in its own scope, if a model is told of it. */
  async ofLibrary(head: Head): Promise<ListedCost[]> {
    const snapshot = await this.library.snapshot(head);
    return snapshot.scopes().flatMap((scope) => this.costOf(snapshot.view([scope]), head).skills);
  }

  /** For someone in these teams, with the restricted skills of `memberOf`. Equal views give the same object. */
  async ofTeams(head: Head, teams: readonly string[], memberOf = teams): Promise<ListingCost> {
    const holders = { teams, project: null };
    const reader = (await this.library.snapshot(head)).seenBy({ ...holders, readsAll: false, memberOf });
    return this.costOf(
      reader.selected([GLOBAL_SCOPE], includesOf(await this.selections.at(head), holders)),
      head,
    );
  }

  private costOf(view: ServedView, { slug }: Head): ListingCost {
    return getOrInsert(this.costs, view, () => {
      const skills = Array.from(advertisedIn(view, slug), ([{ key, entry }, advertised]) =>
        getOrInsert(this.ofSkills, advertised, () => ({
          scope: entry.scope,
          key,
          tokens: tokensOf(advertised),
        })),
      );
      return { skills, tokens: skills.reduce((sum, { tokens }) => sum + tokens, 0) };
    });
  }
}
