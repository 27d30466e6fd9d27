import { Injectable } from '@nestjs/common';
import { isPluginKey, type Publication, type Receipt } from '#libs/shared/contracts';
import { Catalog, CatalogCache, type Head, type Snapshot } from '#libs/infra/event-store';
import { byText, quote, Refusal } from '#libs/shared/kernel';
import { assertPermission, GLOBAL_SCOPE, systemCaller, type Caller } from '#libs/tenancy/orgs';
import {
  atStable,
  deliveredName,
  SkillReadModel,
  ServedSkills,
  SkillWrites,
  type Skill,
  type SkillEntry,
} from '#libs/library/skills';
import type { PublicationState } from '../domain/publication.js';
import { publicationAggregate } from '../aggregates.js';

export const refOf = ({ slug }: Head, key: string): string => `${slug}/${key}`;

const covers = (publication: PublicationState | undefined, { standing }: SkillEntry): boolean =>
  !!standing && standing.origin.id === publication?.origin;

/** Which of the org's own skills anyone may have. */
@Injectable()
export class Publications {
  private readonly cache = new CatalogCache(this.catalog, publicationAggregate, {
    hydrate: (_orgId, entries) => entries,
  });
  private readonly offers = new WeakMap<readonly Skill[], { of: Snapshot<unknown>; skills: Skill[] }>();

  constructor(
    private readonly writes: SkillWrites,
    private readonly served: ServedSkills,
    private readonly library: SkillReadModel,
    private readonly catalog: Catalog,
  ) {}

  /** Published and served, by key. The same array comes back until either changes. */
  async offered(head: Head): Promise<readonly Skill[]> {
    const published = await this.cache.at(head);
    if (published.size === 0) return [];
    const served = await this.served.all(systemCaller(head));
    const known = this.offers.get(served);
    if (known?.of === published) return known.skills;
    const skills = served.filter((skill) => covers(published.get(deliveredName(skill)), skill.entry));
    this.offers.set(served, { of: published, skills });
    return skills;
  }

  /** With those that are not served at present, since they come back on offer with their next version. */
  async list(head: Head): Promise<Publication[]> {
    const snapshot = await this.library.snapshot(head);
    const items = [...(await this.cache.at(head)).values()].flatMap((publication) => {
      const { key, publishedAt } = publication;
      const [entry] = snapshot.entriesOf(key, [GLOBAL_SCOPE]);
      if (!entry || !(entry.withdrawn || covers(publication, entry))) return [];
      const version = snapshot.served(key, [GLOBAL_SCOPE])
        ? (atStable(entry).current?.version ?? null)
        : null;
      return { key, ref: refOf(head, key), version, publishedAt };
    });
    return items.sort(byText(({ key }) => key));
  }

  publish(caller: Caller, key: string): Promise<Receipt & { key: string }> {
    // Else a key that may read no skill could read it from the registry.
    assertPermission(caller, 'skill.use', 'Publishing');
    if (isPluginKey(key))
      throw new Refusal('invalid_request', 'A registry carries skills alone. Publish those of the plugin.');
    return this.writes.run(caller, key, 'org.admin', async (write) => {
      const entry = await write.entry();
      if (!entry?.standing) {
        throw new Refusal(
          'not_found',
          `The org's own scope has no approved version of ${quote(key)}. Install it there, or have it approved.`,
        );
      }
      if (entry.owner?.restricted) {
        throw new Refusal(
          'conflict',
          `${entry.key} is restricted to the team ${entry.owner.team}, so no registry offers it. End the restriction first.`,
        );
      }
      const facts = { key: entry.key, origin: entry.standing.origin.id };
      await write.changes.decide(publicationAggregate, deliveredName(entry), { type: 'publish', ...facts });
      return { key: entry.key };
    });
  }

  unpublish(caller: Caller, key: string): Promise<Receipt & { key: string }> {
    return this.writes.run(caller, key, 'org.admin', async (write) => {
      const { before } = await write.changes.decide(publicationAggregate, deliveredName({ key }), {
        type: 'unpublish',
      });
      const known = before ?? (await write.entry());
      if (!known) throw new Refusal('not_found', `There is no skill ${quote(key)}. Check the key.`);
      return { key: known.key };
    });
  }
}
