import { Aggregates } from '#libs/infra/event-store';
import { extend, Feature } from '#libs/infra/platform';
import { dependant, ProfileDependants } from '#libs/tenancy/orgs';
import { draftAggregate, fenceAggregate, watermarkAggregate } from './aggregates.js';
import { DraftAuditor } from './draft-auditor.js';
import { DraftCommands } from './draft-commands.js';
import { DraftErasure } from './draft-erasure.js';
import { DraftFence } from './draft-fence.js';
import { DraftQueries } from './draft-queries.js';
import { DraftReadModel } from './draft-read-model.js';
import { DraftReviser } from './draft-reviser.js';
import { DraftUpgrader } from './draft-upgrader.js';
import { DraftsController } from './http/drafts.controller.js';
import { DraftCleanup } from './jobs/draft-cleanup.js';
import { RefutedEvidence } from './jobs/refuted-evidence.js';
import { ScheduledPasses } from './jobs/scheduled-passes.js';
import { SimilarSkills } from './similar-skills.js';
import { SuppliedDrafts } from './supplied-drafts.js';
import { CandidateFilter } from './synthesis/candidate-filter.js';
import { EditTargets } from './synthesis/edit-targets.js';
import { JoinPlanner } from './synthesis/join-planner.js';
import { Rewriter } from './synthesis/rewriter.js';
import { Synthesis } from './synthesis/synthesis.js';

@Feature({
  controllers: [DraftsController],
  providers: [
    CandidateFilter,
    DraftAuditor,
    DraftCleanup,
    DraftCommands,
    DraftErasure,
    DraftFence,
    DraftQueries,
    DraftReadModel,
    DraftReviser,
    DraftUpgrader,
    EditTargets,
    JoinPlanner,
    RefutedEvidence,
    Rewriter,
    ScheduledPasses,
    SimilarSkills,
    SuppliedDrafts,
    Synthesis,
    extend(Aggregates, draftAggregate, watermarkAggregate, fenceAggregate),
    extend(
      ProfileDependants,
      dependant(
        'draft',
        draftAggregate,
        ({ scope, status }, id) => scope === `profile:${id}` && status === 'open',
      ),
    ),
  ],
})
export class DraftsModule {}
