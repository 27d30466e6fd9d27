import { PickType } from '@nestjs/swagger';
import { ArrayMaxSize } from 'class-validator';
import {
  DEFAULT_LINK_DAYS,
  FOLDER_FORMS,
  MAX_FOLDERS_PER_ARCHIVE,
  MAX_FOLDERS_PER_FETCH,
  MAX_PAGE_SIZE,
  type FolderForm,
} from '#libs/shared/contracts';
import { isObject } from '#libs/shared/kernel';
import {
  DIGEST,
  Field,
  Flag,
  Integer,
  Name,
  Nested,
  OneOf,
  optional,
  Text,
  Time,
  type Rule,
} from '#libs/infra/platform';
import { SCOPE_NAME, TEAM_ID } from '#libs/tenancy/orgs';

const LONGEST_KEY = 200;

export class FolderIndexQuery {
  @Flag('Also the skills outside the selection.', optional)
  all?: boolean;
}

export class FolderQuery {
  @OneOf('The files as agents receive them (the default), or as they were uploaded.', FOLDER_FORMS, optional)
  form?: FolderForm;

  @Name('From `POST /folders/fetches`, which has recorded this download already.', DIGEST, optional)
  ticket?: string;
}

export class WantedFolder {
  @Text("The skill's key.", { max: LONGEST_KEY })
  key!: string;

  @Name('Its digest in the index.', DIGEST)
  digest!: string;
}

export class FolderFetchRequest {
  @Nested('The skills that are about to be downloaded.', WantedFolder, { list: true })
  @ArrayMaxSize(MAX_FOLDERS_PER_FETCH, {
    message: `must be a list of at most ${MAX_FOLDERS_PER_FETCH} skills`,
  })
  items!: WantedFolder[];
}

const isWanted = (item: unknown) =>
  isObject(item) &&
  typeof item.key === 'string' &&
  item.key.length <= LONGEST_KEY &&
  typeof item.digest === 'string' &&
  DIGEST.pattern.test(item.digest);

/** One rule for the whole list: a request class for each of its thousands of items would cost more than their files. */
const WANTED: Rule<WantedFolder[]> = {
  test: (value): value is WantedFolder[] =>
    Array.isArray(value) && value.length <= MAX_FOLDERS_PER_ARCHIVE && value.every(isWanted),
  schema: { type: WantedFolder, isArray: true, maxItems: MAX_FOLDERS_PER_ARCHIVE },
  expects: `a list of at most ${MAX_FOLDERS_PER_ARCHIVE} skills, each with a key and a digest of ${DIGEST.expects}`,
};

export class FolderArchiveRequest extends PickType(FolderQuery, ['form']) {
  @Field('The skills to send, in this order.', WANTED)
  items!: WantedFolder[];
}

export class LinkRequest {
  @Text('Who or what uses the link.', { max: 200, ...optional })
  name?: string;

  @Name("Gives the link this project's view.", SCOPE_NAME, optional)
  project?: string;

  @Name("Gives the link this profile's view.", SCOPE_NAME, optional)
  profile?: string;

  @Name("Gives the link this team's selection, fixed versions and restricted skills.", TEAM_ID, optional)
  team?: string;

  @Time(`When the link stops working. Default: in ${DEFAULT_LINK_DAYS} days.`, optional)
  expiresAt?: string;
}

const WORDS = { pattern: /^[\s\S]{0,1000}$/, expects: 'text of at most 1000 characters' };

export class RegistrySearchQuery {
  @Name('What to look for. Without it, every skill is listed.', WORDS, optional)
  q?: string;

  @Integer(`How many skills at most. Default: ${MAX_PAGE_SIZE}.`, { min: 1, max: MAX_PAGE_SIZE, ...optional })
  limit?: number;
}
