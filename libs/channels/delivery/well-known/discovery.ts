import { Injectable } from '@nestjs/common';
import { withNeed, type DiscoveredSkill, type DiscoveryIndex } from '#libs/shared/contracts';
import { Refusal } from '#libs/shared/kernel';
import type { Caller } from '#libs/tenancy/orgs';
import { tagOf, toJson, type TaggedJson } from '#libs/infra/platform';
import { deliveredDescription } from '#libs/formats/skill-format';
import { deliveredName, PluginNeeds, ServedSkills, type Skill } from '#libs/library/skills';
import { Archives, type Archive } from '../archives.js';
import { SkillCache, ViewCache } from '../caches.js';
import { RequestCoalescer } from './request-coalescer.js';

const SCHEMA = 'https://schemas.agentskills.io/discovery/0.2.0/schema.json';
const INDEXES_BYTES = 32 << 20;
const ENTRIES_BYTES = 32 << 20;

/** Clients show no field of ours, so the description says it too. */
function withPlugin(entry: DiscoveredSkill, needsPlugin: string | undefined): DiscoveredSkill {
  if (!needsPlugin) return entry;
  const description = deliveredDescription(entry.name, withNeed(entry.description, needsPlugin), '');
  return { ...entry, description, needsPlugin };
}

/** The well-known index of a view, and the archives that it names. */
@Injectable()
export class Discovery {
  private readonly indexes = new ViewCache<TaggedJson<DiscoveryIndex>>({
    maxBytes: INDEXES_BYTES,
    bytesOf: ({ json }) => json.length,
  });

  /** The `skills` CLI asks for every archive at once. Recorded together, they are one row and not hundreds. */
  private readonly downloads = new RequestCoalescer<Skill>();

  private readonly entries = new SkillCache<DiscoveredSkill>({
    maxBytes: ENTRIES_BYTES,
    bytesOf: (entry) => 2 * JSON.stringify(entry).length,
    makeEach: (orgId, skills) => this.describe(orgId, skills),
  });

  constructor(
    private readonly served: ServedSkills,
    private readonly archives: Archives,
    private readonly pluginNeeds: PluginNeeds,
  ) {}

  async index(caller: Caller): Promise<TaggedJson<DiscoveryIndex>> {
    const view = await this.served.view(caller);
    return this.indexes.get(caller.orgId, view, async () => {
      const skills = view.served;
      const entries = await this.entries.all(caller.orgId, skills);
      const needs = await this.pluginNeeds.of(caller, skills);
      const marked = entries.map((entry, at) => withPlugin(entry, needs.get(skills[at]?.key ?? '')));
      const json = toJson<DiscoveryIndex>({ $schema: SCHEMA, skills: marked });
      return { json, etag: `"${tagOf(json)}"` };
    });
  }

  /** Only an archive that the caller's index names now. After `onMade` it waits for the client's other requests. */
  async download(caller: Caller, name: string, file: string, onMade: () => void): Promise<Archive> {
    const skill = await this.served.one(caller, name);
    const isListed = skill && (await this.served.isSelected(caller, skill.key));
    if (!isListed || (await this.entries.get(caller.orgId, skill)).url !== `${name}/${file}`) {
      throw new Refusal('not_found', 'That archive is not served, or no longer. Read the index again.');
    }
    const archive = await this.archives.get(caller.orgId, skill);
    onMade();
    await this.downloads.add(`${caller.orgId} ${caller.actor} ${caller.agentId}`, name, skill, (skills) =>
      this.served.record(caller, 'download', 'well-known', skills),
    );
    return archive;
  }

  private async *describe(orgId: string, skills: readonly Skill[]): AsyncGenerator<DiscoveredSkill> {
    let at = 0;
    for await (const archives of this.archives.inBatches(orgId, skills)) {
      for (const { sha256, description } of archives) {
        const name = deliveredName(skills[at++] as Skill);
        yield {
          name,
          description,
          type: 'archive',
          url: `${name}/${sha256}.zip`,
          digest: `sha256:${sha256}`,
        };
      }
    }
  }
}
