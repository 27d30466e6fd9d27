import {
  INDEXING_NOTICE,
  NOTHING_FITS_NOTICE,
  withNeed,
  type SearchHit,
  type ToolResult,
} from '#libs/shared/contracts';
import { summaryOf } from '#libs/formats/skill-format';
import type { Caller } from '#libs/tenancy/orgs';
import { ToolRegistry, type Tool } from '#libs/library/tools';
import { Content, Extends, Integer, optional } from '#libs/infra/platform';
import { escapedLine, nameBracket } from '../domain/listing.js';
import { flagsOf, SkillSearch, type Found } from './skill-search.js';

const DEFAULT_LIMIT = 10;
const MAX_LIMIT = 100;
const MAX_LINE_CHARS = 500;

const DESCRIPTION =
  'Find skills for a task, among all that you may use; the listing may show only some. A skill is a ' +
  'repeatable procedure: commands, preconditions, checks and rollback. Search before you work out a procedure ' +
  'yourself, then load the one that fits with read_skill.';

const NOTHING_FITS = `${NOTHING_FITS_NOTICE} Go on without a skill.`;

export class SearchSkillsArguments {
  @Content('The task in plain words. Name the tools, formats and products that it involves.', { min: 1 })
  query!: string;

  @Integer(`How many skills at most. Default: ${DEFAULT_LIMIT}.`, { min: 1, max: MAX_LIMIT, ...optional })
  limit?: number;
}

function textOf(found: Found[], hits: SearchHit[]): string {
  if (found.length === 0) return 'No skill matches. Try other words for the task, or go on without a skill.';
  const lines = found.map(
    ({ skill: { key, revision } }, at) =>
      `- ${key}: ${escapedLine(withNeed(summaryOf(revision.manifest), hits[at]?.needsPlugin), MAX_LINE_CHARS)}${nameBracket(revision.manifest.name)}${hits[at]?.selected === false ? ' (selected: false)' : ''}`,
  );
  return ['Best match first. If one fits, call read_skill with its key before you follow it.', ...lines].join(
    '\n',
  );
}

@Extends(ToolRegistry)
export class SearchSkillsTool implements Tool<SearchSkillsArguments> {
  readonly name = 'search_skills';
  readonly description = DESCRIPTION;
  readonly needs = 'skill.use';
  readonly readOnly = true;
  readonly flag = 'ENABLE_SKILLS';
  readonly input = SearchSkillsArguments;

  constructor(private readonly search: SkillSearch) {}

  async run(caller: Caller, { query, limit = DEFAULT_LIMIT }: SearchSkillsArguments): Promise<ToolResult> {
    const ranking = await this.search.ask(caller, query, {
      limit,
      accept: ({ revision }) => !revision.manifest.disableModelInvocation,
    });
    const found = ranking.nothingFits ? [] : ranking.found;
    const items = await this.search.hitsOf(caller, found);
    const flags = flagsOf(ranking);
    const text = flags.nothingFits ? NOTHING_FITS : textOf(found, items);
    return { items, ...flags, text: flags.indexing ? `${text}\n${INDEXING_NOTICE}` : text };
  }
}
