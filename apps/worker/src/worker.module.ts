import { Module } from '@nestjs/common';
import { ProjectionWorkerModule } from '#libs/event-store';
import { FollowsWorkerModule } from '#libs/follows';
import { HiveWorkerModule } from '#libs/hive';
import { SkillsWorkerModule } from '#libs/skills';
import { UsageWorkerModule } from '#libs/usage';

/** What a process adds to the features when it does background work. */
@Module({
  imports: [
    ProjectionWorkerModule,
    UsageWorkerModule,
    HiveWorkerModule,
    SkillsWorkerModule,
    FollowsWorkerModule,
  ],
})
export class WorkerModule {}
