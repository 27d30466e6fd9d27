import { IntersectionType } from '@nestjs/swagger';
import {
  PLATFORMS,
  REPORTED_REFUSALS,
  SKILL_STATES,
  type Platform,
  type SkillState,
} from '#libs/shared/contracts';
import {
  CommaList,
  Content,
  DIGEST,
  Flag,
  Integer,
  Name,
  Names,
  Nested,
  NestedOrFalse,
  OneOf,
  optional,
  PageQuery,
  ScopeQuery,
  Text,
} from '#libs/infra/platform';
import { TEAM_ID } from '#libs/tenancy/orgs';
import { DEFAULT_LISTING_BUDGET } from '../domain/listing.js';
import { RolloutRequest } from './rollout.requests.js';

export const AsOf = () =>
  Text(
    'The library as it was at this time, or after the commit at this position in the log. Needs `history.read`.',
    { max: 40, ...optional },
  );
const OneScope = () =>
  Text('One scope of the view alone, such as `global` or `project:web`. Needs `history.read`.', {
    max: 80,
    ...optional,
  });
const Force = () =>
  Flag(
    'Take over a key that another source holds, or replace an edit made here or a held version of someone else.',
    optional,
  );
const Supersede = () => Flag('Replace a held version that someone else submitted.', optional);
const Version = (description: string) => Integer(description, { min: 1, ...optional });

export class UploadedFile {
  @Content('Relative to the skill, with forward slashes.')
  path!: string;

  @Content("The file's bytes, in the given encoding.")
  content!: string;

  @OneOf('Default: utf8.', ['utf8', 'base64'], optional)
  encoding?: 'utf8' | 'base64';

  @Flag('The execute bit.', optional)
  executable?: boolean;
}

export class FilesRequest {
  @Nested("All of the skill's files, SKILL.md among them.", UploadedFile, { list: true })
  files!: UploadedFile[];
}

/** A caller cannot claim a source of higher trust for its own upload. */
const LOCAL_SOURCE = {
  pattern: /^local:.{1,2000}$/,
  expects: '"local:" and the path that the files came from',
};

export class PluginSkillKey {
  @Content("The skill's folder within the plugin.")
  path!: string;

  @Name("The skill's key.", { pattern: /^(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*$/, expects: "a skill's key" })
  key!: string;
}

export class SkillUpload extends FilesRequest {
  @Name(
    'Where the files came from. Without it, the upload edits whatever holds the key.',
    LOCAL_SOURCE,
    optional,
  )
  source?: string;

  @Names(
    'For a skill: the keys of the plugins that it comes with.',
    {
      pattern: /^plugin:(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*$/,
      expects: "a plugin's key, such as plugin:deploy",
    },
    optional,
  )
  plugins?: string[];

  @Nested(
    "For a plugin: its skills' keys. Default: the key that a folder had, or else its name.",
    PluginSkillKey,
    { list: true, ...optional },
  )
  skills?: PluginSkillKey[];

  @Force()
  force?: boolean;

  @Supersede()
  supersede?: boolean;

  @Flag(
    'Replace the latest version, though you are served an older, fixed one. If-Match does so too.',
    optional,
  )
  replaceLatest?: boolean;

  @NestedOrFalse(
    'Give it to people in steps. False gives it to everyone. Default: as the policy says.',
    RolloutRequest,
  )
  rollout?: RolloutRequest | false;
}

export class RefusalReport {
  @OneOf('Why the skill could not be sent.', REPORTED_REFUSALS)
  code!: (typeof REPORTED_REFUSALS)[number];

  @Text('The cause and the fix, as the list of skipped skills shows them.', { max: 2000 })
  reason!: string;
}

export class ImportQuery {
  @Text("The archive's file name. It names the source, and a skill that lies at the top.", {
    max: 255,
    ...optional,
  })
  name?: string;

  @Force()
  force?: boolean;

  @Flag('Replace the latest versions, though you are served older, fixed ones.', optional)
  replaceLatest?: boolean;
}

export class Decision {
  @Name('The digest of the version that was reviewed.', DIGEST)
  digest!: string;

  @Text('Why. It shows in the activity feed.', { max: 2000, ...optional })
  reason?: string;
}

export class Approval extends Decision {
  @NestedOrFalse(
    'Give it to people in steps. False gives it to everyone. Default: as its upload or the policy says.',
    RolloutRequest,
  )
  rollout?: RolloutRequest | false;

