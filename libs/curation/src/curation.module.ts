import { Module } from '@nestjs/common';
import { Aggregates, EventStoreModule } from '#libs/event-store';
import { OrgsModule } from '#libs/orgs';
import { RunsModule } from '#libs/runs';
import { SkillsModule } from '#libs/skills';
import { ToolsModule } from '#libs/tools';
import { UsageModule } from '#libs/usage';
import { lifecycleAggregate, pauseAggregate } from './aggregates.js';
import { CuratorRequests } from './curator/curator-requests.js';
import { CuratorWorker } from './curator/curator-worker.js';
import { CuratorController } from './curator/curator.controller.js';
import { Curator } from './curator/curator.js';
import { CurationGuards } from './curator/guards.js';
import { CurationReviews } from './curator/reviews.js';
import { RunRecords } from './curator/run-records.js';
import { CuratorSchedule } from './curator/schedule.js';
import { SkillManageTool } from './manage/skill-manage.tool.js';
import { SkillManager } from './manage/skill-manager.js';
import { Ledgers } from './usage/ledgers.js';
import { Surveyor } from './usage/surveyor.js';
import { UsageReports } from './usage/usage-reports.js';
import { UsageController } from './usage/usage.controller.js';

const shared = [CurationGuards, CurationReviews, Curator, CuratorSchedule, RunRecords, Surveyor];

@Module({
  imports: [EventStoreModule, OrgsModule, RunsModule, SkillsModule, ToolsModule, UsageModule],
  controllers: [CuratorController, UsageController],
  providers: [...shared, CuratorRequests, Ledgers, SkillManager, SkillManageTool, UsageReports],
  exports: shared,
})
export class CurationModule {
  constructor(aggregates: Aggregates) {
    aggregates.register(lifecycleAggregate);
    aggregates.register(pauseAggregate);
  }
}

@Module({ imports: [CurationModule, EventStoreModule, OrgsModule], providers: [CuratorWorker] })
export class CurationWorkerModule {}
