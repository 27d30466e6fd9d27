import { DEFAULT_DRAFT_DOCS, MAX_DRAFT_DOCS, type Scope } from '#libs/shared/contracts';
import { GLOBAL_SCOPE, SCOPE_NAME } from '#libs/tenancy/orgs';
import { Content, Flag, Integer, Name, Nested, optional, Text } from '#libs/infra/platform';
import { UploadedFile } from '#libs/library/skills';

const SCOPE = {
  pattern: new RegExp(`^(?:${GLOBAL_SCOPE}|(?:project|profile):${SCOPE_NAME.pattern.source.slice(1, -1)})$`),
  expects: `${GLOBAL_SCOPE}, project:<name> or profile:<name>`,
};

export class GenerateRequest {
  @Text(
    "Whose runs to read, or `*` for all. Default: the key's agent, else `default`, or all if that has none.",
    { max: 1000, ...optional },
  )
  agentId?: string;

  @Integer(
    `How many of the newest documents to read. Default: ${DEFAULT_DRAFT_DOCS}, and those with steps among the newest ${MAX_DRAFT_DOCS}.`,
    {
      min: 1,
      max: MAX_DRAFT_DOCS,
      ...optional,
    },
  )
  maxDocs?: number;
}

/** Exactly one of these. */
export class DraftEdit {
  @Content(
    'What follows the frontmatter of SKILL.md. If it starts with frontmatter, the whole file.',
    optional,
  )
  body?: string;

  @Content('The whole SKILL.md.', optional)
  content?: string;

  @Nested("All of the draft's files, SKILL.md among them.", UploadedFile, { list: true, ...optional })
  files?: UploadedFile[];
}

export class PublishRequest {
  @Flag('Replace a skill that has the key.', optional)
  force?: boolean;

  @Name("The skill's scope, such as `global` for the whole org. Default: the draft's.", SCOPE, optional)
  to?: Scope;

  @Flag('Publish it although its text was cut off.', optional)
  acceptIncomplete?: boolean;
}
