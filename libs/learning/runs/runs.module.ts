import { extend, Feature } from '#libs/infra/platform';
import { Meters } from '#libs/tenancy/limits';
import { DailyOutcomes } from './daily-outcomes.js';
import { HookIntake } from './hooks/hook-intake.js';
import { ReportRunTool } from './hooks/report-run.tool.js';
import { ReportedSkills } from './hooks/reported-skills.js';
import { TurnRecorder } from './hooks/turn-recorder.js';
import { TurnStore } from './hooks/turn-store.js';
import { TurnWriter } from './hooks/turn-writer.js';
import { HooksController } from './http/hooks.controller.js';
import { OutcomesController } from './http/outcomes.controller.js';
import { RunsController } from './http/runs.controller.js';
import { LateUses } from './intake/late-uses.js';
import { RunIntake } from './intake/run-intake.js';
import { RUN_METER } from './intake/run-meter.js';
import { RunReviser } from './intake/run-reviser.js';
import { RunObservers } from './intake/run-observers.js';
import { RunWriter } from './intake/run-writer.js';
import { UsedVersions } from './intake/used-versions.js';
import { OutcomeCheck } from './jobs/outcome-check.js';
import { RunExpiry } from './jobs/run-expiry.js';
import { RunJudge } from './jobs/run-judge.js';
import { TurnSweep } from './jobs/turn-sweep.js';
import { JudgeQueue } from './judge-queue.js';
import { OutcomeReports } from './outcomes/outcome-reports.js';
import { RegressionDetector } from './outcomes/regression-detector.js';
import { RunWatchers } from './outcomes/run-watchers.js';
import { SubjectSums } from './outcomes/subject-sums.js';
import { VersionCounts } from './outcomes/version-counts.js';
import { PeriodRuns } from './period-runs.js';
import { RouteTotals } from './route-totals.js';
import { RunLog } from './run-log.js';
import { SubjectErasure } from './subject-erasure.js';

@Feature({
  controllers: [RunsController, HooksController, OutcomesController],
  providers: [
    DailyOutcomes,
    HookIntake,
    JudgeQueue,
    LateUses,
    OutcomeCheck,
    OutcomeReports,
    PeriodRuns,
    RegressionDetector,
    ReportedSkills,
    ReportRunTool,
    RouteTotals,
    RunExpiry,
    RunIntake,
    RunJudge,
    RunLog,
    RunObservers,
    RunReviser,
    RunWatchers,
    RunWriter,
    SubjectErasure,
    SubjectSums,
    TurnRecorder,
    TurnStore,
    TurnWriter,
    TurnSweep,
    UsedVersions,
    VersionCounts,
    extend(Meters, RUN_METER),
  ],
})
export class RunsModule {}
