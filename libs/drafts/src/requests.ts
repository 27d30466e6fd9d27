import {
  DEFAULT_DRAFT_DOCS,
  MAX_DRAFT_DOCS,
  type DraftEdit,
  type GenerateRequest,
  type UploadedFile,
} from '#libs/contracts';
import { Content, Flag, Integer, Nested, Text } from '#libs/platform';
import { FileBody } from '#libs/skills';

const optional = { optional: true };

export class GenerateBody implements GenerateRequest {
  @Text("Whose runs to read. Default: the key's agent, else `default`.", { max: 1000, optional: true })
  agentId?: string;

  @Integer(`How many of the newest documents to read. Default: ${DEFAULT_DRAFT_DOCS}.`, {
    min: 1,
    max: MAX_DRAFT_DOCS,
    optional: true,
  })
  maxDocs?: number;
}

export class DraftEditBody implements DraftEdit {
  @Content(
    'What follows the frontmatter of SKILL.md. If it starts with frontmatter, the whole file.',
    optional,
  )
  body?: string;

  @Content('The whole SKILL.md.', optional)
  content?: string;

  @Nested("All of the draft's files, SKILL.md among them.", FileBody, { list: true, optional: true })
  files?: UploadedFile[];
}

export class PublishOptions {
  @Flag('Replace a skill that has the key.', optional)
  force?: boolean;
}
