export { CONNECTABLE, type Connectable, type Decision } from '#libs/shared/contracts';
export * from './agent-settings.js';
export * from './client.js';
export * from './command-line.js';
export * from './countdown.js';
export * from './conveniences.js';
export * from './errors.js';
export {
  AutomationsClient,
  DraftsClient,
  FollowsClient,
  LearnClient,
  LinksClient,
  MembersClient,
  OperatorClient,
  OutcomesClient,
  OverviewClient,
  SignInClient,
  SourcesClient,
  WebhooksClient,
} from './generated/calls.js';
export * from './hive-client.js';
export * from './managed-snippets.js';
export * from './org-client.js';
export * from './paging.js';
export * from './rpc-client.js';
export { connectionFor, type Connection, type Place, type Snippet } from './snippets.js';
export {
  etagOf,
  type CallOptions,
  type ClientOptions,
  type StreamOptions,
  type WriteOptions,
} from './transport.js';
export * from './trust.js';
export { normalizeUrl } from './url.js';
