import { PERMISSIONS, ROLES, RUNNERS, type Permission, type Role, type Runner } from '#libs/shared/contracts';
import { Flag, Name, OneOf, optional, PageQuery, SomeOf, Text, Time } from '#libs/infra/platform';
import { AGENT_ID, MODEL, ORG_SLUG, SCOPE_NAME, TEAM_ID } from '../names.js';

/** For a change that can take away the org's last owner, or the caller's own way in. */
export class Forcible {
  @Flag('Go ahead even if the org is left without an owner, or you stop being one.', optional)
  force?: boolean;
}

export class KeyRotation {
  @Time(
    "When the key stops working. After a rotation, by default: the old key's lifetime, counted from now.",
    optional,
  )
  expiresAt?: string;

  @OneOf('For clients that accept only a UUID as a key.', ['uuid'], optional)
  format?: 'uuid';
}

export class KeyRequest extends KeyRotation {
  @Text('Who or what holds the key.', { max: 200 })
  name!: string;

  @OneOf('A named set of permissions. Give this or `permissions`.', ROLES, optional)
  role?: Role;

  @SomeOf('A set of its own, never more than its maker holds.', PERMISSIONS, optional)
  permissions?: Permission[];

  @Name(
    "Makes it this team's key: its role holds in that team alone, and its view is the team's.",
    TEAM_ID,
    optional,
  )
  team?: string;

  @Name("Binds the key to this project's view.", SCOPE_NAME, optional)
  project?: string;

  @Name("Binds the key to this profile's view.", SCOPE_NAME, optional)
  profile?: string;

  @Name('The agent that the key stands for.', AGENT_ID, optional)
  agentId?: string;

  @Flag(
    "Gives it the private memory of `agentId` as a whole. For a bot's keys, never for people's.",
    optional,
  )
  sharedMemory?: boolean;
}

export class OrgRequest {
  @Name("The org's name in URLs.", ORG_SLUG)
  slug!: string;
}

const PART_OF_SLUG = { pattern: /^[a-z0-9-]{1,100}$/, expects: 'a part of a slug: a-z, 0-9 and hyphens' };

export class OrgQuery extends PageQuery {
  @Name('Only orgs whose slug holds this.', PART_OF_SLUG, optional)
  q?: string;
}

export class ProfileRequest {
  @Name("The model that the profile's agent prefers.", MODEL, optional)
  model?: string;

  @OneOf(
    'Who runs its automations. Default: `pull` once a runner has asked for its work, else `model`.',
    RUNNERS,
    optional,
  )
  runner?: Runner;
}

export class EnrolmentRequest {
  @Text("The machine's name.", { max: 200 })
  name!: string;
}
