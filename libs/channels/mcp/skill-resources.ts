import { isUtf8 } from 'node:buffer';
import { Injectable } from '@nestjs/common';
import type { ReadResourceResult, Resource } from '@modelcontextprotocol/server';
import { withNeed } from '#libs/shared/contracts';
import { oneLine, quote, Refusal } from '#libs/shared/kernel';
import type { Caller } from '#libs/tenancy/orgs';
import { deliveredDescription, isText, SKILL_FILE } from '#libs/formats/skill-format';
import { deliveredName, deliveredTitle, PluginNeeds, ServedSkills, type Skill } from '#libs/library/skills';
import { parseSkillUri, skillUri } from './domain/skill-uri.js';
import { hostedSkillFile } from './skill-file.js';
import { oncePerVersion, SkillPages, type SkillPage } from './skill-pages.js';

const PAGE_SIZE = 500;

export const FILE_TEMPLATE = {
  name: 'skill-file',
  uriTemplate: 'skill://{name}/{+path}',
  description: 'Any file of a skill. read_skill names its files.',
};

function describe(skill: Skill, plugin: string | undefined): Resource {
  const name = deliveredName(skill);
  const marked = withNeed(skill.revision.manifest.description, plugin);
  return {
    name,
    title: deliveredTitle(skill),
    description: oneLine(deliveredDescription(name, marked, '')),
    uri: skillUri(name, SKILL_FILE),
    mimeType: 'text/markdown',
  };
}

/** Each served skill's SKILL.md is listed; its other files are read by the template. */
@Injectable()
export class SkillResources {
  private readonly pages = new SkillPages(this.pluginNeeds, PAGE_SIZE, oncePerVersion(describe));

  constructor(
    private readonly served: ServedSkills,
    private readonly pluginNeeds: PluginNeeds,
  ) {}

  async list(caller: Caller, cursor: string | undefined): Promise<SkillPage> {
    return this.pages.get(caller, await this.served.all(caller), cursor);
  }

  async read(caller: Caller, uri: string): Promise<ReadResourceResult> {
    const { name, path } = parseSkillUri(uri);
    const skill = await this.served.one(caller, name);
    if (!skill)
      throw new Refusal('not_found', `No skill ${quote(name)} is available. List the resources again.`);
    const delivered = await this.served.file(caller.orgId, skill, path);
    const bytes = Buffer.from(
      path === SKILL_FILE ? (await hostedSkillFile(deliveredName(skill), delivered)).bytes : delivered,
    );
    await this.served.record(caller, 'load', 'mcp', [skill]);
    const content =
      isUtf8(bytes) && isText(bytes)
        ? { text: bytes.toString(), mimeType: /\.md$/i.test(path) ? 'text/markdown' : 'text/plain' }
        : { blob: bytes.toString('base64'), mimeType: 'application/octet-stream' };
    return { contents: [{ uri, ...content }] };
  }
}
