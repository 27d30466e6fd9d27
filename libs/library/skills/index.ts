export { fixedFor } from './domain/fixed-versions.js';
export {
  flaggedIn,
  isOccupied,
  ownerOf,
  resolve,
  revisionOf,
  stateOf,
  type SkillEntry,
  type Standing,
} from './domain/entry.js';
export type { Revision, SkillEvent, SkillSettings } from './domain/events.js';
export { Contents, SKILLS_PER_FETCH } from './reading/contents.js';
export * from './reading/streamed-file.js';
export { needNotice } from './domain/plugin-need.js';
export { PluginNeeds } from './reading/plugin-needs.js';
export * from './reading/copy-watchers.js';
export * from './reading/identity.js';
export { findByKey } from './reading/keyed-lists.js';
export * from './reading/served-skills.js';
export type {
  Described,
  DescribedEntry,
  SnapshotReader,
  Skill,
  SkillSnapshot,
} from './reading/skill-snapshot.js';
export type { PluginView, ServedPlugin } from './reading/plugin-view.js';
export { refusalOfAudit, type Remote } from './intake/submit.js';
export { BUILTIN_PREFIX, BUILTINS } from './intake/builtins.js';
export {
  assertAllowedSource,
  assertSkillKey,
  Installer,
  receiptOrThrow,
  type InstallOutcome,
} from './intake/installer.js';
export { FourEyes, provenanceOf, type Provenance } from './four-eyes.js';
export * from './selection/listing-costs.js';
export { Listings } from './reading/listings.js';
export { Embeddings, type Meaning } from './search/embeddings.js';
export { listedAs } from './search/listed.js';
export * from './search/search-extensions.js';
export { Meanings } from './search/meanings.js';
export { SkillSearch } from './search/skill-search.js';
export { audienceOf, SkillReadModel } from './reading/skill-read-model.js';
export { BundleRemovers } from './purges.js';
export { DigestIndex, type Digests, type KnownFiles } from './reading/digest-index.js';
export { Commits } from './commits.js';
export type { RecallEvent } from './domain/recall.js';
export type { AlertEvent } from './domain/recall-alert.js';
export { RecallAlerts, type UseOfFiles } from './recall/recall-alerts.js';
export { Recalls } from './recall/recalls.js';
export { Renames } from './renames.js';
export { SkillWrites, type SkillWrite, type Writer } from './skill-writes.js';
export { SERVER } from './ownership/write-rights.js';
export { allowedIn, allowedOn, placeIn } from './ownership/allowed.js';
export { canSomewhere, mayChange, mayDo } from './ownership/write-rules.js';
export * from './skills.module.js';
export * from './intake/batch.js';
export { IgnoredFiles } from './intake/ignored-files.js';
export { recordFault } from './intake/uploads.js';
export { link, type Links } from './intake/plugin-links.js';
export { Importer, type ArchiveOptions, type OnProgress } from './intake/importer.js';
export { SkillFinder, type SkillRights } from './reading/skill-finder.js';
export { ReadAccess, ReadRights } from './reading/read-access.js';
export { isAuthorOf, mayRead, mayReadSome, maySee, visibleLayers } from './reading/read-rules.js';
export * from './authorship.js';
export { Auditor, basisOf, judgementOf, type Assessment } from './auditing/auditor.js';
export { currentOf, heldOf, type SkillHistory, type Version } from './domain/history.js';
export type { Authorship, CommitRecord, RecordedCommit } from './domain/commits.js';
export { lastFetched } from './domain/drift.js';
export { holdReasonsOf, isHeldFor, servedEarlyTo } from './domain/hold.js';
export { noSuchSkill, unpurgedVersionOf, versionOf } from './domain/refusals.js';
export { comparisonOf, describeRegression, openRegressionOf } from './domain/regression.js';
export { MAX_ARCHIVE_BYTES, withStatus } from './http/intake.controller.js';
export { ImportQuery, UploadedFile, SkillPageQuery, SkillScopeQuery } from './http/requests.js';
export { describeSetup, type ResultEvent } from './domain/evals/results.js';
export { EvalQueries } from './evals/eval-queries.js';
export { evalsStream } from './evals/aggregates.js';
export { Regressions } from './review/regressions.js';
export { SkillHistoryStore } from './history-store.js';
export { SkillNames } from './http/skill-names.js';
export {
  isStoredKey,
  recallAggregate,
  recallAlertAggregate,
  skillStreamId,
  streamOf,
  versionHolder,
} from './aggregates.js';
export * from './domain/version-events.js';
export { reviewScopes } from './reading/skill-queries.js';
export { readableText } from './reading/readable-text.js';
export { Reasons } from './review/reasons.js';
export { armOf, assignedEntry, atStable, isHeldOut } from './domain/arms.js';
export type { RolloutDecision } from './domain/rollout.js';
export { Holdouts } from './rollouts/holdouts.js';
export { Rollouts } from './rollouts/rollouts.js';
