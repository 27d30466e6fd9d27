import type { Scope, ScopeQuery } from '#libs/shared/contracts';
import {
  BlueprintsClient,
  CuratorClient,
  FoldersClient,
  InstallsClient,
  MemoryClient,
  RunnersClient,
  RunsClient,
  SkillsClient,
} from './conveniences.js';
import * as generated from './generated/calls.js';
import { Resource } from './resource.js';
import type { Transport } from './transport.js';

/** The project or profile that a response's `scope` names. */
export function scopeQueryOf(scope: Scope): ScopeQuery {
  const name = scope.slice(scope.indexOf(':') + 1);
  if (scope.startsWith('project:')) return { project: name };
  return scope.startsWith('profile:') ? { profile: name } : {};
}

/** One org's calls, in groups. Those built on `scoped` act in the client's scope, and the others on the whole org. */
export class OrgClient extends generated.OrgClient {
  private readonly scoped = this.routes.inScope();

  readonly skills = new SkillsClient(this.scoped);
  readonly plugins = new generated.PluginsClient(this.scoped);
  readonly comments = new generated.CommentsClient(this.scoped);
  readonly evals = new generated.EvalsClient(this.scoped);
  readonly inbox = new generated.InboxClient(this.scoped);
  readonly folders = new FoldersClient(this.scoped);
  readonly follows = new generated.FollowsClient(this.scoped);
  readonly sources = new generated.SourcesClient(this.scoped);
  readonly installs = new InstallsClient(this.scoped);
  readonly runs = new RunsClient(this.scoped);
  readonly memory = new MemoryClient(this.scoped);
  readonly outcomes = new generated.OutcomesClient(this.scoped);
  readonly rollouts = new generated.RolloutsClient(this.scoped);
  readonly holdouts = new generated.HoldoutsClient(this.scoped);
  readonly demand = new generated.DemandClient(this.scoped);
  readonly drafts = new generated.DraftsClient(this.scoped);
  readonly learn = new generated.LearnClient(this.scoped);
  readonly curator = new CuratorClient(this.scoped);
  readonly automations = new generated.AutomationsClient(this.scoped);
  readonly runners = new RunnersClient(this.scoped);

  readonly blueprints = new BlueprintsClient(this.routes);
  readonly devices = new generated.DevicesClient(this.routes);
  readonly limits = new generated.LimitsClient(this.routes);
  readonly links = new generated.LinksClient(this.routes);
  readonly members = new generated.MembersClient(this.routes);
  readonly overview = new generated.OverviewClient(this.routes);
  readonly teams = new generated.TeamsClient(this.routes);
  readonly selections = new generated.SelectionsClient(this.routes);
  readonly webhooks = new generated.WebhooksClient(this.routes);

  constructor(
    private readonly transport: Transport,
    readonly org: string,
    scope: ScopeQuery,
  ) {
    super(new Resource(transport, { params: { org }, scope }));
  }

  /** The same org, seen from another scope. */
  in(scope: ScopeQuery): OrgClient {
    return new OrgClient(this.transport, this.org, scope);
  }
}
