import { AGENT_ID, SCOPE_NAME, TEAM_ID, UUID } from '#libs/tenancy/orgs';
import { Selectors, Versions } from '#libs/tenancy/teams';
import { Field, Flag, listOf, Name, optional, PageQuery, stringOf, Text } from '#libs/infra/platform';
import { AsOf } from './requests.js';

export class ProjectRequest {
  @Selectors(
    'What its agents are served: keys, globs of keys, `tag:`, `owner:` and `plugin:`. Null: no selection.',
  )
  include?: string[] | null;

  @Versions('The approved version at which it stays, by key.')
  versions?: Record<string, number> | null;
}

export class EveryoneRequest {
  @Field(
    'What is added to every selection: keys, globs of keys, `tag:`, `owner:` and `plugin:`.',
    listOf(stringOf()),
  )
  include!: string[];
}

export class SelectionPreviewRequest {
  @Name("The team whose selection it is. With no team and no project, it is everyone's.", TEAM_ID, optional)
  team?: string;

  @Name('The project whose selection it is.', SCOPE_NAME, optional)
  project?: string;

  @Selectors('The selectors to try. Default: the saved ones. Null: no selection.')
  include?: string[] | null;
}

const HOLDER = { pattern: /^(team|project):[\w.-]{1,64}$/, expects: 'team:<id> or project:<name>' };

export class FixedVersionQuery extends PageQuery {
  @Name('Only those of one team or project, such as `team:payments`.', HOLDER, optional)
  holder?: string;

  @Text('Only those of one skill or plugin.', { max: 80, ...optional })
  key?: string;

  @Flag('Only those that are behind the current version, or only the others.', optional)
  behind?: boolean;
}

const ID = { pattern: UUID, expects: 'an id' };

export class ServedQuery extends PageQuery {
  @Name("A member's id. Give at most one of `member`, `key` and `team`. Default: the caller.", ID, optional)
  member?: string;

  @Name("A key's id. It may have been revoked since.", ID, optional)
  key?: string;

  @Name("A team's id, for what that team alone is served.", TEAM_ID, optional)
  team?: string;

  @Name(
    'An agent, as `X-Agent-Id` names it. With `key` or `team`, it asked with that key or in that team.',
    AGENT_ID,
    optional,
  )
  agent?: string;

  @Text('A person, as `X-Skillhive-Person` names them. It may come with `key` or `team` too.', {
    max: 320,
    ...optional,
  })
  person?: string;

  @Name('As they were served in this project.', SCOPE_NAME, optional)
  project?: string;

  @Name('As they were served in this profile.', SCOPE_NAME, optional)
  profile?: string;

  @Text('Only the skill or plugin with this key.', { max: 80, ...optional })
  skill?: string;

  @AsOf()
  asOf?: string;
}
