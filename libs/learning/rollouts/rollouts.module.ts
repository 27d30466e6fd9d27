import { Feature } from '#libs/infra/platform';
import { RolloutReportsController } from './http/rollout-reports.controller.js';
import { RolloutDeadlines } from './jobs/rollout-deadlines.js';
import { RolloutGuard } from './rollout-guard.js';
import { RolloutReports } from './rollout-reports.js';
import { RolloutRuns } from './rollout-runs.js';

@Feature({
  controllers: [RolloutReportsController],
  providers: [RolloutDeadlines, RolloutGuard, RolloutReports, RolloutRuns],
})
export class RolloutsModule {}
