import { Module } from '@nestjs/common';
import { SkillsModule } from '#libs/skills';
import { UsageModule } from '#libs/usage';
import { OutcomeReports } from './outcome-reports.js';
import { OutcomesController } from './outcomes.controller.js';
import { RegressionWatch } from './regression-watch.js';
import { VersionCounts } from './version-counts.js';

@Module({
  imports: [SkillsModule, UsageModule],
  controllers: [OutcomesController],
  providers: [OutcomeReports, VersionCounts],
  exports: [VersionCounts],
})
export class OutcomesModule {}

@Module({ imports: [OutcomesModule, SkillsModule], providers: [RegressionWatch] })
export class OutcomesWorkerModule {}
