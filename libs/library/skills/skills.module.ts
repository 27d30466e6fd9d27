import { Aggregates, Projections } from '#libs/infra/event-store';
import { extend, Feature } from '#libs/infra/platform';
import { Meters } from '#libs/tenancy/limits';
import { dependant, ProfileDependants, TeamDependants } from '#libs/tenancy/orgs';
import { recallAggregate, recallAlertAggregate, selectionAggregate, skillAggregate } from './aggregates.js';
import { AuditQueries } from './auditing/audit-queries.js';
import { Auditor } from './auditing/auditor.js';
import { LlmReviewer } from './auditing/llm-reviewer.js';
import { Rescans } from './auditing/rescans.js';
import { Waivers } from './auditing/waivers.js';
import { revisionOf } from './domain/entry.js';
import { evalsAggregate } from './evals/aggregates.js';
import { EvalCommands } from './evals/eval-commands.js';
import { EvalErasure } from './evals/eval-erasure.js';
import { DomainIndex } from './gate/domain-index.js';
import { Reaches } from './gate/reaches.js';
import { UpdateGate } from './gate/update-gate.js';
import { EvalGate } from './evals/eval-gate.js';
import { EvalQueries } from './evals/eval-queries.js';
import { Suites } from './evals/suites.js';
import { EvalResultsController } from './http/eval-results.controller.js';
import { SkillHistoryStore } from './history-store.js';
import { AuditingController } from './http/auditing.controller.js';
import { IntakeController } from './http/intake.controller.js';
import { LifecycleController } from './http/lifecycle.controller.js';
import { OwnersController } from './http/owners.controller.js';
import { BatchController } from './http/batch.controller.js';
import { ReadingController } from './http/reading.controller.js';
import { RecallController } from './http/recall.controller.js';
import { ReviewController } from './http/review.controller.js';
import { Commits } from './commits.js';
import { FourEyes } from './four-eyes.js';
import { RolloutsController } from './http/rollouts.controller.js';
import { SelectionsController } from './http/selections.controller.js';
import { IgnoredFiles } from './intake/ignored-files.js';
import { Importer } from './intake/importer.js';
import { Installer } from './intake/installer.js';
import { RestrictedSources } from './intake/restricted-sources.js';
import { SKILL_METER } from './intake/skill-meter.js';
import { SkillBatches } from './intake/batch.js';
import { StoredKeys } from './intake/stored-keys.js';
import { Uploads } from './intake/uploads.js';
import { RescanWorker } from './jobs/rescan-worker.js';
import { VectorWorker } from './jobs/vector-worker.js';
import { OwnerCommands } from './ownership/owner-commands.js';
import { BundleRemovers, Purges } from './purges.js';
import { Contents } from './reading/contents.js';
import { Listings } from './reading/listings.js';
import { PluginNeeds } from './reading/plugin-needs.js';
import { ReadRights } from './reading/read-access.js';
import { ReadSkillTool, UseSkillTool } from './reading/read-skill.tool.js';
import { ServedSkills } from './reading/served-skills.js';
import { SkillDetails } from './reading/skill-details.js';
import { SkillFinder } from './reading/skill-finder.js';
import { SkillQueries } from './reading/skill-queries.js';
import { SkillReadModel } from './reading/skill-read-model.js';
import { VersionQueries } from './reading/version-queries.js';
import { CopyWatchers } from './reading/copy-watchers.js';
import { DigestIndex } from './reading/digest-index.js';
import { RecallAlerts } from './recall/recall-alerts.js';
import { RecalledContent } from './recall/recalled-content.js';
import { Recalls } from './recall/recalls.js';
import { Renames } from './renames.js';
import { Reasons } from './review/reasons.js';
import { Regressions } from './review/regressions.js';
import { Rejections } from './review/rejections.js';
import { ReviewDetails } from './review/review-details.js';
import { reviewProjection } from './review/review-projection.js';
import { ReviewSummaryQueries } from './review/review-summaries.js';
import { ReviewQueue } from './review/review-queue.js';
import { DefaultRollouts } from './rollouts/default-rollouts.js';
import { Holdouts } from './rollouts/holdouts.js';
import { Rollouts } from './rollouts/rollouts.js';
import { Embedders } from './search/embedders.js';
import { TextVectors } from './search/text-vectors.js';
import { VectorStore } from './search/vector-store.js';
import { Embeddings } from './search/embeddings.js';
import { SearchBoosters, SearchObservers } from './search/search-extensions.js';
import { SearchSkillsTool } from './search/search-skills.tool.js';
import { Meanings } from './search/meanings.js';
import { SkillSearch } from './search/skill-search.js';
import { FixedVersionQueries } from './selection/fixed-version-queries.js';
import { ListingCosts } from './selection/listing-costs.js';
import { SelectionPreviews } from './selection/selection-previews.js';
import { SelectionQueries } from './selection/selection-queries.js';
import { SelectionRenames } from './selection/selection-renames.js';
import { SelectionWrites } from './selection/selection-writes.js';
import { LibraryTeamSelections } from './selection/team-selection-store.js';
import { Selections } from './selection/selections.js';
import { ServedReports } from './selection/served-reports.js';
import { ServedSubjects } from './selection/served-subjects.js';
import { SkillCommands } from './skill-commands.js';
import { SkillThreads } from './skill-threads.js';
import { SkillWrites } from './skill-writes.js';
import { SkillNames } from './http/skill-names.js';

