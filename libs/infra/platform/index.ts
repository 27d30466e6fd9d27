export * from './batched-reads.js';
export * from './clock.js';
export * from './config.js';
export { NO_ORG, OrgUnavailable } from './database/absent-org.js';
export * from './database/camel-case.js';
export { anyOf, Database, type AnyTx } from './database/database.js';
export { readMigrations } from './database/migrate.js';
export * from './database/outage.js';
export type * from './database/owned-tables.js';
export { isBehindPooler, poolerFixFor } from './database/pooler.js';
export * from './database/probe.js';
export { extend, Extends, ExtensionPoint } from './extensions.js';
export * from './feature.js';
export * from './http/adapter.js';
export * from './http/direct-routes.js';
export * from './http/download.js';
export * from './http/endpoint.js';
export * from './http/etag.js';
export * from './http/paced.js';
export * from './http/fields.js';
export * from './http/json-body.js';
export * from './http/json-text.js';
export * from './http/paging.js';
export * from './http/public-url.js';
export * from './http/problem.js';
export * from './http/request-end.js';
export * from './http/requests.js';
export {
  among,
  BOOLEAN,
  DIGEST,
  either,
  integerOf,
  listOf,
  objectOf,
  stringOf,
  type NameRule,
  type Rule,
} from './http/rules.js';
export * from './http/slow-upload.js';
export { firstFaultIn, InputPipe, jsonSchemaOf, parseInput } from './http/validation.js';
export * from './log.js';
export * from './metrics.js';
export * from './package-files.js';
export * from './platform.js';
export { Queues, type QueueName } from './queues.js';
export * from './redactor.js';
export * from './redis.js';
export * from './repeat.js';
export * from './secrets.js';
export * from './stored-secrets.js';
export * from './thread-pool.js';
export * from './spare-turns.js';
export * from './time-slices.js';
export * from './keyed-semaphore.js';
export * from './within.js';
export * from './group-commit.js';
export * from './org-cache.js';
export * from './shared-work.js';