  @Flag(
    "Serve it without the passing evals that the policy demands. For the org's owners, with a `reason`.",
    optional,
  )
  overrideEvals?: boolean;
}

export class VersionRequest {
  @Integer('The version, counted from 1.', { min: 1 })
  version!: number;
}

export class RollbackRequest extends VersionRequest {
  @Supersede()
  supersede?: boolean;
}

export class ReasonedVersionRequest extends VersionRequest {
  @Text('Why. It shows in the activity feed.', { max: 2000 })
  reason!: string;
}

export class Dismissal extends VersionRequest {
  @Text('Why. It shows in the activity feed.', { max: 2000, ...optional })
  reason?: string;
}

export class SkillListQuery extends IntersectionType(PageQuery, ScopeQuery) {
  @Text('Only skills of this category.', { max: 200, ...optional })
  category?: string;

  @OneOf(
    'Default: those that agents are served. `pending` gives the held versions.',
    [...SKILL_STATES, 'all'],
    optional,
  )
  state?: SkillState | 'all';

  @AsOf()
  asOf?: string;

  @Flag('Also those that the selection leaves out. Each item then has `selected`.', optional)
  all?: boolean;

  @Flag('Add who submitted and who approved each version. Needs `history.read`.', optional)
  attribution?: boolean;
}

/** A page of one of a skill's lists. */
export class SkillScopeQuery extends ScopeQuery {
  @OneScope()
  scope?: string;
}

export class SkillPageQuery extends PageQuery {
  @OneScope()
  scope?: string;
}

export class VersionListQuery extends SkillPageQuery {
  @AsOf()
  asOf?: string;
}

export class ReviewQuery extends ScopeQuery {
  @OneScope()
  scope?: string;

  @Version('Default: the one that waits, or else the newest.')
  version?: number;
}

export class VersionQuery extends ScopeQuery {
  @OneScope()
  scope?: string;

  @Version('Default: the served one. Any other needs `history.read`.')
  version?: number;

  @AsOf()
  asOf?: string;
}

/** What the caller has. Whatever it leaves unsaid counts as met. */
export class Abilities {
  @OneOf("The caller's platform.", PLATFORMS, optional)
  platform?: Platform;

  @CommaList('The tools that the caller has.')
  tools?: string[];

  @CommaList('The programs that the caller has.')
  bins?: string[];

  @CommaList('The names of the environment variables that the caller has.')
  env?: string[];
}

export class SkillDetailQuery extends IntersectionType(VersionQuery, Abilities) {}

export class ListingQuery extends IntersectionType(Abilities, ScopeQuery) {
  @Integer(`The most characters that the text may have. Default: ${DEFAULT_LISTING_BUDGET}.`, {
    min: 0,
    max: 10_000_000,
    ...optional,
  })
  budget?: number;

  @OneOf('Default: text.', ['text', 'xml'], optional)
  format?: 'text' | 'xml';

  @Content('The task at hand. Skills that match it come first, the best at the top.', optional)
  q?: string;
}

export class SearchQuery extends IntersectionType(PageQuery, ScopeQuery) {
  @Content('What to look for, in plain words. Nothing in it is syntax.')
  q!: string;

  @Flag('False keeps no record of the search, as for a box that searches while someone types.', optional)
  record?: boolean;

  @Flag('True gives the nearest skills even if nothing fits.', optional)
  nearest?: boolean;
}

export class DiffQuery extends ScopeQuery {
  @OneScope()
  scope?: string;

  @Version('Default: the current version if `to` is held, else the one before `to`.')
  from?: number;

  @Version('Default: the newest version.')
  to?: number;
}

export class WaiverRequest {
  @Name("The finding's id.", { pattern: /^[0-9a-f]{24}$/, expects: "a finding's id: 24 hex digits" })
  finding!: string;

  @Text('Why it is harmless.', { max: 2000 })
  reason!: string;
}

export class OwnerRequest {
  @Name("The team's id, or null for none.", TEAM_ID, { nullable: true })
  team!: string | null;

  @Flag("Only that team and the org's owners can find or read it. Default: as it was.", optional)
  restricted?: boolean;
}
