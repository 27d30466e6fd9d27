import { Injectable } from '@nestjs/common';
import type { GetPromptResult, Prompt } from '@modelcontextprotocol/server';
import { withNeed } from '#libs/shared/contracts';
import { getOrInsert, oneLine, quote, Refusal } from '#libs/shared/kernel';
import type { Caller } from '#libs/tenancy/orgs';
import { deliveredDescription } from '#libs/formats/skill-format';
import {
  Contents,
  deliveredName,
  deliveredTitle,
  needNotice,
  PluginNeeds,
  ServedSkills,
  type Skill,
} from '#libs/library/skills';
import { ALL_ARGUMENTS, fillArguments } from './domain/prompt-text.js';
import { oncePerVersion, SkillPages, type SkillPage } from './skill-pages.js';

const PAGE_SIZE = 500;
const MAX_FILLED_CHARS = 2_000_000;

const isUserInvocable = ({ revision }: Skill) => revision.manifest.userInvocable;

function describe(skill: Skill, plugin: string | undefined): Prompt {
  const name = deliveredName(skill);
  const { description, arguments: declared, argumentHint } = skill.revision.manifest;
  const taken =
    declared.length > 0
      ? declared.map((argument) => ({ name: argument }))
      : [{ name: ALL_ARGUMENTS, description: argumentHint }];
  return {
    name,
    title: deliveredTitle(skill),
    description: oneLine(deliveredDescription(name, withNeed(description, plugin), '')),
    arguments: taken,
  };
}

/** One prompt for each skill that a user may invoke. Clients show them as slash commands. */
@Injectable()
export class SkillPrompts {
  private readonly pages = new SkillPages(this.pluginNeeds, PAGE_SIZE, oncePerVersion(describe));
  private readonly invocable = new WeakMap<readonly Skill[], Skill[]>();

  constructor(
    private readonly served: ServedSkills,
    private readonly contents: Contents,
    private readonly pluginNeeds: PluginNeeds,
  ) {}

  async list(caller: Caller, cursor: string | undefined): Promise<SkillPage> {
    const all = await this.served.all(caller);
    return this.pages.get(
      caller,
      getOrInsert(this.invocable, all, () => all.filter(isUserInvocable)),
      cursor,
    );
  }

  async get(caller: Caller, name: string, given: Record<string, string> = {}): Promise<GetPromptResult> {
    const skill = await this.served.one(caller, name);
    if (!skill || !isUserInvocable(skill))
      throw new Refusal('not_found', `There is no prompt ${quote(name)}. List the prompts again.`);
    const { body } = (await this.contents.open(caller.orgId, skill)).document;
    const text = fillArguments(
      body,
      skill.revision.manifest.arguments,
      new Map(Object.entries(given)),
      MAX_FILLED_CHARS,
    );
    if (text === undefined)
      throw new Refusal(
        'invalid_request',
        `The arguments would add over ${MAX_FILLED_CHARS} characters. Shorten them.`,
      );
    const plugin = await this.pluginNeeds.ofOne(caller, skill);
    await this.served.record(caller, 'load', 'mcp', [skill]);
    return {
      description: describe(skill, plugin).description,
      messages: [
        { role: 'user', content: { type: 'text', text: plugin ? `${needNotice(plugin)}\n\n${text}` : text } },
      ],
    };
  }
}
