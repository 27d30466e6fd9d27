import { Module } from '@nestjs/common';
import { AutomationsModule } from '#libs/automations';
import { DraftsModule } from '#libs/drafts';
import { RunsModule } from '#libs/runs';
import { SkillsModule } from '#libs/skills';
import { UsageModule } from '#libs/usage';
import { OverviewController } from './overview.controller.js';
import { Overviews } from './overviews.js';

@Module({
  imports: [AutomationsModule, DraftsModule, RunsModule, SkillsModule, UsageModule],
  controllers: [OverviewController],
  providers: [Overviews],
})
export class OverviewModule {}
