import { Injectable } from '@nestjs/common';
import type { Head } from '#libs/infra/event-store';
import { getOrInsert } from '#libs/shared/kernel';
import type { ServedView, Skill } from '#libs/library/skills';
import { ViewCache } from '../caches.js';
import { FolderTrees, type Outline } from './folder-trees.js';
import { writeMarketplace } from './marketplace-commit.js';
import type { WrittenObjects } from './objects.js';
import { entryOf, offersOf, renamesOf, withdrawnIn } from './plugin-offers.js';

const COMMITS_BYTES = 16 << 20;
const REPOSITORIES_BYTES = 64 << 20;
const BYTES_PER_FOLDER = 32;

/** One state of a view. It holds no skill's files. */
export interface Repository {
  commit: string;
  folders: readonly Outline[];
  /** The objects above those folders. */
  frame: WrittenObjects;
}

/** A listing may come to be held compressed as well. */
const bytesOf = ({ frame, folders }: Repository) =>
  frame.objects.reduce((sum, { size }) => sum + Math.ceil(1.5 * size), BYTES_PER_FOLDER * folders.length);

const versions = new WeakMap<ServedView, readonly Skill[]>();

/** The skills and plugins in a view's repository. */
export const versionsOf = (view: ServedView): readonly Skill[] =>
  view.plugins.length === 0
    ? view.served
    : getOrInsert(versions, view, () => [...view.served, ...view.plugins]);

/** Views as git repositories. */
@Injectable()
export class Marketplace {
  /** Most requests ask only for the commit, which is kept for far more views than their repositories can be. */
  private readonly commits = new ViewCache<{ commit: string }>({
    maxBytes: COMMITS_BYTES,
    bytesOf: ({ commit }) => commit.length,
  });

  private readonly repositories = new ViewCache<Repository>({ maxBytes: REPOSITORIES_BYTES, bytesOf });

  constructor(private readonly trees: FolderTrees) {}

  async commitOf(head: Head, view: ServedView): Promise<string> {
    const make = async () => ({ commit: (await this.repositoryOf(head, view)).commit });
    return (await this.commits.get(head.orgId, view, make)).commit;
  }

  repositoryOf(head: Head, view: ServedView): Promise<Repository> {
    return this.repositories.get(head.orgId, view, () => this.build(head, view));
  }

  private async build(head: Head, view: ServedView): Promise<Repository> {
    const { orgId, slug } = head;
    const offers = offersOf(view, slug);
    const skills = await this.trees.ofSkills(orgId, view.served);
    const { own, linked } = await this.trees.ofPlugins(head, offers);

    const looseKeys = view.loose.length < skills.length && new Set(view.loose.map(({ key }) => key));
    const isLoose = ({ folder }: Outline) => !looseKeys || looseKeys.has(folder.key);
    const { commit, ...frame } = await writeMarketplace({
      slug,
      loose: skills.filter(isLoose),
      others: skills.filter((skill) => !isLoose(skill)),
      plugins: offers.map((offer, at) => ({
        name: offer.name,
        tree: (own[at] as Outline).tree,
        entry: entryOf(offer),
      })),
      renames: renamesOf(offers, view, slug),
      withdrawn: withdrawnIn(view, slug),
    });
    return { commit, folders: [...skills, ...linked, ...own], frame };
  }
}
