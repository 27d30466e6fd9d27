import { Injectable } from '@nestjs/common';
import {
  SKILL_LIMITS,
  type SkillFrontmatter,
  type SkillResourceEntry,
} from '@modelcontextprotocol/server/ext/skills';
import { quote, Refusal, sha256 } from '#libs/shared/kernel';
import type { Caller } from '#libs/tenancy/orgs';
import { SKILL_FILE } from '#libs/formats/skill-format';
import {
  deliveredName,
  PluginNeeds,
  ServedSkills,
  wholeFile,
  type Skill,
  type StreamedFile,
} from '#libs/library/skills';
import { SkillCache } from '#libs/channels/delivery';
import { parseSkillUri, skillUri } from './domain/skill-uri.js';
import { hostedSkillFile } from './skill-file.js';
import { SkillPages, type SkillPage } from './skill-pages.js';

const CACHE_BYTES = 64 << 20;
/** An entry names every file, so pages are shorter than those of resources. */
const PAGE_SIZE = 100;

interface Entry {
  uri: string;
  frontmatter: SkillFrontmatter | undefined;
  resources: SkillResourceEntry[];
}

const suitsEveryHost = ({ frontmatter, resources }: Entry) =>
  !!frontmatter &&
  resources.length <= SKILL_LIMITS.files &&
  resources.reduce((sum, { size }) => sum + size, 0) <= SKILL_LIMITS.bytes;

/** The frontmatter must equal the file's, so the mark stands beside it. */
const withPlugin = (entry: Entry, plugin: string | undefined) =>
  plugin ? { ...entry, _meta: { 'skillhive/needsPlugin': plugin } } : entry;

/** The entries of the skills extension. They hold no content, so reading one is neither a load nor a download. */
@Injectable()
export class SkillEntries {
  private readonly entries = new SkillCache<Entry>({
    maxBytes: CACHE_BYTES,
    bytesOf: (entry) => 2 * JSON.stringify(entry).length,
    makeEach: (orgId, skills) => this.describe(orgId, skills),
  });

  private readonly pages = new SkillPages(this.pluginNeeds, PAGE_SIZE, async (skills, needs, orgId) => {
    const entries = await this.entries.all(orgId, skills);
    const marked = entries.map((entry, at) => withPlugin(entry, needs.get(skills[at]?.key ?? '')));
    return marked.filter(suitsEveryHost).map((entry) => JSON.stringify(entry));
  });

  constructor(
    private readonly served: ServedSkills,
    private readonly pluginNeeds: PluginNeeds,
  ) {}

  async list(caller: Caller, cursor: string | undefined): Promise<SkillPage> {
    return this.pages.get(caller, await this.served.all(caller), cursor);
  }

  /** Also answers for a skill that is too large to be listed, since a host may support more. */
  async get(caller: Caller, uri: string) {
    const { name, path } = parseSkillUri(uri);
    const served = path === SKILL_FILE ? await this.served.one(caller, name) : undefined;
    if (!served || deliveredName(served) !== name)
      throw new Refusal('not_found', `No skill is served at ${quote(uri)}. List the skills again.`);
    const skill = await this.entries.get(caller.orgId, served);
    if (!skill.frontmatter)
      throw new Refusal('invalid_request', `Hosts cannot parse the frontmatter of ${name}. Call read_skill.`);
    return { skill: withPlugin(skill, await this.pluginNeeds.ofOne(caller, served)) };
  }

  private async *describe(orgId: string, skills: readonly Skill[]): AsyncGenerator<Entry> {
    for await (const [skill, files] of this.served.filesOfEach(orgId, skills)) {
      const name = deliveredName(skill);
      const delivered = await wholeFile(files.find(({ path }) => path === SKILL_FILE) as StreamedFile);
      const { bytes, frontmatter } = await hostedSkillFile(name, delivered.bytes);
      const resources = files.map((file) => {
        const { sha256: digest, size } =
          file.path === SKILL_FILE ? { sha256: sha256(bytes), size: bytes.length } : file;
        return { uri: skillUri(name, file.path), digest: `sha256:${digest}`, size };
      });
      yield { uri: skillUri(name, SKILL_FILE), frontmatter, resources };
    }
  }
}
