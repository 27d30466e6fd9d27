import { Feature } from '#libs/infra/platform';
import { DemandReports } from './demand-reports.js';
import { DemandController } from './http/demand.controller.js';
import { LessonWorker } from './jobs/lesson-worker.js';
import { LessonBooster } from './lesson-booster.js';
import { LessonCache } from './lesson-cache.js';
import { LessonFinder } from './lesson-finder.js';
import { LessonStore } from './lesson-store.js';
import { Meanings } from './meanings.js';
import { SearchErasure } from './search-erasure.js';
import { SearchRecorder } from './search-recorder.js';
import { SearchStore } from './search-store.js';

@Feature({
  controllers: [DemandController],
  providers: [
    DemandReports,
    LessonBooster,
    LessonCache,
    LessonFinder,
    LessonStore,
    LessonWorker,
    Meanings,
    SearchErasure,
    SearchRecorder,
    SearchStore,
  ],
})
export class DemandModule {}