@Feature({
  controllers: [
    AuditingController,
    EvalResultsController,
    IntakeController,
    BatchController,
    ReadingController,
    RecallController,
    ReviewController,
    RolloutsController,
    LifecycleController,
    OwnersController,
    SelectionsController,
  ],
  providers: [
    Auditor,
    AuditQueries,
    BundleRemovers,
    Commits,
    Contents,
    CopyWatchers,
    DefaultRollouts,
    DigestIndex,
    Embedders,
    Embeddings,
    EvalCommands,
    EvalErasure,
    EvalGate,
    DomainIndex,
    Reaches,
    UpdateGate,
    EvalQueries,
    FourEyes,
    FixedVersionQueries,
    Holdouts,
    IgnoredFiles,
    Importer,
    ReviewSummaryQueries,
    SkillBatches,
    StoredKeys,
    Installer,
    LibraryTeamSelections,
    ListingCosts,
    Listings,
    SkillNames,
    LlmReviewer,
    OwnerCommands,
    PluginNeeds,
    Purges,
    ReadRights,
    ReadSkillTool,
    UseSkillTool,
    Reasons,
    RecallAlerts,
    RecalledContent,
    RestrictedSources,
    Recalls,
    Regressions,
    Rejections,
    Renames,
    Rescans,
    RescanWorker,
    ReviewDetails,
    ReviewQueue,
    Rollouts,
    SearchBoosters,
    SearchObservers,
    SearchSkillsTool,
    SelectionPreviews,
    SelectionQueries,
    SelectionRenames,
    Selections,
    SelectionWrites,
    ServedReports,
    ServedSkills,
    ServedSubjects,
    SkillCommands,
    SkillDetails,
    SkillFinder,
    SkillHistoryStore,
    SkillQueries,
    SkillReadModel,
    Meanings,
    SkillSearch,
    SkillThreads,
    SkillWrites,
    Suites,
    TextVectors,
    Uploads,
    VectorStore,
    VectorWorker,
    VersionQueries,
    Waivers,
    extend(
      Aggregates,
      skillAggregate,
      recallAggregate,
      recallAlertAggregate,
      selectionAggregate,
      evalsAggregate,
    ),
    extend(Meters, SKILL_METER),
    extend(Projections, reviewProjection),
    extend(
      ProfileDependants,
      dependant(
        'skill',
        skillAggregate,
        ({ scope, current, held }, id) => scope === `profile:${id}` && !!(current ?? held),
      ),
    ),
    extend(
      TeamDependants,
      dependant('skill', skillAggregate, (entry, id) => entry.owner?.team === id && !!revisionOf(entry)),
    ),
  ],
})
export class SkillsModule {}
