import { Feature } from '#libs/infra/platform';
import { HoldoutErasure } from './holdout-erasure.js';
import { HoldoutRecorder } from './holdout-recorder.js';
import { HoldoutReports } from './holdout-reports.js';
import { HoldoutStore } from './holdout-store.js';
import { HoldoutsController } from './http/holdouts.controller.js';
import { HoldoutSettler } from './jobs/holdout-settler.js';

@Feature({
  controllers: [HoldoutsController],
  providers: [HoldoutErasure, HoldoutRecorder, HoldoutReports, HoldoutSettler, HoldoutStore],
})
export class HoldoutsModule {}
