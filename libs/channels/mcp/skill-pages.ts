import { getOrInsert, sha256 } from '#libs/shared/kernel';
import { pageOf, SharedWork } from '#libs/infra/platform';
import type { Caller } from '#libs/tenancy/orgs';
import { identityOf, type PluginNeeds, type Skill } from '#libs/library/skills';

const CACHE_BYTES = 32 << 20;

export interface SkillPage {
  /** A JSON array. */
  items: Buffer;
  /** MCP leaves it out at the end, where REST has null. */
  nextCursor: string | undefined;
}

/** The plugin's name, by the key of each skill that needs one. */
type Needs = ReadonlyMap<string, string>;

/** Gives the JSON of each item that is listed. It must follow from the skills' versions and their needs alone. */
type Describe = (skills: Skill[], needs: Needs, orgId: string) => string[] | Promise<string[]>;

/** The pages of one of MCP's lists. Each is written once, for all views that have the same versions on it. */
export class SkillPages {
  private readonly pages = new SharedWork<Buffer>({ maxBytes: CACHE_BYTES, bytesOf: ({ length }) => length });

  constructor(
    private readonly pluginNeeds: PluginNeeds,
    private readonly limit: number,
    private readonly describe: Describe,
  ) {}

  async get(caller: Caller, listed: readonly Skill[], cursor: string | undefined): Promise<SkillPage> {
    const { items: skills, nextCursor } = pageOf(listed, { cursor, limit: this.limit }, ({ key }) => key);
    const needs = await this.pluginNeeds.of(caller, skills);
    const id = sha256(JSON.stringify([skills.map(({ revision }) => identityOf(revision)), [...needs]]));
    const items = await this.pages.get(`${caller.orgId}/${id}`, async () =>
      Buffer.from(`[${(await this.describe(skills, needs, caller.orgId)).join()}]`),
    );
    return { items, nextCursor: nextCursor ?? undefined };
  }
}

/** Writes a version's item once, for all the pages that it is on. */
export function oncePerVersion(itemOf: (skill: Skill, plugin: string | undefined) => object): Describe {
  const written = new WeakMap<object, string>();
  return (skills, needs) =>
    skills.map((skill) => {
      const plugin = needs.get(skill.key);
      const write = () => JSON.stringify(itemOf(skill, plugin));
      return plugin ? write() : getOrInsert(written, skill.revision, write);
    });
}
