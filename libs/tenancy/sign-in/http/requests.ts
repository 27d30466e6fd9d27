import { CommaList, Flag, Name, OneOf, optional, PageQuery, Text } from '#libs/infra/platform';
import { MAX_ACTOR_IDS, MEMBER_ROLES, type MemberRole } from '#libs/shared/contracts';
import { UUID } from '#libs/tenancy/orgs';

export class DeviceLoginRequest {
  @Name("The machine's name, which the person is shown.", {
    pattern: /^[\w.-]{1,100}$/,
    expects: '1 to 100 letters, digits, dots, underscores and hyphens',
  })
  client!: string;
}

export class UserCodeRequest {
  @Text('The code that the CLI shows. Case, spaces and hyphens do not matter.', { max: 32 })
  userCode!: string;
}

export class DeviceDecisionRequest extends UserCodeRequest {
  @Flag('True lets that CLI act as the caller.')
  confirm!: boolean;
}

export class DeviceCodeRequest {
  @Text('The secret with which the login began.', { max: 200 })
  deviceCode!: string;
}

export class McpAuthorizationRequest {
  @Text("The query of the client's authorization request.", { max: 8000 })
  query!: string;
}

export class McpConsentRequest extends McpAuthorizationRequest {
  @Flag("True lets the client act as the caller, with an agent's rights.")
  allow!: boolean;
}

export class ActorQuery {
  @CommaList(`At most ${MAX_ACTOR_IDS} ids of keys and members.`)
  ids?: readonly string[];
}

const ADDRESS = { pattern: /^(?=.{3,200}$)[^\s@\p{C}]+@[^\s@\p{C}]+$/u, expects: 'an e-mail address' };

export class Invitation {
  @Name('The provider must have verified it.', ADDRESS)
  email!: string;

  @OneOf('The role that they get.', MEMBER_ROLES)
  role!: MemberRole;
}

export class MemberRoleRequest {
  @OneOf('Null leaves the role to their groups, or withdraws an invitation.', MEMBER_ROLES, {
    nullable: true,
  })
  role!: MemberRole | null;
}

export class SessionQuery extends PageQuery {
  @Name('Only those of this member or key.', { pattern: UUID, expects: 'a UUID' }, optional)
  actor?: string;
}

/** Give one of the two. */
export class SignInRequest {
  @Text("An org's key, or the operator's token.", { max: 4096, ...optional })
  key?: string;

  @Text('The fragment of a sign-in link.', { max: 200, ...optional })
  link?: string;
}
